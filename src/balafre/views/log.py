"""The journal as the GM reads it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import json

from balafre.campaign.commands import Command
from balafre.campaign.journal import Expect, Journal, Played
from balafre.campaign.state import Entry
from balafre.campaign.storage.store import Marks, Store
from balafre.rules.steps import Step
from balafre.views.difference import compare, differences_json
from balafre.views.status import table_json

_PAGE = 200


class Line(NamedTuple):
    """`subject` is the entry that this one undoes, redoes or corrects."""

    entry: Entry
    marks: Marks = Marks()
    subject: Entry | None = None


def lines_of(store: Store, entries: Iterable[Entry]) -> Iterator[Line]:
    for entry in entries:
        subject = store.entry(entry.target) if entry.target else None
        yield Line(entry, store.marks(entry.id), subject)


def read_lines(journal: Journal, first: int = 1, last: int | None = None) -> Iterator[Line]:
    """A page at a time, so that a long log neither fills the memory nor keeps writers waiting."""
    last = journal.state.head if last is None else last
    for start in range(max(1, first), last + 1, _PAGE):
        with journal.reading() as store:
            page = list(lines_of(store, store.entries(start, min(last, start + _PAGE - 1))))
        yield from page


def line_of(journal: Journal, entry: Entry) -> Line:
    with journal.reading() as store:
        return next(lines_of(store, [entry]))


def play_and_read(
    journal: Journal,
    command: Command,
    seed: int | None,
    dry_run: bool,
    expect: Expect | None = None,
    request: str | None = None,
) -> tuple[Played, Line]:
    """In one transaction, so that nothing can be refused once the entry is saved."""
    with journal.reading() if dry_run else journal.writing():
        played = journal.preview(command, seed) if dry_run else journal.play(command, seed, request, expect)
        return played, line_of(journal, played.entry)


def step_json(step: Step, names: dict[int, str]) -> dict[str, Any]:
    return {
        "rule": step.rule,
        "form": step.form,
        "provenance": step.provenance,
        "character": names.get(step.who),
        "values": step.values,
    }


def _as_json(value: object) -> Any:
    """Lists, never tuples: the library gives the same document as the command line."""
    return json.decode(json.encode(value))


def entry_json(entry: Entry, marks: Marks | None = None) -> dict[str, Any]:
    marks = marks or Marks()
    document = {
        "id": entry.id,
        "kind": entry.kind,
        "turn": entry.turn,
        "command": _as_json(entry.command),
        "dice": _as_json(entry.dice),
        "steps": [step_json(step, entry.names) for step in entry.steps],
        "undone": marks.undone,
        "voided_by": marks.voided_by or None,
        "amended_by": list(marks.amended_by),
    }
    if entry.target:
        document["target"] = entry.target
    if entry.kind in ("amend", "void"):
        document["lost"] = [{"entry": loss.entry, "reason": loss.code} for loss in entry.lost]
        document["regained"] = list(entry.regained)
    return document


def played_json(played: Played) -> dict[str, Any]:
    """A command's answer: its entry, and the characters concerned as they now are."""
    entry = played.entry
    document = {"entry": entry_json(entry)} | table_json(played.after, [*entry.names, *entry.after.cast])
    if entry.kind in ("amend", "void"):
        document["differences"] = differences_json(compare(played.before, played.after))
    return document
