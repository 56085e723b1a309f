"""Where a sheet's characters are: under which headers, and whether in rows or in columns."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from balafre.base.names import Named, choose, fold
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.grid import Cell, CellGrid, Row, column_letters
from balafre.exchange.rosters.titles import title_of

_SHEET = Named(fr="feuille", en="sheet")
_CORNERS = {"", "caracteristique", "carac", "attribut", "stat", "characteristic", "attribute"}


class Rank(NamedTuple):
    """How much some cells look like a header.

    It is `complete` with a score and a column of names, which may be titled "PNJ"; and `plain` if that title
    is not lenient. Plain headers come first, so that a file goes on giving the cast that it always gave.
    """

    plain: bool
    complete: bool
    known: int


class RosterTable(NamedTuple):
    """A header and the rows below it. If it was `turned`, each of these rows is a column of the file."""

    top: int
    header: Row
    rows: dict[int, Row]
    turned: bool

    def line(self, row: int) -> Refusal:
        return _place(row, across=not self.turned)

    def place(self, column: int) -> Refusal:
        return _place(column, across=self.turned)

    def at(self, row: int, column: int, cause: Refusal) -> Refusal:
        title = self.header[column].text if column in self.header else ""
        row, column = (column, row) if self.turned else (row, column)
        code = "exchange.at-cell" if title else "exchange.at-untitled"
        return Refusal(code, row=row, column=column_letters(column), header=title, cause=cause)


class Layout(NamedTuple):
    """The tables of one sheet, what lies `above` them, and every sheet that has a header."""

    sheet: str
    tables: list[RosterTable]
    above: list[int]
    sheets: list[str]


def _place(number: int, across: bool) -> Refusal:
    if across:
        return Refusal("exchange.row", row=number)
    return Refusal("exchange.column", column=column_letters(number))


def header_rank(cells: Iterable[Cell]) -> Rank:
    titles = {title for cell in cells if (title := title_of(cell.text))}
    fields = {title.field for title in titles}
    scored = bool(fields & {"con", "ste"})
    plain = any(title.field == "name" and not title.lenient for title in titles)
    return Rank(scored and plain, scored and bool(fields & {"name", "npc"}), len(fields))


class _Start(NamedTuple):
    """`merit` is 3 for a plain header, 2 for a complete one, 1 for one that is a column; then its titles."""

    merit: tuple[int, int]
    sheet: str
    rows: dict[int, Row]
    top: int
    turned: bool


def find_layout(grids: list[CellGrid], sheet: str | None) -> Layout:
    """From the first complete header; failing that the likeliest, whose lack can then be named."""
    starts = {rank: start for rank, grid in enumerate(grids) if (start := _start(grid))}
    sheets = [start.sheet for start in starts.values() if start.merit[0]]
    if sheet is not None:
        chosen = _chosen(grids, sheet)
        starts = {rank: start for rank, start in starts.items() if rank == chosen}
    if not starts:
        raise Refusal("exchange.error.no-header")
    _, name, rows, top, turned = max(starts.values(), key=lambda start: start.merit)
    tops = _tops(rows, top)
    tables = [RosterTable(number, rows[number], {}, turned) for number in tops]
    rank = 0
    for (number, row), (following, _) in pairwise([*rows.items(), (0, Row())]):
        if rank + 1 < len(tops) and number == tops[rank + 1]:
            rank += 1
        # A lone cell just above a header is its title.
        elif number > top and (len(row) > 1 or following not in tops[rank + 1 : rank + 2]):
            tables[rank].rows[number] = row
    return Layout(name, tables, [n for n, row in rows.items() if n < top and len(row) > 1], sheets)


def _tops(rows: dict[int, Row], first: int) -> list[int]:
    """The headers of lists put end to end. Under a plain one, "PJ" and "CON" among the notes are not one."""
    tops = [first]
    for number, row in rows.items():
        if number > first and is_header(row):
            last = rows[tops[-1]]
            under = filter(None, (title_of(last[column].text) for column in last.keys() & row.keys()))
            if not header_rank(last.values()).plain or not all(title.lenient for title in under):
                tops.append(number)
    return tops


def is_header(row: Row) -> bool:
    """Lists are often put end to end. A character's row has a number, whatever its other cells say."""
    return not any(cell.text[:1].isdigit() for cell in row.values()) and header_rank(row.values()).complete


def _start(grid: CellGrid) -> _Start | None:
    best = _likeliest(grid.name, grid.rows, turned=False)
    if best and best.merit[0]:
        return best
    columns: dict[int, Row] = {}
    for number, row in grid.rows.items():
        for column, cell in row.items():
            # Cells merged downwards lie within one character.
            columns.setdefault(column, {})[number] = cell._replace(span=1)
    columns = dict(sorted(columns.items()))
    starts = (
        best,
        _likeliest(grid.name, columns, turned=True),
        _untitled(grid.name, grid.rows, turned=False),
        _untitled(grid.name, columns, turned=True),
    )
    return max(filter(None, starts), key=lambda start: start.merit, default=None)


def _untitled(sheet: str, rows: dict[int, Row], turned: bool) -> _Start | None:
    """The names come first and often have no title, or one that is about the other titles."""
    named = {0: Cell("nom")}
    top = next((number for number, row in rows.items() if is_header(row | named)), None)
    first = min((min(row) for number, row in rows.items() if top and number > top), default=0)
    if not top or not first or fold(rows[top].get(first, Cell("")).text).removesuffix("s") not in _CORNERS:
        return None
    # It is a guess, so any header whose names have a title comes first.
    return _Start((1, -1), sheet, rows | {top: rows[top] | {first: named[0]}}, top, turned)


def _likeliest(sheet: str, rows: dict[int, Row], turned: bool) -> _Start | None:
    best = None
    for number, row in rows.items():
        rank = header_rank(row.values())
        merit = (1 if turned else 2 + rank.plain, 0) if rank.complete else (0, rank.known)
        if len(row) > 1 and rank.known and (best is None or merit > best.merit):
            best = _Start(merit, sheet, rows, number, turned)
            if rank.plain:
                break
    return best


def _chosen(grids: list[CellGrid], typed: str) -> int:
    """By its name, or else by its place among the visible sheets."""
    names = {rank: grid.name for rank, grid in enumerate(grids) if grid.name}
    if not names:
        raise Refusal("exchange.error.no-sheets")
    for labels in (names, {rank: str(rank + 1) for rank in names}):
        for rank, label in labels.items():
            if label == typed:
                return rank
    return choose(typed, {rank: [name] for rank, name in names.items()}, names, _SHEET)
