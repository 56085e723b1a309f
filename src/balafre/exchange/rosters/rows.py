"""A table's rows as characters. It goes on after a fault, so that all of them can be mended at once."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.cells import is_unticked, read_cell, read_text
from balafre.exchange.rosters.columns import read_header
from balafre.exchange.rosters.grid import Cell, Row
from balafre.exchange.rosters.placing import Member, Placer
from balafre.exchange.rosters.sides import Heading, Side, heading
from balafre.exchange.rosters.tables import RosterTable
from balafre.exchange.rosters.titles import NAMES, WEAPON_PARTS
from balafre.exchange.rosters.totals import is_total
from balafre.exchange.rosters.traits import with_traits
from balafre.exchange.rosters.weapons import is_half_written, is_written_out, written_weapons
from balafre.rules.character import PIECES, Sheet, Weapon
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit, check_field, revise, score_field

_NO_CELL = Cell("")
# Often one cell, merged over the rows of a whole group.
_SHARED = ("encounter", "npc", "ally", "minor")


class TableReader:
    """`stray` are the rows that hold no character, `hidden` those not on show; `notes` tell of the rest."""

    def __init__(self, rules: Rules, table: RosterTable) -> None:
        self.table, self.header, self._rules = table, read_header(rules, table), rules
        self.problems, self.notes = self.header.problems, self.header.notes
        self.stray, self.hidden = list[int](), list[int]()
        self._name, self._score = self.header.column("name"), self.header.column(score_field(rules))
        self._encounter = self.header.column("encounter")
        self._shared = {*self.header.sides, *map(self.header.column, _SHARED)} - {0}
        self._slots: dict[int, dict[str, int]] = {}
        for column, title in sorted(self.header.titles.items()):
            if title.field in WEAPON_PARTS:
                self._slots.setdefault(title.slot, {})[title.field] = column
        self._idle: dict[tuple[int, str], list[int]] = {}
        # By their first row: each character's rows, and the titles among them.
        self.groups, self.titles = dict[int, dict[int, Row]](), dict[int, tuple[int, Cell]]()
        self._sort_rows()

    def members(self, placer: Placer, first: bool) -> list[Member]:
        """Over the `first` table, a title is as likely the document's, and is not worth a note."""
        for place, cell in self.table.above:
            self._open_section(placer, place, cell, heading(cell.text), noted=not first)
        placer.open_table(heading(self.table.header.get(self._name, _NO_CELL).text))
        sections: list[list[Member]] = [[]]
        for number in sorted([*self.groups, *self.titles]):
            if number in self.groups:
                sections[-1].append(member := self._member(self.groups[number]))
                placer.place(member, self.header, self.groups[number])
                if not member.fields.get("npc") and member.fields.pop("encounter", None):
                    self._idle.setdefault((self._encounter, "not-npc"), []).append(number)
                continue
            column, cell = self.titles[number]
            said = heading(cell.text)
            if column == self._encounter and not said:
                said = Heading(cell.text, Side.NPC, cell.text)
            self._open_section(placer, self.table.line(number), cell, said, noted=True)
            sections += [[]] if said else []
        for members in sections:
            self._doubt_lone_encounters(members)
        for (column, why), rows in self._idle.items():
            header, lines = self.table.header[column].text, some([self.table.line(row) for row in rows])
            cause = Refusal(f"exchange.note.{why}")
            self.notes.append(Refusal("exchange.note.cells", header=header, places=lines, cause=cause))
        return [member for members in sections for member in members]

    def _open_section(
        self, placer: Placer, place: Refusal, cell: Cell, said: Heading | None, noted: bool
    ) -> None:
        try:
            if said or cell.flaw == "stray":
                read_text("title", cell)
            if said:
                encounter = said.encounter and check_field(self._rules, "encounter", said.encounter)
                placer.open_section(said._replace(encounter=encounter))
                return
            placer.pass_title(cell.text)
            if noted:
                self.notes.append(Refusal("exchange.note.title", place=place, typed=cell.text))
        except Refusal as cause:
            self.problems.append(Refusal("exchange.at-place", place=place, cause=cause))

    def _doubt_lone_encounters(self, members: list[Member]) -> None:
        """Written once, above empty cells, an encounter may be meant for those rows too."""
        cells = [self.groups[each.row][each.row].get(self._encounter) for each in members]
        counts, below = Counter(fold(cell.text) for cell in cells if cell), list[Refusal]()
        for member, cell in zip(reversed(members), reversed(cells), strict=True):
            if not cell and not member.fields.get("ally") and member.fields.get("npc") is not False:
                below = [] if "encounter" in member.fields else [self.table.line(member.row), *below[:10]]
                continue
            if cell and below and "encounter" in member.fields and counts[fold(cell.text)] == 1:
                doubt = Refusal("exchange.cell.lone-encounter", typed=cell.text, places=some(below))
                member.faults[member.row, self._encounter] = doubt
            below = []

    def _sort_rows(self) -> None:
        """A character's row may be followed by others that only give another weapon."""
        last, scores = dict[int, Row](), list[int]()
        weapon = self._slots.get(0, {}).get("weapon")
        telling = self.header.titles.keys() - self._shared - {self.header.column("memo")}
        personal = {column for column in telling if not self._is_part(column)}
        for number, row in self._filled_down():
            name, score = (row.get(column, _NO_CELL).text for column in (self._name, self._score))
            filled = {column for column, cell in row.items() if not is_unticked(cell)}
            if is_total(name, score, scores):
                place = self.table.line(number)
                self.notes.append(Refusal("exchange.note.total", place=place, typed=name or score))
                scores = []
            elif last and weapon in row and personal.isdisjoint(filled) and not self._gives_side(number):
                if number in self.table.hidden or min(last) in self.table.hidden:
                    self.hidden.append(number)
                else:
                    last[number] = row
            elif title := self._title(number):
                self.titles[number], last = title, {}
            elif telling.isdisjoint(filled) and not name:
                self.stray.append(number)
            else:
                last = {number: row}
                scores += [int(score)] if score.isascii() and score.isdigit() else []
                if number in self.table.hidden:
                    self.hidden.append(number)
                else:
                    self.groups[number] = last

    def _gives_side(self, number: int) -> bool:
        cell, *others = self.table.rows[number].values()
        return not others and not is_written_out(cell) and heading(cell.text) is not None

    def _title(self, number: int) -> tuple[int, Cell] | None:
        """Words that give a side; or any, alone where a title would be typed, with rows below them."""
        row = self.table.rows[number]
        read = {n: cell for n, cell in row.items() if n in self.header.titles or n in self.header.sides}
        (column, cell), *others = (read or row).items()
        if others or cell.flaw not in (None, "stray", "overflow") or not any(map(str.isalpha, cell.text)):
            return None
        if heading(cell.text):
            return column, cell
        placed = column <= min(self.table.header) or column in (
            self._name,
            self._encounter,
            *self.header.sides,
        )
        followed = not self.table.turned and number != next(reversed(self.table.rows))
        return (column, cell) if len(row) == 1 and placed and followed and not is_unticked(cell) else None

    def _filled_down(self) -> Iterator[tuple[int, Row]]:
        merged: dict[int, tuple[int, Cell]] = {}
        for number, row in self.table.rows.items():
            merged = {n: held for n, held in merged.items() if number < held[0]}
            merged |= {n: (number + row[n].span, row[n]._replace(span=1)) for n in self._shared & row.keys()}
            yield number, row | {n: cell for n, (_, cell) in merged.items()}

    def _member(self, group: dict[int, Row]) -> Member:
        member = Member(min(group), {}, {})
        for number, row in group.items():
            values = self._values(member, number, row, max(group) - number + 1)
            own = {n: values.pop(n) for n in list(values) if not self._is_part(n)}
            self._add_own(member, number, own)
            for slot, columns in self._slots.items():
                given = {part: values[column] for part, column in columns.items() if column in values}
                first = not slot and number == member.row
                if (
                    first
                    and "weapon" not in given
                    and given.keys() - SHEET_FIELDS
                    and given.keys() & SHEET_FIELDS
                ):
                    given["weapon"] = ""
                left = self._arm(member, number, columns, given)
                if first:
                    member.fields.update({part: left.pop(part) for part in left.keys() & SHEET_FIELDS})
                if is_half_written(left.get("weapon", "")):
                    unfinished = Refusal("exchange.cell.weapon", typed=left["weapon"])
                    member.faults[number, columns["weapon"]] = unfinished
                elif left and not any((number, column) in member.faults for column in columns.values()):
                    unread = columns["weapon" if "weapon" in left else next(iter(left))]
                    self._idle.setdefault((unread, "weapon-needs"), []).append(number)
        for field in ("shield_arm", *PIECES):
            if field in member.fields:
                self._set(member, member.row, self.header.column(field), **{field: member.fields[field]})
        return member

    def _add_own(self, member: Member, number: int, values: dict[int, Any]) -> None:
        for column, value in values.items():
            try:
                if isinstance(value, dict):
                    member.fields.update(with_traits(member.fields, value))
                else:
                    member.fields.setdefault(self.header.titles[column].field, value)
            except Refusal as refusal:
                member.faults[number, column] = refusal

    def _is_part(self, column: int) -> bool:
        return self.header.titles[column].field in WEAPON_PARTS

    def _values(self, member: Member, number: int, row: Row, height: int) -> dict[int, Any]:
        values: dict[int, Any] = {}
        for column, title in self.header.titles.items():
            try:
                if column in row and (value := self._value(title.field, row[column], height)) is not None:
                    values[column] = value
                elif column in (self._name, self._score) and number == member.row:
                    raise Refusal("exchange.cell.needed", what=NAMES[title.field])
            except Refusal as refusal:
                member.faults[number, column] = refusal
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
        elif given.get("weapon") == "" or given.keys() >= {"weapon", "skill", "damage"}:
            weapons, given = (Weapon(given.pop("weapon"), **given),), {}
        else:
            return given
        column = columns.get("weapon") or columns.get("hands") or columns["effect"]
        self._set(member, number, column, weapons=member.fields.get("weapons", ()) + weapons)
        return given

    def _set(self, member: Member, number: int, column: int, **fields: Any) -> None:
        """These fields must also suit the body."""
        name = member.fields.get("name", "?")
        try:
            revise(self._rules, Sheet(name, 1), Recruit(name=name, body=member.fields.get("body"), **fields))
            member.fields.update(fields)
        except Refusal as refusal:
            member.faults[number, column] = refusal


def some(items: list[Any]) -> list[Any]:
    return items if len(items) <= 10 else [*items[:10], "…"]
