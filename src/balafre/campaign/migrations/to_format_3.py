"""From format 2, whose sheets had a weapon apart from the list, and whose rules lacked some rows.

It kept no day, no spent goes, and nothing to renew an encounter by. They are worked out after each entry, as
it was played and in each corrected past. The step is harmless on a journal that has just taken it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import json

from balafre.campaign.migrations.raw import Json, Step, changes, kind
from balafre.rules.ruleset.loading import with_later_rows

# What is said of an entry that found nothing left to do: a rest then still took its days.
_IDLE = ("nothing-left", "on-the-dead")


class _Seat(NamedTuple):
    off_stage: bool
    hidden: bool
    member: bool


class _Table(NamedTuple):
    """Just enough of a state: its `clock` and `stage` as format 2 has them, and what is worked out."""

    clock: Json = {}
    stage: Json = {}
    seats: dict[int, _Seat] = {}
    days: int = 0
    hidden: frozenset[int] = frozenset()
    fought: frozenset[int] = frozenset()

    def after(self, entry: Json, days: int = 0) -> "_Table":
        change, seats, hidden, fought = entry.get("after", {}), self.seats, self.hidden, self.fought
        given = {int(key): each and _seat(each) for key, each in change.get("cast", {}).items()}
        if moved := {key: seat for key, seat in given.items() if seat != seats.get(key)}:
            # Someone new is taken for having been off stage.
            were_off = {key: key not in seats or seats[key].off_stage for key in moved}
            here = {key: seat for key, seat in moved.items() if seat}
            crossed = {key for key in here.keys() & seats.keys() if here[key].off_stage != were_off[key]}
            began = {key for key in here if key not in seats or (key in crossed and were_off[key])}
            seats = dict(sorted((key, seat) for key, seat in (seats | moved).items() if seat))
            hidden = hidden.union(key for key in began if here[key].hidden).intersection(seats)
            fought = fought.union(key for key in crossed if here[key].member).intersection(seats)
        clock, stage = change.get("clock", self.clock), change.get("stage", self.stage)
        return _Table(clock, stage, seats, self.days + days, hidden, fought)

    def parts(self) -> dict[str, Json]:
        """As format 3 stores them."""
        appearances = {"hidden": sorted(self.hidden), "fought": sorted(self.fought)}
        return {
            "clock": self.clock | ({"day": 1 + self.days} if self.days else {}),
            "stage": self._with_goes(),
            "appearances": {key: ids for key, ids in appearances.items() if ids},
        }

    def _with_goes(self) -> Json:
        """Those before the marker have played. `gap` was its place, once its holder had left."""
        stage = dict(self.stage)
        gap, had = stage.pop("gap", None), stage.get("had")
        if not had or "spent" in stage or "left" in stage:
            return stage
        present = {key: None for key, seat in self.seats.items() if not seat.off_stage}
        order = [key for key in dict.fromkeys(stage.get("order", ())) | present if key in present]
        if gap is not None:
            stage["left"] = True
        if spent := sorted(order[: order.index(had[-1]) if gap is None and had[-1] in order else gap or 0]):
            stage["spent"] = spent
        return stage


def _seat(character: Json) -> _Seat:
    sheet = character["sheet"]
    return _Seat(character.get("off_stage", False), sheet.get("hidden", False), "encounter" in sheet)


class _Link(NamedTuple):
    """An entry that stands, as it is now told, after the `earlier` ones. `table` follows it."""

    earlier: "_Link | None"
    id: int
    told: bytes
    table: _Table


def _days(told: Json) -> int:
    """Those that an entry adds, as it is told."""
    entry = told["entry"]
    struck = told.get("voided") or told.get("lost", {"code": _IDLE[0]})["code"] not in _IDLE
    rests = kind(entry) == "rest" and not entry["command"].get("names")
    return int(entry["command"]["days"]) if rests and not struck else 0


def _stamp(entry: Json, before: _Table, after: _Table) -> None:
    was, now = before.parts(), after.parts()
    for side, parts in (("before", was), ("after", now)):
        change = {key: value for key, value in entry.pop(side, {}).items() if key not in parts}
        if change := change | {key: value for key, value in parts.items() if was[key] != now[key]}:
            entry[side] = change


def _link(earlier: _Link, told: Json) -> _Link:
    """The retelling is kept as format 2 had it, then brought to format 3."""
    entry, days = told["entry"], _days(told)
    link = _Link(earlier, entry["id"], json.encode(told), earlier.table.after(entry, days))
    _stamp(entry, earlier.table, link.table)
    return link


def _corrected(last: _Link, correction: Json, root: int, struck: dict[int, bool]) -> _Link:
    """Tell the past again from the `root` on. An entry that now falls on another day is retold too."""
    retold, later = correction.get("retold", {}), []
    while last.earlier and last.id >= root:
        later.append(last)
        last = last.earlier
    for old in reversed(later):
        assert old.earlier
        if (told := retold.get(str(old.id))) is None:
            told = json.decode(old.told) | ({"voided": struck[old.id]} if old.id in struck else {})
        last = _link(last, told)
        if retold and str(old.id) not in retold:
            _stamp(was := json.decode(old.told)["entry"], old.earlier.table, old.table)
            retold |= {} if was == told["entry"] else {str(old.id): told}
    if retold:
        correction["retold"] = dict(sorted(retold.items(), key=lambda item: int(item[0])))
    # A correction has a place in the past only if it retells itself, so a long chain of them costs nothing.
    own = retold.get(str(correction["id"]))
    return _link(last, own) if own else last


def _struck(correction: Json, root: int, voids: int) -> dict[int, bool]:
    """What a correction of format 1, which has no retellings, struck out or brought back."""
    lost = {each["entry"]: each["code"] not in _IDLE for each in correction.get("lost", ())}
    voided = {root: voids % 2 == 1} if voids else {}
    return (
        {} if "retold" in correction else voided | dict.fromkeys(correction.get("regained", ()), False) | lost
    )


def _with_days_and_goes(entries: Iterable[Json]) -> Iterator[Json]:
    # After each entry: the table as it stood, and the entries that then stood.
    tables, chains = {0: _Table()}, {0: _Link(None, 0, b"", _Table())}
    # For a correction: the entry that it bears on in the end, and through how many voids, if only voids.
    roots: dict[int, tuple[int, int]] = {}
    last = 0
    for entry in entries:
        before, target = tables[last], entry.get("target", 0)
        if kind(entry) in ("undo", "redo"):
            restored = target - (kind(entry) == "undo")
            chain, after = chains[restored], tables[restored]
        elif kind(entry) in ("amend", "void"):
            root, voids = roots.get(target, (target, 0))
            voids = voids + 1 if kind(entry) == "void" and (voids or root == target) else 0
            roots[entry["id"]] = root, voids
            chain = _corrected(chains[last], entry, root, _struck(entry, root, voids))
            after = before.after(entry)
            hidden, fought = (
                ids.intersection(after.seats) for ids in (chain.table.hidden, chain.table.fought)
            )
            after = after._replace(days=chain.table.days, hidden=hidden, fought=fought)
        else:
            after = before.after(entry, _days({"entry": entry}))
            chain = _Link(chains[last], entry["id"], json.encode({"entry": entry}), after)
        _stamp(entry, before, after)
        tables[last := entry["id"]], chains[last] = after, chain
        yield entry


def _reshaped(entry: Json) -> Json:
    """A sheet's own skill, damage and type become the first of its weapons, which has no name."""
    for change in changes(entry):
        if "rules" in change:
            change["rules"] = with_later_rows(change["rules"])
        for sheet in (each["sheet"] for each in change.get("cast", {}).values() if each):
            if own := {key: sheet.pop(key) for key in ("skill", "damage", "type") if key in sheet}:
                sheet["weapons"] = [{"name": "", **own}, *sheet.get("weapons", ())]
    return entry


STEP = Step(with_later_rows, lambda entries: _with_days_and_goes(map(_reshaped, entries)))
