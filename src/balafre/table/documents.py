"""The documents that bots get, from the API and the library alike. Their types make the OpenAPI document."""

from typing import Any, NotRequired, TypedDict, cast

from balafre.campaign.journal import Played
from balafre.campaign.storage import proposals
from balafre.campaign.storage.proposals import Fate, Proposed
from balafre.table import judging
from balafre.table.open_campaign import OpenCampaign
from balafre.table.player import SeatView
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.json_shapes import Cast, Status
from balafre.views.log import EntryJSON, Line, played_json
from balafre.views.players import Word
from balafre.views.scars import scars_json
from balafre.views.status import status_json


class StateJSON(Cast):
    """What `show --json` prints."""

    last_entry: int


class ToldEntry(EntryJSON):
    """As in `log --json`, and in words."""

    text: str


class Log(TypedDict):
    entries: list[ToldEntry]


class CharacterChanges(TypedDict):
    """For each key of a character that a correction changes, its value `before` and `after`."""

    name: str
    changes: dict[str, dict[str, Any]]


class PlayedJSON(StateJSON):
    """The entry, in words too, and the characters concerned. Send `seed` back to keep a preview's dice."""

    entry: EntryJSON
    text: str
    seed: int
    differences: NotRequired[list[CharacterChanges]]
    revealed: NotRequired[list[str]]


class Other(TypedDict):
    name: str
    word: Word
    body: str


class OwnScar(TypedDict):
    location: str
    day: int
    by: str | None


class ScarJSON(OwnScar):
    entry: int


class Scars(TypedDict):
    """By character, oldest first."""

    scars: dict[str, list[ScarJSON]]


class Recap(TypedDict):
    text: str


class Made(TypedDict):
    id: str


class Settled(Made):
    status: Fate


class Accepted(PlayedJSON, Settled):
    pass


class OwnProposal(Settled):
    command: Proposed


class SeatJSON(TypedDict):
    """What a player, or the shared screen, may see."""

    turn: int
    day: int
    characters: list[Status]
    others: list[Other]
    order: list[str]
    acting: str | None
    spent: list[str]
    scars: list[OwnScar]
    notes: list[str]
    next: str | None
    proposal: OwnProposal | None
    check: str | None
    own_dice: bool


Waiting = TypedDict("Waiting", {"id": str, "from": str, "command": Proposed})


class Proposals(TypedDict):
    proposals: list[Waiting]


def seat_json(view: SeatView) -> SeatJSON:
    shared, proposal = view.shared, view.proposal
    return {
        "turn": shared.turn,
        "day": shared.day,
        "characters": [status_json(shared.rules, each) for each in shared.shown],
        "others": [{"name": other.name, "word": other.word, "body": other.body} for other in shared.others],
        "order": [each.name for each in shared.lineup.order],
        "acting": shared.lineup.acting or None,
        "next": shared.lineup.next or None,
        "spent": list(shared.lineup.spent),
        "scars": [{"location": each.location, "day": each.day, "by": each.by} for each in shared.scars],
        "notes": [each.note for each in shared.story if each.note],
        "proposal": {"id": proposal.id, "status": proposal.fate, "command": proposal.command}
        if proposal
        else None,
        "check": str(view.ticket) if view.ticket else None,
        "own_dice": view.own_dice,
    }


def told_json(say: Language, played: Played, line: Line, last: int) -> PlayedJSON:
    told = {"text": Narrator(say, played.after.rules).summary(line), "seed": played.entry.seed}
    return cast(PlayedJSON, played_json(played) | told | {"last_entry": last})


def all_scars_json(campaign: OpenCampaign) -> Scars:
    with campaign.reading() as (store, views):
        scars = views.scars(store)
    named = {each.name: scars_json(scars.get(key, ())) for key, each in views.state.cast.items()}
    return cast(Scars, {"scars": named})


def waiting_json(campaign: OpenCampaign) -> list[Waiting]:
    return [{"id": each.id, "from": each.name, "command": each.command} for each in judging.waiting(campaign)]


def judge(say: Language, campaign: OpenCampaign, proposal: str, accept: bool) -> Accepted | Settled:
    """A bot that accepts what was accepted already is given the entry that played it."""
    if not accept:
        return Settled(id=judging.drop(campaign, proposal).id, status="dropped")
    with campaign.writing() as store:
        if (found := proposals.find(store, proposal)) and found.entry:
            (played, line), status = campaign.told(campaign.writer.as_played(found.entry)), found.fate
        else:
            (played, line), status = judging.accept(campaign, proposal), "accepted"
        accepted: Accepted = {
            **told_json(say, played, line, played.after.head),
            "id": proposal,
            "status": status,
        }
    return accepted
