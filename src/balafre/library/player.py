"""One player's place at a campaign, from Python."""

from typing import Any

from msgspec import to_builtins

from balafre.campaign.commands import Answer, Command, parse_command
from balafre.campaign.journal import Expect
from balafre.library.errors import refusals
from balafre.table import documents, player
from balafre.text.language import Language


class Player:
    """Get one from `Campaign.player`. Nothing that it returns or raises holds a secret."""

    def __init__(self, seated: player.Player, say: Language) -> None:
        self._seated = seated
        self._say = say

    def view(self) -> dict[str, Any]:
        """What `GET /api/me` gives."""
        with refusals(self._say):
            return dict(to_builtins(documents.seat_json(self._seated.view())))

    def propose(self, kind: str, /, *, request: str | None = None, **fields: object) -> dict[str, str]:
        """An `attack`, a `staunch` or a `heal`, for the GM to judge. Returns its `id`."""

        def command(own: str) -> Command:
            return parse_command(({"attacker": own} if kind == "attack" else {}) | fields | {"kind": kind})

        with refusals(self._say):
            return {"id": self._seated.propose(command, request).id}

    def withdraw(self, proposal: str) -> None:
        with refusals(self._say):
            self._seated.withdraw(proposal)

    def answer(
        self, answer: str | int = "roll", *, check: str | None = None, request: str | None = None
    ) -> dict[str, Any]:
        """Their oldest check, with `pass`, `fail`, `roll` or a die's face. Returns their view.

        With the `check` of an earlier view, it is refused if another now waits.
        """
        with refusals(self._say):
            self._seated.answer(lambda own: Answer(own, answer), request, Expect(check=check))
        return self.view()
