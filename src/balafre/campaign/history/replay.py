"""Resolving the past again, with its recorded dice and every correction made to it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from balafre.base.numbers import encode_fraction
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.draft import Draft
from balafre.campaign.handlers.dispatch import perform
from balafre.campaign.state import Entry, Lost, State
from balafre.campaign.storage.store import Store
from balafre.rules.steps import Step
from balafre.rules.terms import FIELDS

# For each kind of entry, which of its fields each field of an amendment replaces.
_BLOW = {"damage": "damage", "type": "type", "at": "at", "ignore_armour": "ignore_armour"}
AMENDABLE: Mapping[str, Mapping[str, str]] = {
    "hit": _BLOW | {"targets": "targets"},
    "attack": _BLOW | {"roll": "roll", "targets": "target"},
    "heal": {"damage": "points", "at": "at", "targets": "name"},
    "staunch": {"at": "at", "targets": "name"},
    "check": {"roll": "answer", "targets": "name"},
    "finish": {"targets": "name"},
    "wake": {"targets": "name"},
    "repair": {"targets": "name"},
}
_LABELS = {"at": "location", "roll": "die", "targets": "character", "ignore_armour": "armour"}


class Past(NamedTuple):
    """The entries that are not undone, the corrections among them, and the state before the first."""

    start: State
    numbers: set[int]
    corrections: list[Entry]

    def entries(self, store: Store) -> Iterator[Entry]:
        """Oldest first, and read as they are needed: a long campaign is never all in memory."""
        between = store.entries(min(self.numbers, default=1), max(self.numbers, default=0))
        return (entry for entry in between if entry.id in self.numbers)


class Replayed(NamedTuple):
    """`entry` is as amended, and `state` follows it."""

    entry: Entry
    state: State
    steps: list[Step]
    refusal: Refusal | None = None
    spelt_out: c.Action | None = None


def rewind(store: Store, state: State, since: int) -> Past:
    """Go back to before entry `since` by restoring, so that what is older is never resolved again.

    A correction made after that point may bear on something older still: then go back to that.
    """
    numbers, corrections, wanted = set[int](), list[Entry](), state.cursor.undo
    for entry in store.entries(last=state.head, newest_first=True):
        if entry.id + 1 in numbers:
            wanted = entry.cursor.undo
        if not wanted or wanted < since:
            break
        if entry.id == wanted:
            numbers.add(entry.id)
            state = state.changed(entry.before)
            if entry.target:
                corrections.append(entry)
                since = min(since, entry.target)
    return Past(state, numbers, corrections[::-1])


def replay(start: State, entries: Iterable[Entry], corrections: list[Entry]) -> Iterator[Replayed]:
    """The deeds among the entries as they should have been typed: amended, and without the voided.

    Wherever the table is as an entry first found it, the entry's own outcome stands and no rule is called.
    """
    voided, amendments = _in_force(corrections)
    state = recorded = start
    for entry in entries:
        as_found, recorded = state == recorded, recorded.changed(entry.after)
        if entry.target or entry.id in voided:
            continue
        if as_found and entry.id not in amendments:
            replayed = Replayed(entry, recorded, list(entry.steps))
        else:
            replayed = again(state, reduce(amended, amendments.get(entry.id, []), entry))
        state = replayed.state
        yield replayed


def _in_force(corrections: list[Entry]) -> tuple[set[int], dict[int, list[Entry]]]:
    """The entries that are voided, and each entry's amendments in order. A correction can be voided too."""
    voided, amendments = set[int](), dict[int, list[Entry]]()
    for entry in reversed(corrections):
        if entry.id in voided:
            continue
        if isinstance(entry.command, c.Void):
            voided.add(entry.target)
        else:
            amendments.setdefault(entry.target, []).insert(0, entry)
    return voided, amendments


def amended(entry: Entry, amendment: Entry) -> Entry:
    fields, changes = AMENDABLE.get(entry.kind, {}), dict[str, Any]()
    labels = _labels(entry, amendment)
    for name in c.Amend.__struct_fields__:
        value = getattr(amendment.command, name)
        if name == "entry" or value is None or value == ():
            continue
        if name not in fields:
            raise Refusal(
                "amend-field", entry=entry.id, kind=entry.kind, what=FIELDS[_LABELS.get(name, name)]
            )
        if name == "targets":
            if fields[name] != name and len(value) > 1:
                raise Refusal("amend-one-target", entry=entry.id)
            called = {amendment.names[key]: label for key, label in labels.items()}
            value = tuple(map(called.get, value)) if fields[name] == name else called[value[0]]
        changes[fields[name]] = str(value) if name == "at" and entry.kind in ("heal", "staunch") else value
    if not changes:
        raise Refusal("amend-nothing")
    return replace(entry, command=replace(entry.command, **changes), names=entry.names | labels)


def _labels(entry: Entry, amendment: Entry) -> dict[int, str]:
    """What the old entry calls each new target, whose name of today may have been another's then."""
    chosen, taken = getattr(amendment.command, "targets", ()), set(entry.names.values())
    return {
        key: entry.names.get(key) or (f"{name} ({amendment.id})" if name in taken else name)
        for key, name in amendment.names.items()
        if name in chosen
    }


def again(state: State, entry: Entry) -> Replayed:
    draft = Draft(state, entry.id, entry.seed, recorded=entry)
    assert not isinstance(entry.command, c.Amend | c.Void | c.Undo | c.Redo)
    try:
        spelt_out = perform(draft, entry.command)
    except Refusal as refusal:
        return Replayed(entry, state, [], refusal)
    return Replayed(entry, draft.state, draft.steps, spelt_out=spelt_out)


def loss_of(replayed: Replayed) -> Lost | None:
    """Why the entry has no point any more: it is refused, or finds nothing left to do."""
    entry, refusal = replayed.entry, replayed.refusal
    if refusal:
        root = refusal.root
        return Lost(entry.id, root.code, to_builtins(root.values, enc_hook=encode_fraction))
    if _idle(replayed.steps) and not _idle(list(entry.steps)):
        return Lost(entry.id, "on-the-dead" if replayed.steps[0].rule == "blow.dead" else "nothing-left")
    return None


def _idle(steps: list[Step]) -> bool:
    return bool(steps) and all(step.form == "idle" for step in steps)
