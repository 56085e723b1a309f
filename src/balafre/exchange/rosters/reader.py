"""A spreadsheet of characters."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import PurePath
from typing import Any, NamedTuple

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, numbered
from balafre.base.refusal import Refusal, located
from balafre.campaign.state import State
from balafre.exchange.rosters.formats import read_grids
from balafre.exchange.rosters.grid import column_letters
from balafre.exchange.rosters.placing import Member, Placer
from balafre.exchange.rosters.rows import TableReader, some
from balafre.exchange.rosters.sides import Heading, Side, heading
from balafre.exchange.rosters.tables import Layout, RosterTable, find_layouts, unread_layout
from balafre.rules.sheets import Recruit, check_field, recruit, score_field

_MOST_COLUMNS = 1_000
_MOST_ROWS = 10_000


class Roster(NamedTuple):
    """With any problem there are no `characters`. `notes` say what was left out and needs no mending.

    In a workbook, the sheets that were `read` are among all the `sheets` that could be.
    """

    characters: tuple[Recruit, ...]
    problems: list[Refusal]
    notes: list[Refusal]
    read: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def read_roster(
    data: bytes,
    filename: str,
    state: State,
    *,
    encoding: str | None = None,
    sheets: Sequence[str] = (),
    encounter: str | None = None,
) -> Roster:
    """`filename` is empty for pasted cells. With an `encounter`, everyone is an NPC who waits in it."""
    encounter = encounter and check_field(state.rules, "encounter", encounter)
    with located("in-file", path=filename) if filename else nullcontext():
        grids = read_grids(data, encoding)
        layouts, readable = find_layouts(grids, sheets)
        _keep_within_limits([table for layout in layouts for table in layout.tables])
        readers = [[TableReader(state.rules, table) for table in layout.tables] for layout in layouts]
        if sum(len(reader.groups) for each in readers for reader in each) > limits.CHARACTERS:
            raise Refusal("too-many-characters", most=limits.CHARACTERS)
    names, characters, problems, notes = _Names(state), list[Recruit](), list[Refusal](), list[Refusal]()
    read = tuple(layout.grid.name for layout in layouts)
    for layout, its_readers in zip(layouts, readers, strict=True):
        sheet = layout.grid.name if len(layouts) > 1 else ""
        placer = Placer(_sheet_heading(layout.grid.name, read, filename), encounter)
        found, faults = _read_sheet(its_readers, placer, names, sheet)
        if faults and (other_layout := unread_layout(layout)):
            problems.append(_on(sheet, other_layout))
            continue
        characters += found
        problems += [_on(sheet, fault) for fault in faults]
        notes += [_on(sheet, note) for note in _left_out(layout, its_readers)]
    if not characters and not problems:
        first, nobody = layouts[0].tables[0], Refusal("exchange.error.no-rows")
        problems.append(Refusal("exchange.at-place", place=first.line(first.top), cause=nobody))
    if not sheets and (others := [each.name for each in grids if each.name not in read and each.rows]):
        notes.append(Refusal("exchange.note.sheets", read=list(read), count=len(read), others=some(others)))
    return Roster(() if problems else tuple(characters), problems, notes, read, tuple(readable))


def _sheet_heading(name: str, read: tuple[str, ...], filename: str) -> Heading | None:
    """A sheet's name is its first title; failing that, the file's, if it makes NPCs.

    Beside a sheet of players' characters, one whose name says nothing is hardly more of them.
    """
    if said := heading(name):
        return said
    if (said := heading(PurePath(filename).stem)) and Side.FOE in said.side:
        return said
    beside_players = any(other and Side.PC in other.side for other in map(heading, read))
    return Heading(name, Side.UNCLEAR) if beside_players else None


def _read_sheet(
    readers: list[TableReader], placer: Placer, names: "_Names", sheet: str
) -> tuple[list[Recruit], list[Refusal]]:
    characters, problems = list[Recruit](), list[Refusal]()
    for reader in readers:
        members = reader.members(placer, first=reader is readers[0])
        problems += reader.problems
        for member in members:
            place = reader.table.line(member.row)
            try:
                where = Refusal("exchange.of-sheet", place=place, sheet=sheet) if sheet else place
                characters += names.claim(member, where)
            except Refusal as refusal:
                member.faults[member.row, reader.header.column("name")] = refusal
            problems += [reader.table.at(*cell, member.faults[cell]) for cell in sorted(member.faults)]
    return characters, problems


def _on(sheet: str, said: Refusal) -> Refusal:
    return Refusal("exchange.at-sheet", sheet=sheet, cause=said) if sheet else said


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


def _left_out(layout: Layout, readers: list[TableReader]) -> Iterator[Refusal]:
    # Tables put end to end repeat their columns.
    yield from {repr(_spelt(note)): note for reader in readers for note in reader.notes}.values()
    turned = layout.tables[0].turned
    row_name, column_name = (column_letters, str) if turned else (str, column_letters)
    untitled = {
        column
        for reader in readers
        for number, row in reader.table.rows.items()
        if number not in reader.titles
        for column in row.keys() - reader.table.header.keys() - reader.header.sides.keys()
    }
    if untitled:
        code = "untitled-rows" if turned else "untitled"
        yield Refusal(f"exchange.note.{code}", places=some([column_name(n) for n in sorted(untitled)]))
    stray = layout.outside + [number for reader in readers for number in reader.stray]
    hidden = [number for reader in readers for number in reader.hidden]
    for kind, numbers in (("", stray), ("hidden-", hidden)):
        if numbers:
            code = f"exchange.note.{kind}{'columns' if turned else 'rows'}"
            yield Refusal(code, places=some([row_name(n) for n in numbers]), count=len(numbers))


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
