"""The encounters, as programs read them."""

from typing import Any

from balafre.campaign import stage
from balafre.campaign.state import State


def encounters_json(state: State) -> list[dict[str, Any]]:
    """`waiting` are the members whom starting it would bring on stage."""
    return [
        {
            "name": name,
            "members": [state.cast[key].name for key in keys],
            "waiting": [each.name for key in keys if (each := state.cast[key]).off_stage and not each.dead],
        }
        for name, keys in stage.encounters(state).items()
    ]
