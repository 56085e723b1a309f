"""A spreadsheet of characters, one a row."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any, NamedTuple

from balafre.base import limits
from balafre.base.names import fold
from balafre.base.refusal import Refusal, located
from balafre.campaign.state import State
from balafre.exchange.rosters.cells import read_cell
from balafre.exchange.rosters.columns import Header, field_of, find_header, read_header
from balafre.exchange.rosters.formats import read_grids
from balafre.exchange.rosters.grid import Grid, Row, column_letters
from balafre.rules.sheets import Recruit, recruit, score_field
from balafre.rules.terms import FIELDS

_MOST_COLUMNS = 1_000


class Roster(NamedTuple):
    """With any problem there are no `characters`. `notes` say what was left out and needs no mending."""

    characters: tuple[Recruit, ...]
    problems: list[Refusal]
    notes: list[Refusal]


def read_roster(data: bytes, filename: str, state: State) -> Roster:
    """`filename`, empty for pasted cells, only serves to name a file that cannot be read at all."""
    with located("in-file", path=filename) if filename else nullcontext():
        grids = read_grids(data)
        grid, number = find_header(grids)
        if len(grid.rows[number]) > _MOST_COLUMNS:
            raise Refusal("exchange.error.too-many-columns", most=_MOST_COLUMNS)
        header = read_header(state.rules, number, grid.rows[number])
        rows = {number: row for number, row in grid.rows.items() if _is_character(header, number, row)}
        if len(rows) > limits.CHARACTERS:
            raise Refusal("too-many-characters", most=limits.CHARACTERS)
    reader = _Reader(state, header)
    characters = tuple(filter(None, (reader.read(number, row) for number, row in rows.items())))
    problems = reader.problems
    if not rows and not problems:
        problems.append(Refusal("exchange.at-row", row=header.row, cause=Refusal("exchange.error.no-rows")))
    return Roster(() if problems else characters, problems, [*header.notes, *_left_out(grids, grid, header)])


def _is_character(header: Header, number: int, row: Row) -> bool:
    """The header may come again further down, where two lists were put end to end."""
    cells = [(field, row[column]) for column, field in header.fields.items() if column in row]
    repeated = len(cells) == len(header.fields) and all(field_of(cell.text) == key for key, cell in cells)
    return number > header.row and bool(cells) and not repeated


def _left_out(grids: list[Grid], grid: Grid, header: Header) -> Iterator[Refusal]:
    below = {number: row for number, row in grid.rows.items() if number > header.row}
    untitled = {column for row in below.values() for column in row} - header.cells.keys()
    if untitled:
        yield Refusal("exchange.note.untitled", columns=_some(list(map(column_letters, sorted(untitled)))))
    # One cell above the header is a title; more could be someone.
    above = [number for number, row in grid.rows.items() if number < header.row and len(row) > 1]
    if rows := above + [number for number, row in below.items() if header.fields.keys().isdisjoint(row)]:
        yield Refusal("exchange.note.rows", rows=_some(list(map(str, rows))), count=len(rows))
    if others := [each.name for each in grids if each is not grid and each.rows]:
        yield Refusal("exchange.note.sheets", read=grid.name, others=_some(others))


def _some(items: list[str]) -> list[str]:
    return items if len(items) <= 10 else [*items[:10], "…"]


class _Reader:
    """Goes on after a fault, so that all of them can be mended at once."""

    def __init__(self, state: State, header: Header) -> None:
        self.problems = list(header.problems)
        self._rules = state.rules
        self._header = header
        self._columns = {field: column for column, field in header.fields.items()}
        self._cast = {fold(each.name): each.name for each in state.cast.values()}
        self._rows: dict[str, int] = {}
        self._room = limits.CHARACTERS - len(state.cast)

    def read(self, number: int, row: Row) -> Recruit | None:
        values, faults = self._values(row)
        if "name" in values:
            try:
                self._claim(number, values["name"], values.get("count", 1))
            except Refusal as refusal:
                faults[self._columns["name"]] = refusal
        self.problems += [self._header.at(number, column, faults[column]) for column in sorted(faults)]
        return None if self.problems else Recruit(**values)

    def _values(self, row: Row) -> tuple[dict[str, Any], dict[int, Refusal]]:
        values, faults = dict[str, Any](), dict[int, Refusal]()
        for column, field in self._header.fields.items():
            try:
                if column in row and (value := read_cell(self._rules, field, row[column])) is not None:
                    values[field] = value
                elif field in ("name", score_field(self._rules)):
                    raise Refusal("exchange.cell.needed", what=FIELDS[field])
            except Refusal as refusal:
                faults[column] = refusal
        if extra := [column for column, cell in row.items() if cell.flaw == "overflow"]:
            faults[extra[0]] = Refusal("exchange.cell.overflow", typed=row[extra[0]].text)
        return values, faults

    def _claim(self, number: int, name: str, count: int) -> None:
        """Take the row's names, as `add` will number them. A full campaign is reported once."""
        if self._room < 0:
            return
        self._room -= count
        if self._room < 0:
            raise Refusal("too-many-characters", most=limits.CHARACTERS)
        anyone: dict[str, Any] = {"name": name, "count": count, score_field(self._rules): 1}
        for sheet in recruit(self._rules, Recruit(**anyone)):
            key = fold(sheet.name)
            if key in self._cast:
                raise Refusal("name-taken", name=self._cast[key])
            if (first := self._rows.setdefault(key, number)) != number:
                raise Refusal("exchange.cell.name-twice", name=sheet.name, row=first)
