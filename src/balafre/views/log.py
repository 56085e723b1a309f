"""The journal as the GM reads it: each entry as it was played, and as corrections have left it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, NotRequired, TypedDict
from zlib import crc32

from msgspec import json

from balafre.campaign.history.corrected_entry import Retelling, changed_by_rulings, is_correction
from balafre.campaign.history.entry_lookup import EntryLookup, past_of
from balafre.campaign.journal import Journal, Played
from balafre.campaign.state import Entry, Lost
from balafre.campaign.storage.store import Marks, Store
from balafre.rules.ruleset.model import Rules
from balafre.views.difference import compare, differences_json, revealed
from balafre.views.status import table_json

_PAGE = 200


class Line(NamedTuple):
    """`entry` is as it was played; `subject` is the line that it undoes, redoes or corrects.

    `rules` are those of its time, where they are no longer in force.
    """

    entry: Entry
    marks: Marks = Marks()
    subject: "Line | None" = None
    retold: Retelling | None = None
    rules: Rules | None = None

    @property
    def told(self) -> Entry:
        """As the corrected past has it: with no steps if it no longer happens."""
        return self.retold.entry if self.retold else self.entry

    @property
    def lost(self) -> Lost | None:
        """Why a correction has left it without a point."""
        return self.retold.lost if self.retold else None

    @property
    def struck(self) -> bool:
        return self.marks.undone or bool(self.marks.voided_by)

    @property
    def checksum(self) -> int:
        """Changes whenever the unfolded entry does."""
        return crc32(repr((self.marks, self.retold and (self.lost, self.told.steps))).encode())

    @property
    def revised(self) -> bool:
        """Whether it reads otherwise than when it was played."""
        entry, told = self.entry, self.told
        return bool(self.lost) or (told.command, told.steps, told.turn) != (
            entry.command,
            entry.steps,
            entry.turn,
        )


def lines_of(store: Store, entries: Iterable[Entry], past: EntryLookup | None = None) -> Iterator[Line]:
    past = past or past_of(store)
    for entry in entries:
        subject = _line(store, past, store.entry(entry.target)) if entry.target else None
        yield _line(store, past, entry, subject)


def _line(store: Store, past: EntryLookup, entry: Entry, subject: Line | None = None) -> Line:
    """A correction is told as it was made."""
    retold = None if is_correction(entry) else past.retelling(store, entry.id)
    return Line(entry, store.marks(entry.id), subject, retold, past.rules_of(store, entry.id, bool(retold)))


def read_lines(journal: Journal, first: int = 1, last: int | None = None) -> Iterator[Line]:
    """A page at a time, so that a long log neither fills the memory nor keeps writers waiting."""
    head = journal.state.head
    last, past = head if last is None else last, EntryLookup(head)
    for start in range(max(1, first), last + 1, _PAGE):
        with journal.reading() as store:
            page = list(lines_of(store, store.entries(start, min(last, start + _PAGE - 1)), past))
        yield from page


def line_of(journal: Journal, entry: Entry) -> Line:
    with journal.reading() as store:
        return next(lines_of(store, [entry]))


class StepJSON(TypedDict):
    rule: str
    form: str
    provenance: str
    character: str | None
    values: dict[str, Any]


class LossJSON(TypedDict):
    entry: int
    reason: str


class NarrowedJSON(TypedDict):
    entry: int
    left_out: list[str]


class OutcomeJSON(TypedDict):
    turn: int
    command: dict[str, Any]
    dice: dict[str, Any]
    steps: list[StepJSON]


class CorrectedJSON(OutcomeJSON):
    """An entry as corrections have left it. `lost` is why it no longer has a point."""

    lost: str | None


class EntryJSON(OutcomeJSON):
    """As it was played. Only a correction has `lost`, `regained`, `rulings` and `narrowed`."""

    id: int
    kind: str
    undone: bool
    voided_by: int | None
    amended_by: list[int]
    target: NotRequired[int]
    lost: NotRequired[list[LossJSON]]
    regained: NotRequired[list[int]]
    rulings: NotRequired[list[int]]
    narrowed: NotRequired[list[NarrowedJSON]]
    corrected: NotRequired[CorrectedJSON]


def _as_json(value: object) -> Any:
    """Lists, never tuples: the library gives the same document as the command line."""
    return json.decode(json.encode(value))


def _outcome_json(entry: Entry) -> OutcomeJSON:
    steps = [
        StepJSON(
            rule=step.rule,
            form=step.form,
            provenance=step.provenance,
            character=entry.names.get(step.who),
            values=step.values,
        )
        for step in entry.steps
    ]
    return {
        "turn": entry.turn,
        "command": _as_json(entry.command),
        "dice": _as_json(entry.dice),
        "steps": steps,
    }


def losses_json(lost: Iterable[Lost]) -> list[LossJSON]:
    return [{"entry": loss.entry, "reason": loss.code} for loss in lost]


def line_json(line: Line) -> EntryJSON:
    entry, marks, played = line.entry, line.marks, _outcome_json(line.entry)
    document: EntryJSON = {
        "id": entry.id,
        "kind": entry.kind,
        "turn": played["turn"],
        "command": played["command"],
        "dice": played["dice"],
        "steps": played["steps"],
        "undone": marks.undone,
        "voided_by": marks.voided_by or None,
        "amended_by": list(marks.amended_by),
    }
    if entry.target:
        document["target"] = entry.target
    if is_correction(entry):
        document["lost"] = losses_json(entry.lost)
        document["regained"] = list(entry.regained)
        if rulings := changed_by_rulings(entry):
            document["rulings"] = list(rulings)
        if entry.narrowed:
            document["narrowed"] = [
                {"entry": n, "left_out": list(names)} for n, names in entry.narrowed.items()
            ]
    if line.revised:
        document["corrected"] = {**_outcome_json(line.told), "lost": line.lost.code if line.lost else None}
    return document


def played_json(played: Played) -> dict[str, Any]:
    """A command's answer: its entry, and the characters concerned as they now are."""
    entry = played.entry
    document = {
        "entry": line_json(Line(entry)),
        **table_json(played.after, [*entry.names, *entry.after.cast]),
    }
    if is_correction(entry):
        document["differences"] = differences_json(compare(played.before, played.after))
        document["revealed"] = list(revealed(played.before, played.after))
    return document
