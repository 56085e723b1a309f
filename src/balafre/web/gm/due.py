"""The checks that wait for the GM."""

from typing import NamedTuple

from balafre.campaign.history.checks import ticket
from balafre.campaign.state import State
from balafre.campaign.storage.store import Store
from balafre.views.status import Status


class Due(NamedTuple):
    """`tickets` name each one's oldest check, players' first. `rollable` counts those that one tap rolls.

    Short of two of those, the key for checks goes to the one who is `keyed`.
    """

    tickets: dict[int, int]
    rollable: int
    keyed: int | None


def checks_due(store: Store, state: State, cast: dict[int, Status]) -> Due:
    """An NPC's check waits unseen while they are off stage."""
    owing = {key: each for key, each in cast.items() if each.checks and (each.on_stage or not each.sheet.npc)}
    rollable = [key for key, each in owing.items() for check in each.checks if check.target is not None]
    npcs = [key for key in rollable if owing[key].sheet.npc]
    return Due(
        {key: ticket(store, state, key) for key in sorted(owing, key=lambda key: owing[key].sheet.npc)},
        len(npcs),
        next(iter(npcs or rollable), None) if len(npcs) < 2 else None,
    )
