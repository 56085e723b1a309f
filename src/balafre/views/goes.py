"""The order of play and the day, as programs and terminals show them."""

from typing import TypedDict

from balafre.campaign import stage
from balafre.campaign.state import State


class Goes(TypedDict):
    order: list[str]
    acting: str | None
    spent: list[str]
    initiative: dict[str, int | float]
    day: int


def go_mark(state: State, key: int) -> str:
    """For a terminal: it is their go, or they have had it."""
    return "▶" if key == stage.acting(state) else "✓" if key in state.stage.spent else ""


def goes_json(state: State) -> Goes:
    cast, marked = state.cast, stage.acting(state)
    return {
        "order": [cast[key].name for key in stage.order(state)],
        "acting": None if marked is None else cast[marked].name,
        "spent": [cast[key].name for key in stage.spent(state)],
        "initiative": {cast[key].name: number for key, number in stage.initiative(state).items()},
        "day": state.clock.day,
    }
