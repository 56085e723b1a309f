"""A spreadsheet of characters."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any, NamedTuple

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, numbered
from balafre.base.refusal import Refusal, located
from balafre.campaign.state import State
from balafre.exchange.rosters.formats import read_grids
from balafre.exchange.rosters.grid import CellGrid, column_letters
from balafre.exchange.rosters.rows import Member, TableReader, some
from balafre.exchange.rosters.tables import Layout, RosterTable, find_layout
from balafre.rules.sheets import Recruit, check_field, recruit, score_field

_MOST_COLUMNS = 1_000
_MOST_ROWS = 10_000


class Roster(NamedTuple):
    """With any problem there are no `characters`. `notes` say what was left out and needs no mending.

    In a workbook, `sheet` was read, and any of `sheets` could be.
    """

    characters: tuple[Recruit, ...]
    problems: list[Refusal]
    notes: list[Refusal]
    sheet: str = ""
    sheets: tuple[str, ...] = ()


def read_roster(
    data: bytes,
    filename: str,
    state: State,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    encounter: str | None = None,
) -> Roster:
    """`filename`, empty for pasted cells, only serves to name a file that cannot be read at all.

    With an `encounter`, everyone is an NPC who waits in it.
    """
    encounter = encounter and check_field(state.rules, "encounter", encounter)
    with located("in-file", path=filename) if filename else nullcontext():
        grids = read_grids(data, encoding)
        layout = find_layout(grids, sheet)
        _keep_within_limits(layout.tables)
        readers = [TableReader(state.rules, table, encounter) for table in layout.tables]
        if sum(len(reader.groups) for reader in readers) > limits.CHARACTERS:
            raise Refusal("too-many-characters", most=limits.CHARACTERS)
    names, characters, problems = _Names(state), list[Recruit](), list[Refusal]()
    for reader in readers:
        problems += reader.header.problems
        for member in reader.members():
            try:
                characters += names.claim(member, reader.table.line(member.row))
            except Refusal as refusal:
                member.faults[member.row, reader.header.column("name")] = refusal
            problems += [reader.table.at(*cell, member.faults[cell]) for cell in sorted(member.faults)]
    if not characters and not problems:
        first = layout.tables[0]
        problems.append(
            Refusal("exchange.at-place", place=first.line(first.top), cause=Refusal("exchange.error.no-rows"))
        )
    # Tables put end to end repeat their columns.
    notes = {repr(_spelt(note)): note for reader in readers for note in reader.notes}.values()
    left_out = _left_out(grids, layout, readers, chosen=sheet is not None)
    return Roster(
        () if problems else tuple(characters),
        problems,
        [*notes, *left_out],
        layout.sheet,
        tuple(layout.sheets),
    )


def _spelt(value: object) -> object:
    if isinstance(value, Refusal):
        return value.code, [_spelt(each) for each in value.values.values()]
    return [_spelt(each) for each in value] if isinstance(value, list) else value


def _keep_within_limits(tables: list[RosterTable]) -> None:
    titles = {cell.text for table in tables for cell in table.header.values()}
    if max(len(titles), *(len(table.header) for table in tables)) > _MOST_COLUMNS:
        raise Refusal("exchange.error.too-many-columns", most=_MOST_COLUMNS)
    # A header costs about as much to read as a row for each of its titles.
    if sum(len(table.rows) + len(table.header) for table in tables) > _MOST_ROWS:
        raise Refusal("exchange.error.too-many-rows", most=_MOST_ROWS)


def _left_out(
    grids: list[CellGrid], layout: Layout, readers: list[TableReader], chosen: bool
) -> Iterator[Refusal]:
    turned = layout.tables[0].turned
    row_name, column_name = (column_letters, str) if turned else (str, column_letters)
    untitled = {
        n for table in layout.tables for row in table.rows.values() for n in row.keys() - table.header.keys()
    }
    if untitled:
        code = "untitled-rows" if turned else "untitled"
        yield Refusal(f"exchange.note.{code}", places=some([column_name(n) for n in sorted(untitled)]))
    if stray := layout.above + [number for reader in readers for number in reader.stray]:
        code = "columns" if turned else "rows"
        yield Refusal(f"exchange.note.{code}", places=some([row_name(n) for n in stray]), count=len(stray))
    if not chosen and (others := [each.name for each in grids if each.name != layout.sheet and each.rows]):
        yield Refusal("exchange.note.sheets", read=layout.sheet, others=some(others))


class _Names:
    """Who holds each name, in the cast or higher in the file. A full campaign is reported once."""

    def __init__(self, state: State) -> None:
        self._rules = state.rules
        self._room = limits.CHARACTERS - len(state.cast)
        self._holders: dict[str, Refusal] = {}
        self._groups: set[tuple[str, str]] = set()
        self._highest: dict[str, int] = {}
        for each in state.cast.values():
            self._take(each.name, each.sheet.encounter, Refusal("name-taken", name=each.name))

    def claim(self, member: Member, place: Refusal) -> list[Recruit]:
        """Brigands are numbered on from one encounter to the next. Any other clash is likelier a mistake."""
        fields = member.fields
        if "name" not in fields or self._room < 0:
            return []
        self._room -= fields.get("count", 1)
        if self._room < 0:
            raise Refusal("too-many-characters", most=limits.CHARACTERS)
        names, encounter = self._numbered(fields), fields.get("encounter")
        clashes = [self._holders[fold(name)] for name in names if fold(name) in self._holders]
        if clashes and (not encounter or (fold(fields["name"]), fold(encounter)) in self._groups):
            raise clashes[0]
        if clashes:
            names = self._numbered(fields, self._highest.get(fold(fields["name"]), 1) + 1)
        for name in names:
            self._take(name, encounter, Refusal("exchange.cell.name-twice", name=name, place=place))
        if clashes:
            return [replace(Recruit(**fields), name=name, count=None) for name in names]
        return [Recruit(**fields)]

    def _numbered(self, fields: dict[str, Any], first: int | None = None) -> list[str]:
        anyone: dict[str, Any] = {
            "name": fields["name"],
            "count": fields.get("count"),
            score_field(self._rules): 1,
        }
        return [sheet.name for sheet in recruit(self._rules, Recruit(**anyone), first)]

    def _take(self, name: str, encounter: str | None, refusal: Refusal) -> None:
        self._holders[fold(name)] = refusal
        stem, number = numbered(name)
        self._groups |= {(fold(each), fold(encounter or "")) for each in (stem, name)}
        self._highest[fold(stem)] = max(self._highest.get(fold(stem), 1), number or 1)
