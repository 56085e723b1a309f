"""What players have proposed, and what became of it. None of it is in the campaign, or outlives the table."""

import secrets
from threading import RLock
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from balafre.campaign.commands import Attack, Heal, Staunch, kind_of
from balafre.campaign.journal import new_seed

Proposed = Attack | Staunch | Heal
Fate = Literal["waiting", "accepted", "changed", "dropped", "withdrawn", "undone"]

_REMEMBERED = 200


class Proposal(Struct, frozen=True):
    """`name` and `command` have the names that the player saw; `sender` and `target` say who they were.

    `token` is the link that sent it. `replaces` counts the sender's proposals that the GM left unanswered.
    `turn` is that in which it met its fate, and `entry` the one that played it.
    """

    id: str
    sender: int
    name: str
    target: int
    command: Proposed
    token: str
    seed: int
    replaces: int = 0
    fate: Fate = "waiting"
    turn: int = 0
    entry: int = 0

    @property
    def kind(self) -> str:
        return kind_of(self.command)


class Proposals:
    """One for each character. Hold `lock` to act on one without its being replaced meanwhile."""

    def __init__(self) -> None:
        self.lock = RLock()
        # Replaced whole at each change, so that screens read it without waiting for the lock.
        self.latest: dict[int, Proposal] = {}
        self._by_request: dict[str, str] = {}
        self._settled: dict[str, Proposal] = {}

    def sent_as(self, request: str | None) -> str | None:
        """The id that this request was given, if it came before."""
        return self._by_request.get(request or "")

    def add(
        self, sender: int, name: str, target: int, command: Proposed, token: str, request: str | None
    ) -> str:
        """Balafre's rolls for a character stay the same until the GM has answered them."""
        with self.lock:
            if known := self.sent_as(request):
                return known
            last = self.latest.get(sender)
            unanswered = last if last and last.fate in ("waiting", "withdrawn") else None
            seed, replaces = (unanswered.seed, unanswered.replaces + 1) if unanswered else (new_seed(), 0)
            proposal = Proposal(secrets.token_hex(8), sender, name, target, command, token, seed, replaces)
            self.latest = {key: each for key, each in self.latest.items() if key != sender} | {
                sender: proposal
            }
            if request:
                self._by_request[request] = proposal.id
                _trim(self._by_request)
            return proposal.id

    def find(self, proposal: str) -> Proposal | None:
        """Nothing for one that was replaced before the GM answered."""
        current = next((each for each in self.latest.values() if each.id == proposal), None)
        return current or self._settled.get(proposal)

    def settle(self, proposal: Proposal, fate: Fate, turn: int, entry: int = 0) -> None:
        with self.lock:
            self._settled[proposal.id] = settled = replace(proposal, fate=fate, turn=turn, entry=entry)
            if self.latest[proposal.sender].id == proposal.id:
                self.latest = self.latest | {proposal.sender: settled}
            _trim(self._settled)


def _trim(remembered: dict[str, str] | dict[str, Proposal]) -> None:
    if len(remembered) > _REMEMBERED:
        del remembered[next(iter(remembered))]
