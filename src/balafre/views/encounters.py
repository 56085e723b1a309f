"""The encounters, as programs read them."""

from typing import Any

from balafre.campaign import stage
from balafre.campaign.state import State


def encounters_json(state: State) -> list[dict[str, Any]]:
    """Those `standing` are conscious; the `waiting` among them are whom starting it would bring on stage."""
    return [_encounter_json(state, name, keys) for name, keys in stage.encounters(state).items()]


def _encounter_json(state: State, name: str, members: list[int]) -> dict[str, Any]:
    standing = [state.cast[key] for key in stage.standing(state, members)]
    return {
        "name": name,
        "members": [state.cast[key].name for key in members],
        "waiting": [each.name for each in standing if each.off_stage],
        "standing": [each.name for each in standing],
        "fought": stage.has_been_fought(state, members),
    }
