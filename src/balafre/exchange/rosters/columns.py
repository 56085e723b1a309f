"""A roster's header: which row it is, and the field of a sheet that each column holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from balafre.base.names import fold, nearest
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.grid import Grid, Row, column_letters
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit, score_field
from balafre.rules.terms import FIELDS

_SCORES = {"con", "ste"}
_ALIASES = {
    "name": ("personnage", "perso", "character", "nom du personnage", "character name"),
    "con": ("constitution",),
    "ste": ("santé",),
    "armour": ("armor",),
    "minor": ("figurante", "minor character"),
    "hidden": ("cachée",),
    "count": ("nb", "quantité", "qté", "quantity", "qty"),
    "spl_modifier": ("mod SPL", "modificateur SPL", "SPL mod"),
    "ced_bonus": ("bonus CED",),
    "ca_bonus": ("bonus CA",),
    "spl": ("souplesse",),
    "damage": ("dégât", "dommages"),
}
_HEADERS = {
    fold(label): field
    for field in Recruit.__struct_fields__
    for label in (field, FIELDS[field].fr, FIELDS[field].en, *_ALIASES.get(field, ()))
}


class Rank(NamedTuple):
    """How much a row looks like the header; `complete` if it has a name and a score."""

    complete: bool
    known: int


class Header(NamedTuple):
    row: int
    cells: Row
    fields: dict[int, str]
    problems: list[Refusal]
    notes: list[Refusal]

    def at(self, row: int, column: int, cause: Refusal) -> Refusal:
        title = self.cells[column].text if column in self.cells else ""
        code = "exchange.at-cell" if title else "exchange.at-untitled"
        return Refusal(code, row=row, column=column_letters(column), header=title, cause=cause)


def _bare(title: str) -> str:
    """`Bouclier (%) :` and `--shield` are titles too."""
    return fold(re.sub(r"\(\s*(en|in)?\s*%\s*\)|[%*:?.#\"“”«»]", "", title))


@lru_cache(maxsize=1024)
def field_of(title: str) -> str | None:
    return _HEADERS.get(_bare(title))


def header_rank(row: Row) -> Rank:
    fields = {field_of(cell.text) for cell in row.values()} - {None}
    return Rank("name" in fields and bool(fields & _SCORES), len(fields))


def find_header(grids: list[Grid]) -> tuple[Grid, int]:
    """The first complete header of any sheet; failing that the likeliest, whose lack can then be named."""
    best: tuple[int, Grid, int] | None = None
    for grid in grids:
        for number, row in grid.rows.items():
            rank = header_rank(row)
            if rank.complete:
                return grid, number
            if len(row) > 1 and rank.known > (best[0] if best else 0):
                best = rank.known, grid, number
    if best is None:
        raise Refusal("exchange.error.no-header")
    return best[1:]


def read_header(rules: Rules, number: int, cells: Row) -> Header:
    header, score = Header(number, cells, {}, [], []), score_field(rules)
    columns: dict[str, int] = {}
    for column, cell in sorted(cells.items()):
        field = field_of(cell.text)
        if field is None:
            header.notes.append(_unknown(column, cell.text))
        elif field in columns:
            twice = Refusal("exchange.error.column-twice", other=column_letters(columns[field]))
            header.problems.append(header.at(number, column, twice))
        else:
            columns[field] = column
    (other,) = _SCORES - {score}
    if column := columns.pop(other, 0):
        cause = Refusal("exchange.error.other-score", edition=rules.edition)
        (header.notes if score in columns else header.problems).append(header.at(number, column, cause))
    for needed in ("name",) if column else ("name", score):
        if needed not in columns:
            missing = Refusal("exchange.error.column-missing", what=FIELDS[needed])
            header.problems.append(Refusal("exchange.at-row", row=number, cause=missing))
    header.fields.update({column: field for field, column in columns.items()})
    return header


def _unknown(column: int, title: str) -> Refusal:
    close = nearest(_bare(title), _HEADERS, cutoff=0.8)
    code = "exchange.note.column-near" if close else "exchange.note.column"
    guess = FIELDS[_HEADERS[close]] if close else None
    return Refusal(code, column=column_letters(column), header=title, nearest=guess)
