"""Players' places at the table, and the links that lead to them."""

import secrets
from typing import NamedTuple

from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.state import State
from balafre.table.digests import digest


class Seat(NamedTuple):
    """A player's place; or the shared screen's, whose `character` is `SHARED_SCREEN`.

    It has no `token` if the GM gives it directly, to a bot or to a window of their own.
    """

    character: int
    token: str = ""

    @property
    def name(self) -> str:
        """It stands for the seat in addresses and in the ids of its requests."""
        return digest(self.token) if self.token else f"seat-{self.character}"


def same_token(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def can_be_played(state: State, key: int) -> bool:
    """A seat shows nothing of someone who has left the cast, or whom the GM has made a hidden NPC."""
    if (character := state.cast.get(key)) is None:
        return key == invites.SHARED_SCREEN
    return not (character.sheet.npc and character.sheet.hidden)


def named(state: State, name: str) -> int:
    """A bot may pass the refusal on to whoever typed the name, so it suggests none."""
    for key, character in state.cast.items():
        if fold(character.name) == fold(name) and can_be_played(state, key):
            return key
    raise Refusal("table.error.no-player")


def no_seat(token: str) -> Refusal:
    """Whether its character is away, hidden or in another campaign, the phone is told the same."""
    why = "revoked" if invites.is_revoked(token) else "wait"
    return Refusal(f"table.seat.{why}", cause=Refusal("table.error.no-seat"))
