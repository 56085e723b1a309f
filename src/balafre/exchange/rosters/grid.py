"""A spreadsheet's cells, whatever its format. Only those that hold something are kept."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from balafre.base import limits
from balafre.base.names import is_unprintable
from balafre.base.refusal import Refusal

MOST_CELLS = 200_000
LONGEST_CELL = 2 * limits.MEMO_LENGTH

# What keeps a cell's text from being taken at its word. Each has its message in `exchange.cell`.
Flaw = Literal["date", "error", "formula", "overflow", "stray"]

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
# What Windows-1252 makes of an accent that was saved for MS-DOS or Macintosh.
_STRAY = re.compile(
    r"""
    [^\W\d_][\u201aƒ‡\u02c6‰\u02dc¢¤¶¾‹] | [\u201aƒ‡\u02c6‰¶][^\W\d_]  # a sign that touches a letter,
    | [^\W\d_][„“”•™€¡–†›£¿§][a-z] | [A-Z]×[A-Z] | (?<!\w)[€®™][a-z]  # is inside a word, or begins one
    | (?:[^\W\d_]{2}|[ABE-IKP-R])‘(?![A-Z])  # which is no elision
    | [a-z][ŠŽŒŸÏÕØÐ] | [A-Z][ŠŽŒŸÏÕ][a-z]  # a capital inside a word
    | \b[A-Z][a-z]{0,5}—[a-z]{1,5}\b | [a-z]•$  # a dash inside a short name, a bullet that ends one
    | ^(?:[àåë×]|î(?=i))[a-z]  # a capital with an accent
    | [bdgjr][šž][lmnr] | ožt  # a Slavic letter where a vowel should be
    | (?:\b|I)[Ôé][vV][eE]\b | \s\u02c6\s | ®.+¯ | (?<!\w)Ç[\sÊ]  # Ève, à, and guillemets
    """,
    re.VERBOSE,
)


class Cell(NamedTuple):
    """It is merged over `span` rows. `lines` is its text again, if that has several."""

    text: str
    flaw: Flaw | None = None
    span: int = 1
    lines: tuple[str, ...] = ()

    @property
    def whole(self) -> str:
        return "\n".join(self.lines) or self.text


Row = dict[int, Cell]


class CellGrid(NamedTuple):
    """Rows, and their cells, by their number from 1. Hidden ones are among them."""

    name: str
    rows: dict[int, Row]
    hidden_rows: Sequence[range] = ()
    hidden_columns: Sequence[range] = ()


class Budget:
    """Counts the filled cells of a whole file, since a few bytes can repeat one a million times."""

    def __init__(self) -> None:
        self._left = MOST_CELLS

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise Refusal("exchange.error.too-many-cells", most=MOST_CELLS)


def cell_of(text: str, flaw: Flaw | None = None) -> Cell | None:
    """With single spaces, and without the invisible marks that come with text copied from a page."""
    text = text[:LONGEST_CELL]
    if not text.isascii() and any(map(is_unprintable, text)):
        text = text.translate(_INVISIBLE)
    lines = tuple(" ".join(line.split()) for line in text.splitlines()) if "\n" in text else ()
    text = " ".join(text.split())
    return Cell(text, flaw, lines=lines) if text or flaw else None


def has_stray_sign(text: str) -> bool:
    """
    >>> [has_stray_sign(name) for name in ("Ana‹s", "BenoŒt", "Zo‘", "d’Œuvre", "Jean–Luc", "Željko…")]
    [True, True, True, False, False, False]
    """
    return not text.isascii() and bool(_STRAY.search(text))


def number_cell(stored: str | float, *, percent: bool = False) -> Cell:
    """To a spreadsheet's own 15 digits, so that a stored 0.07 is 7 % and not 7.000000000000001."""
    number = float(stored)
    return Cell(f"{number * 100:.15g} %" if percent else f"{number:.15g}")


def column_letters(column: int) -> str:
    letters = ""
    while column:
        column, rank = divmod(column - 1, 26)
        letters = chr(ord("A") + rank) + letters
    return letters
