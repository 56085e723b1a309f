"""The keys of `show --json`, for the library's type hints and the OpenAPI document."""

from typing import Any, TypedDict

from balafre.views.goes import Goes


class Status(TypedDict):
    """One character, as in `show --json`."""

    name: str
    hp: float
    max_hp: float
    state: str
    conditions: list[str]
    penalties: dict[str, int]
    movement: float
    disabled: list[str]
    bleeding: float
    dies_in: int | None
    checks: list[dict[str, Any]]
    ced: dict[str, float]
    armour_pd: dict[str, int]
    locations: dict[str, dict[str, float]]
    staunched: list[str]
    sheet: dict[str, Any]
    on_stage: bool
    side: str
    weapons: list[dict[str, Any]]
    effects: list[dict[str, Any]]
    recovery_days: int | None
    pieces: dict[str, dict[str, Any]]


class Cast(Goes):
    """`characters` lists everyone, on stage or not."""

    turn: int
    characters: list[Status]
