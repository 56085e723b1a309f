"""Players' proposals, and what became of them. They are beside the journal: no undo or export has them."""

from typing import Literal

import msgspec

from balafre.campaign.commands import Attack, Heal, Staunch, kind_of
from balafre.campaign.storage.store import Store, storable

Proposed = Attack | Staunch | Heal
Fate = Literal["waiting", "accepted", "changed", "dropped", "withdrawn", "replaced", "undone"]

# Of those that a player took back or replaced. All that the GM answered stay.
_UNANSWERED_KEPT = 200


class Proposal(msgspec.Struct, frozen=True, omit_defaults=True):
    """`name` and `command` have the names that the player saw; `sender` and `target` say who they were.

    `replaces` counts the sender's proposals that the GM left unanswered. `entry` is the one that played it,
    and `read` the fate that its player last read.
    """

    id: str
    sender: int
    name: str
    target: int
    command: Proposed
    seed: int
    replaces: int = 0
    fate: Fate = "waiting"
    entry: int = 0
    read: Fate | None = None

    @property
    def kind(self) -> str:
        return kind_of(self.command)


def _select(store: Store, clause: str, *values: object) -> list[Proposal]:
    rows = store.connection.execute(f"SELECT body FROM proposals WHERE {clause}", values).fetchall()
    try:
        return [msgspec.json.decode(body, type=Proposal) for (body,) in rows]
    except msgspec.MsgspecError as error:
        raise store.damaged(str(error)) from None


def _first(store: Store, clause: str, *values: object) -> Proposal | None:
    return next(iter(_select(store, f"{clause} LIMIT 1", *values)), None)


def waiting(store: Store) -> list[Proposal]:
    """Oldest first."""
    return _select(store, "fate = 'waiting' ORDER BY number")


def latest(store: Store, sender: int) -> Proposal | None:
    return _first(store, "sender = ? ORDER BY number DESC", sender)


def find(store: Store, proposal: str) -> Proposal | None:
    return _first(store, "id = ?", proposal) if proposal.isascii() else None


def requested(store: Store, request: str) -> Proposal | None:
    """The one that this request made, dropped or withdrew."""
    return _first(store, "request = ?1 OR verdict = ?1", request)


def version(store: Store) -> object:
    """Differs once any is made or settled."""
    query = "SELECT (SELECT max(number) FROM proposals), count(*) FROM proposals WHERE fate = 'waiting'"
    return store.connection.execute(query).fetchone()


def add(store: Store, proposal: Proposal, request: str | None) -> None:
    store.connection.execute(
        "INSERT INTO proposals (id, sender, fate, request, body) VALUES (?, ?, ?, ?, ?)",
        (proposal.id, proposal.sender, proposal.fate, request, storable(proposal)),
    )
    store.connection.execute(
        """DELETE FROM proposals WHERE number IN (
            SELECT number FROM proposals WHERE sender = ? AND fate IN ('withdrawn', 'replaced')
            ORDER BY number DESC LIMIT -1 OFFSET ?)""",
        (proposal.sender, _UNANSWERED_KEPT),
    )


def drop_waiting(store: Store) -> None:
    """For a copy that is restored: what waited then may have been played since."""
    store.connection.execute("DELETE FROM proposals WHERE fate = 'waiting'")


def update(store: Store, proposal: Proposal, request: str | None = None) -> Proposal:
    """`request` is the one that settles it, unless an entry has that."""
    store.connection.execute(
        "UPDATE proposals SET fate = ?, verdict = coalesce(?, verdict), body = ? WHERE id = ?",
        (proposal.fate, request, storable(proposal), proposal.id),
    )
    return proposal
