"""The keys of `show --json`, for the library's type hints and the OpenAPI document."""

from typing import Any, TypedDict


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


class Cast(TypedDict):
    """`characters` lists everyone, `order` the names of those on stage, and `acting` the one marked."""

    turn: int
    characters: list[Status]
    order: list[str]
    acting: str | None
