"""What the API receives and answers. The routes return these types, and they make the OpenAPI document."""

from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta, Struct

from balafre.campaign.commands import Command
from balafre.campaign.journal import Expect
from balafre.views.json_shapes import Cast
from balafre.views.log import EntryJSON
from balafre.views.players import Word
from balafre.web.server.proposals import Fate, Proposed
from balafre.web.server.receipts import LONGEST_REQUEST


class Order(Struct, forbid_unknown_fields=True):
    """A command. Sent again with the same `request`, it applies once. `dry_run` only previews it."""

    command: Command
    request: Annotated[str, Meta(max_length=LONGEST_REQUEST)] | None = None
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None = None
    dry_run: bool = False
    expect: Expect | None = None


class Proposing(Struct, forbid_unknown_fields=True):
    """What a player would do. Sent again with the same `request`, it gets the same id."""

    command: Proposed
    request: Annotated[str, Meta(max_length=LONGEST_REQUEST)] | None = None


class Verdict(Struct, forbid_unknown_fields=True):
    """`true` plays the proposal, once; `false` drops it."""

    accept: bool


class Fault(TypedDict):
    code: str
    message: str


class Refused(TypedDict):
    """Nothing was changed."""

    error: Fault


class Table(Cast):
    """What `show --json` prints."""

    last_entry: int


class Entry(EntryJSON):
    """As in `log --json`, and in words."""

    text: str


class Log(TypedDict):
    entries: list[Entry]


class Difference(TypedDict):
    """For each key of a character that a correction changes, its value `before` and `after`."""

    name: str
    changes: dict[str, dict[str, Any]]


class Played(Table):
    """The entry, in words too, and the characters concerned. Send `seed` back to keep a preview's dice."""

    entry: EntryJSON
    text: str
    seed: int
    differences: NotRequired[list[Difference]]


class Other(TypedDict):
    name: str
    word: Word


class Receipt(TypedDict):
    id: str


class Settled(Receipt):
    status: Fate


class Accepted(Played, Settled):
    pass


class OwnProposal(Settled):
    command: Proposed


class Seat(Cast):
    """What a player, or the shared screen, may see. There is no `proposal` once the table has restarted."""

    others: list[Other]
    next: str | None
    proposal: OwnProposal | None
    check: str | None
    own_dice: bool


Waiting = TypedDict("Waiting", {"id": str, "from": str, "command": Proposed})


class Proposals(TypedDict):
    proposals: list[Waiting]
