"""Where a sheet's characters are: under which headers, and whether in rows or in columns."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from balafre.base.names import Named, choose, fold
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.grid import Cell, CellGrid, Row, column_letters
from balafre.exchange.rosters.sides import heading
from balafre.exchange.rosters.titles import title_of

_SHEET = Named(fr="feuille", en="sheet")
_SCORES, _NAMES = {"con", "ste"}, {"name", "npc"}
_CORNERS = {
    "",
    "caracteristique",
    "carac",
    "attribut",
    "stat",
    "characteristic",
    "attribute",
    "joueur",
    "player",
}


class Rank(NamedTuple):
    """How much some cells look like a header: `complete` with a score and names, which may be under "PNJ"."""

    complete: bool
    known: int


class RosterTable(NamedTuple):
    """A header, the titles `above` it and the rows below it, some of which may be `hidden`.

    If it was `turned`, each of these rows is a column of the file.
    """

    top: int
    header: Row
    above: list[tuple[Refusal, Cell]]
    rows: dict[int, Row]
    hidden: set[int]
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
    """The tables of one sheet, and the rows `outside` them."""

    grid: CellGrid
    tables: list[RosterTable]
    outside: list[int]


def _place(number: int, across: bool) -> Refusal:
    if across:
        return Refusal("exchange.row", row=number)
    return Refusal("exchange.column", column=column_letters(number))


def header_rank(cells: Iterable[Cell]) -> Rank:
    fields = {title.field for cell in cells if (title := title_of(cell.text))}
    return Rank(bool(fields & _SCORES and fields & _NAMES), len(fields))


class _Start(NamedTuple):
    """`merit` is 2 for a complete header, 1 for one that is a column; then its titles."""

    merit: tuple[int, int]
    rows: dict[int, Row]
    top: int
    turned: bool


def find_layouts(grids: list[CellGrid], sheets: Sequence[str]) -> tuple[list[Layout], list[str]]:
    """Those to read, and the name of every sheet that has a header.

    Unless `sheets` are chosen: the first with a complete header, and any other whose name gives a side.
    Failing that the likeliest, whose lack can then be named.
    """
    starts = {rank: start for rank, grid in enumerate(grids) if (start := _start(grid))}
    readable = [rank for rank, start in starts.items() if start.merit[0]]
    chosen = {_chosen(grids, typed) for typed in sheets}
    if starts and not chosen:
        chosen = {max(starts, key=lambda rank: starts[rank].merit)}
        chosen |= {rank for rank in readable if (said := heading(grids[rank].name)) and said.side}
    if not chosen or chosen - starts.keys():
        forms = not chosen and any(map(_labelled_scores, grids))
        raise Refusal(f"exchange.error.{'forms' if forms else 'no-header'}")
    return [_layout(grids[n], starts[n]) for n in sorted(chosen)], [grids[n].name for n in readable]


def _layout(grid: CellGrid, start: _Start) -> Layout:
    _, rows, top, turned = start
    hidden = _within(rows, grid.hidden_columns if turned else grid.hidden_rows)
    tables, above, outside = list[RosterTable](), list[tuple[Refusal, Cell]](), list[int]()
    tops = {top} | {number for number, row in rows.items() if number > top and is_header(row)}
    for (number, row), (following, _) in pairwise([*rows.items(), (0, Row())]):
        if number in tops:
            tables.append(RosterTable(number, row, above, {}, hidden, turned))
            above = []
        elif tables and (len(row) > 1 or following not in tops):
            tables[-1].rows[number] = row
        else:
            title = next(iter(row.values()))._replace(text=" ".join(cell.text for cell in row.values()))
            above.append((_place(number, across=not turned), title))
            outside += [number] * (len(row) > 1 and not heading(title.text))
    if turned:
        tables[0] = _under_its_titles(tables[0], grid)
    return Layout(grid, tables, outside)


def _within(rows: Iterable[int], spans: Iterable[range]) -> set[int]:
    numbers, found, reached = sorted(rows), set[int](), 0
    for span in sorted(spans, key=lambda span: span.start):
        first = max(reached, bisect_left(numbers, span.start))
        reached = max(reached, bisect_left(numbers, span.stop))
        found.update(numbers[first:reached])
    return found


def _under_its_titles(table: RosterTable, grid: CellGrid) -> RosterTable:
    """Over a table in columns, the titles are still rows."""
    titles = {
        number: cell
        for number, row in takewhile(lambda each: len(each[1]) == 1, grid.rows.items())
        for cell in row.values()
        if table.header.get(number, cell).text == cell.text
    }
    rows = {number: _without(row, titles) for number, row in table.rows.items()}
    return table._replace(
        header=_without(table.header, titles),
        above=[*table.above, *((_place(number, across=True), cell) for number, cell in titles.items())],
        rows={number: row for number, row in rows.items() if row},
    )


def _without(row: Row, columns: Container[int]) -> Row:
    return {column: cell for column, cell in row.items() if column not in columns}


def unread_layout(layout: Layout) -> Refusal | None:
    """What explains a sheet's faults better than they do: forms, or lists side by side."""
    first = layout.tables[0]
    # In a table in columns, one score is rightly followed by numbers.
    if _labelled_scores(layout.grid) > (first.turned and header_rank(first.header.values()).complete):
        return Refusal("exchange.error.forms")
    for table in layout.tables:
        fields = [title.field for cell in table.header.values() if (title := title_of(cell.text))]
        if max(map(fields.count, _SCORES)) > 1 and sum(map(fields.count, _NAMES)) > 1:
            return Refusal("exchange.error.side-by-side")
    return None


def _labelled_scores(grid: CellGrid) -> int:
    """As "CON" then "12" in two cells, or "CON : 12" in one."""
    count = 0
    for row in grid.rows.values():
        for cell, following in pairwise([*row.values(), Cell("")]):
            label, _, number = cell.text.partition(":")
            if (number.strip() or following.text).isdigit() and (title := title_of(label)):
                count += title.field in _SCORES
    return count


def is_header(row: Row) -> bool:
    """Lists are often put end to end. A character's row has a number, whatever its other cells say."""
    return not any(cell.text[:1].isdigit() for cell in row.values()) and header_rank(row.values()).complete


def _start(grid: CellGrid) -> _Start | None:
    best = _likeliest(grid.rows, turned=False)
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
        _likeliest(columns, turned=True),
        _untitled(grid.rows, turned=False),
        _untitled(columns, turned=True),
    )
    return max(filter(None, starts), key=lambda start: start.merit, default=None)


def _untitled(rows: dict[int, Row], turned: bool) -> _Start | None:
    """The names come first and often have no title, or one that is about the other titles."""
    named = {0: Cell("nom")}
    top = next((number for number, row in rows.items() if is_header(row | named)), None)
    first = min((min(row) for number, row in rows.items() if top and number > top), default=0)
    if not top or not first or fold(rows[top].get(first, Cell("")).text).removesuffix("s") not in _CORNERS:
        return None
    # It is a guess, so any header whose names have a title comes first.
    return _Start((1, -1), rows | {top: rows[top] | {first: named[0]}}, top, turned)


def _likeliest(rows: dict[int, Row], turned: bool) -> _Start | None:
    best = None
    for number, row in rows.items():
        rank = header_rank(row.values())
        merit = (1 if turned else 2, 0) if rank.complete else (0, rank.known)
        if len(row) > 1 and rank.known and (best is None or merit > best.merit):
            best = _Start(merit, rows, number, turned)
            if rank.complete:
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
