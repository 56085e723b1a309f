"""What an entry should have been, given the corrections in force."""

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.structs import asdict, fields as fields_of, replace

from balafre.base.names import Named
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.command_table import AMENDABLE, part_of, with_changes
from balafre.campaign.history.corrected_entry import Retelling, decode
from balafre.campaign.state import Entry
from balafre.rules.terms import FIELDS

_LABELS = {
    "at": FIELDS["location"],
    "roll": FIELDS["die"],
    "targets": FIELDS["character"],
    "ignore_armour": FIELDS["armour"],
    "wound": FIELDS["grade"],
    "aim": Named(fr="visée", en="aim"),
    "by": Named(fr="auteur", en="doer"),
}
_SEVERAL = ("targets", "names")


class AmendedEntry(NamedTuple):
    """`ranks` says which location roll belongs to each target of a shared blow. `typed` is what amendments
    gave. `saved` is the entry as the last correction of format 1 or 2 left it, if one changed it.
    """

    entry: Entry
    ranks: dict[int, int]
    typed: tuple[object, ...] = ()
    saved: Retelling | None = None


class CorrectionsInForce:
    """Corrections, oldest first. One can be voided too."""

    def __init__(self, corrections: Iterable[Entry]) -> None:
        self.voided: set[int] = set()
        self._amendments: dict[int, list[Entry]] = {}
        self._saved: dict[int, Raw] = {}
        for entry in reversed(list(corrections)):
            for number, raw in entry.retold.items() if entry.is_old else ():
                self._saved.setdefault(number, raw)
            if entry.id in self.voided:
                continue
            if isinstance(entry.command, c.Void):
                self.voided.add(entry.target)
            else:
                self._amendments.setdefault(entry.target, []).insert(0, entry)

    def applied_to(self, entry: Entry) -> AmendedEntry:
        ranks, typed = _by_position(entry), list[object]()
        held = dict(ranks)
        for amendment in self._amendments.get(entry.id, ()):
            assert isinstance(amendment.command, c.Amend)
            entry = amended(entry, amendment)
            own = amendment.retold.get(entry.id)
            by_position = own is not None and decode(own).by_position
            ranks = _by_position(entry) if by_position else _by_target(ranks, held, list(_by_position(entry)))
            held |= ranks
            # A saved amendment is spelt out.
            typed += [] if amendment.retold else given(amendment.command).values()
        saved = self._saved.get(entry.id)
        return AmendedEntry(entry, ranks, tuple(typed), None if saved is None else decode(saved))


def _by_position(entry: Entry) -> dict[int, int]:
    keys = {name: key for key, name in entry.names.items()}
    targets = entry.command.targets if isinstance(entry.command, c.Hit) else ()
    return {keys[name]: rank for rank, name in enumerate(targets, 1) if name in keys}


def _by_target(ranks: dict[int, int], held: dict[int, int], targets: list[int]) -> dict[int, int]:
    """Who stays or returns keeps their roll; a newcomer takes that of one who leaves, or else a fresh one."""
    kept = {key: ranks[key] for key in targets if key in ranks}
    for key in targets:
        if key not in kept and key in held and held[key] not in kept.values():
            kept[key] = held[key]
    freed = [rank for rank in ranks.values() if rank not in kept.values()]
    fresh = count(max(held.values(), default=0) + 1)
    return {key: kept.get(key) or (freed.pop(0) if freed else next(fresh)) for key in targets}


def amended(entry: Entry, amendment: Entry) -> Entry:
    assert isinstance(amendment.command, c.Amend)
    fields, changes = AMENDABLE.get(entry.kind, {}), dict[str, Any]()
    labels = _labels(entry, amendment)
    called = {amendment.names[key]: label for key, label in labels.items()}
    for name, value in given(amendment.command).items():
        if name not in fields:
            raise Refusal("amend-field", entry=entry.id, what=_LABELS.get(name) or FIELDS[name])
        if name == "targets":
            if fields[name] not in _SEVERAL and len(value) > 1:
                raise Refusal("amend-one-target", entry=entry.id)
            value = tuple(map(called.get, value)) if fields[name] in _SEVERAL else called[value[0]]
        if name == "by" and value:
            value = called[value]
        changes[fields[name]] = _as_stored(
            part_of(entry.command, amendment.command.part), fields[name], value
        )
    if not changes:
        raise Refusal("amend-nothing")
    command = with_changes(entry.command, changes, amendment.command.part)
    return replace(entry, command=command, names=entry.names | labels)


def _as_stored(holder: c.Command, field: str, value: Any) -> Any:
    """An empty text stands for a value that is not given, where it need not be. Care's `at` is text."""
    if value == "" and not next(each for each in fields_of(holder) if each.name == field).required:
        return None
    return str(value) if field == "at" and isinstance(holder, c.Heal | c.Staunch) else value


def named_by(amendment: c.Command) -> tuple[str, ...]:
    """The characters that it brings into the entry."""
    if not isinstance(amendment, c.Amend):
        return ()
    return (*amendment.targets, amendment.by) if amendment.by else amendment.targets


def given(amendment: c.Amend) -> dict[str, Any]:
    """The values that it changes."""
    fields = asdict(amendment).items()
    return {
        name: value for name, value in fields if name not in ("entry", "part") and value not in (None, ())
    }


def _labels(entry: Entry, amendment: Entry) -> dict[int, str]:
    """What the old entry calls each new target, whose name of today may have been another's then."""
    chosen, taken = named_by(amendment.command), set(entry.names.values())
    return {
        key: entry.names.get(key) or (f"{name} ({amendment.id})" if name in taken else name)
        for key, name in amendment.names.items()
        if name in chosen
    }
