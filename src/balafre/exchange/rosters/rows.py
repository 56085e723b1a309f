"""A table's rows as characters. It goes on after a fault, so that all of them can be mended at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from balafre.base.refusal import Refusal
from balafre.exchange.rosters.cells import read_cell
from balafre.exchange.rosters.columns import read_header, skipped
from balafre.exchange.rosters.grid import Cell, Row
from balafre.exchange.rosters.tables import RosterTable
from balafre.exchange.rosters.titles import NAMES, WEAPON_PARTS, Title
from balafre.exchange.rosters.totals import is_total
from balafre.exchange.rosters.weapons import is_written_out, written_weapons
from balafre.rules.character import Sheet, Weapon
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit, revise, score_field

_NO_CELL = Cell("")


class Member(NamedTuple):
    """A character's first row, the fields read so far, and the faults by row and column."""

    row: int
    fields: dict[str, Any]
    faults: dict[tuple[int, int], Refusal]


class TableReader:
    """`stray` are the rows that hold no character, and `notes` say what else was left out."""

    def __init__(self, rules: Rules, table: RosterTable, encounter: str | None) -> None:
        self.table, self.header = table, read_header(rules, table)
        self.notes, self.stray = self.header.notes, list[int]()
        self._rules, self._encounter = rules, encounter
        self._name, self._score = self.header.column("name"), self.header.column(score_field(rules))
        self._slots: dict[int, dict[str, int]] = {}
        for column, title in sorted(self.header.titles.items()):
            if title.field in WEAPON_PARTS:
                self._slots.setdefault(title.slot, {})[title.field] = column
        self._idle: dict[tuple[int, str], list[int]] = {}
        self._misfits: dict[int, Refusal] = {}
        self.groups = self._groups()

    def members(self) -> list[Member]:
        """A lenient column with a cell that does not fit is skipped whole: it may mean something else."""
        self._skip_other_types()
        members = list(map(self._member, self.groups))
        while self._misfits:
            for column, cause in self._misfits.items():
                self._skip(column, cause)
            self._misfits, self._idle = {}, {}
            members = list(map(self._member, self.groups))
        for (column, why), rows in self._idle.items():
            cause = Refusal(f"exchange.note.{why}")
            lines = some([self.table.line(row) for row in rows])
            self.notes.append(
                Refusal(
                    "exchange.note.cells", header=self.table.header[column].text, places=lines, cause=cause
                )
            )
        return members

    def _groups(self) -> list[dict[int, Row]]:
        """Each character's row, with those below it that only give another weapon."""
        groups, scores = list[dict[int, Row]](), list[int]()
        titles, named = self.header.titles, self._slots.get(0, {}).get("weapon")
        required = {column for column, title in titles.items() if not _is_optional(title)}
        others = {column for column in required if column and not self._is_part(column)}
        for number, row in self._filled_down():
            name, score = (row.get(column, _NO_CELL).text for column in (self._name, self._score))
            if is_total(name, score, scores):
                self.notes.append(
                    Refusal("exchange.note.total", place=self.table.line(number), typed=name or score)
                )
                scores = []
            elif groups and named in row and others.isdisjoint(row):
                groups[-1][number] = row
            elif required.isdisjoint(row):
                self.stray.append(number)
            else:
                groups.append({number: row})
                scores += [int(score)] if score.isascii() and score.isdigit() else []
        return groups

    def _filled_down(self) -> Iterator[tuple[int, Row]]:
        """An encounter or a side is often one cell, merged over its members' rows."""
        shared = {n for n, title in self.header.titles.items() if _is_optional(title)}
        merged: dict[int, tuple[int, Cell]] = {}
        for number, row in self.table.rows.items():
            merged = {n: held for n, held in merged.items() if number < held[0]}
            merged |= {n: (number + row[n].span, row[n]._replace(span=1)) for n in shared & row.keys()}
            yield number, row | {n: cell for n, (_, cell) in merged.items()}

    def _skip_other_types(self) -> None:
        """A column “Type” is as often a class or a kind of creature."""
        column = self.header.column("type")
        cells = [row[column] for group in self.groups for row in group.values() if column in row]
        misfit = False
        for cell in cells:
            try:
                if read_cell(self._rules, "type", cell._replace(span=1)):
                    return
            except Refusal:
                misfit = True
        if misfit and self.table.header[column].text.strip(" :*").lower() == "type":
            self._skip(column, Refusal("exchange.note.no-type"))

    def _skip(self, column: int, cause: Refusal) -> None:
        del self.header.titles[column]
        self.notes.append(skipped(self.table, column, cause))

    def _fault(self, member: Member, row: int, column: int, cause: Refusal) -> None:
        title = self.header.titles[column]
        if _is_optional(title):
            self._misfits.setdefault(
                column, Refusal("exchange.note.misfit", place=self.table.line(row), cause=cause)
            )
        else:
            member.faults[row, column] = cause

    def _member(self, group: dict[int, Row]) -> Member:
        member = Member(min(group), {}, {})
        for number, row in group.items():
            values = self._values(member, number, row, max(group) - number + 1)
            own = {self.header.titles[n].field: values.pop(n) for n in list(values) if not self._is_part(n)}
            member.fields.update(own | member.fields)
            for slot, columns in self._slots.items():
                given = {part: values[column] for part, column in columns.items() if column in values}
                left = self._arm(member, number, columns, given)
                if not slot and number == member.row:
                    member.fields.update({part: left.pop(part) for part in left.keys() & SHEET_FIELDS})
                if left:
                    unread = columns["weapon" if "weapon" in left else next(iter(left))]
                    self._idle.setdefault((unread, "weapon-needs"), []).append(number)
        self._take_sides(member)
        if "shield_arm" in member.fields:
            self._set(
                member, member.row, self.header.column("shield_arm"), shield_arm=member.fields["shield_arm"]
            )
        return member

    def _is_part(self, column: int) -> bool:
        return self.header.titles[column].field in WEAPON_PARTS

    def _values(self, member: Member, number: int, row: Row, height: int) -> dict[int, Any]:
        values: dict[int, Any] = {}
        for column, title in self.header.titles.items():
            if column in self._misfits:
                continue
            try:
                if column in row and (value := self._value(title.field, row[column], height)) is not None:
                    values[column] = value
                elif column in (self._name, self._score) and number == member.row:
                    raise Refusal("exchange.cell.needed", what=NAMES[title.field])
            except Refusal as refusal:
                self._fault(member, number, column, refusal)
        if extra := [column for column, cell in row.items() if cell.flaw == "overflow"]:
            member.faults[number, extra[0]] = Refusal("exchange.cell.overflow", typed=row[extra[0]].text)
        return values

    def _value(self, field: str, cell: Cell, height: int) -> object:
        if cell.span > height:
            raise Refusal("exchange.cell.merged", typed=cell.text)
        if field == "weapon" and not cell.flaw and is_written_out(cell):
            return written_weapons(self._rules, cell)
        return read_cell(self._rules, field, cell)

    def _arm(
        self, member: Member, number: int, columns: dict[str, int], given: dict[str, Any]
    ) -> dict[str, Any]:
        """Gives the weapons that these cells make, and returns the cells that are left."""
        if isinstance(given.get("weapon"), tuple):
            weapons = given.pop("weapon")
        elif given.keys() >= {"weapon", "skill", "damage"}:
            weapons, given = (Weapon(given.pop("weapon"), **given),), {}
        else:
            return given
        self._set(member, number, columns["weapon"], weapons=member.fields.get("weapons", ()) + weapons)
        return given

    def _set(self, member: Member, number: int, column: int, **fields: Any) -> None:
        """These fields must also suit the body."""
        name = member.fields.get("name", "?")
        try:
            revise(self._rules, Sheet(name, 1), Recruit(name=name, body=member.fields.get("body"), **fields))
            member.fields.update(fields)
        except Refusal as refusal:
            self._fault(member, number, column, refusal)

    def _take_sides(self, member: Member) -> None:
        fields = member.fields
        side = fields.pop("side", None)
        if fields.get("npc") is False and not fields.get("minor"):
            # Someone who is said to be no NPC stays a player's character, and so on stage.
            if fields.pop("ally", False) or side == "foes":
                column = self.header.column("side" if side == "foes" else "ally")
                self._idle.setdefault((column, "player"), []).append(member.row)
        elif side == "ally" or (side == "party" and (fields.get("npc") or fields.get("minor"))):
            fields["ally"] = True
        elif side == "foes" or (self._name and self.header.titles[self._name].npcs and "npc" not in fields):
            fields["npc"] = True
        if self._encounter:
            fields |= {"npc": True, "encounter": self._encounter}
        elif "encounter" in fields and not any(map(fields.get, ("npc", "minor", "ally"))):
            del fields["encounter"]
            self._idle.setdefault((self.header.column("encounter"), "not-npc"), []).append(member.row)


def _is_optional(title: Title) -> bool:
    """A roster has no use without its names and scores, so these columns are never skipped."""
    return title.lenient and title.field not in ("name", "con", "ste")


def some(items: list[Any]) -> list[Any]:
    return items if len(items) <= 10 else [*items[:10], "…"]
