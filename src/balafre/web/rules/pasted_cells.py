"""Pasted text as columns of cells: from a spreadsheet, a web page, Markdown or the lines of a book."""

import csv
import re
from io import StringIO
from itertools import accumulate, takewhile, zip_longest
from typing import NamedTuple

from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.web.rules.draft import MOST_ROWS
from balafre.web.rules.pasted_ranges import RANGE, span_in

MULTIPLE = re.compile(r"(?i)^\s*(?:CON|ST[ÉE])?\s*[×x*]?|[×x*]?\s*(?:CON|ST[ÉE])?\s*$")
_NUMBER = re.compile(r"(?i)(?!1d100)(?:CON|ST[ÉE])?\s*[-+×x*]?\s*\d.*")
_IN_PROSE = re.compile(rf"(?<![^\s(,])({RANGE.pattern}|[-+×x]?\d[\dd+/%]*(?:[.,]\d+)?)(?![^\s):,])")
# As the game's own table gives a deflection and a CA.
_PAIR = re.compile(r"(-?\d+)\s*%?\s*/\s*(-?\d+)")
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012–—−", "-"))
_SUMS = ("total", "totaux", "somme", "sum")
_MOST_COLUMNS = 50
_MOST_HEADERS = 3
_MOST_CHARACTERS = 100_000


class Column(NamedTuple):
    """`title` is the lowest of its header's lines; `group`, what stands above that or spans it."""

    title: str
    group: str
    cells: list[str]

    @property
    def is_words(self) -> bool:
        filled = list(filter(None, self.cells))
        return 2 * sum(map(_is_figure, filled)) < len(filled)


def _is_figure(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or span_in(cell))


def columns_of(text: str) -> list[Column]:
    """Without titles, sums, empty lines and empty margins."""
    if len(text) > _MOST_CHARACTERS:
        raise Refusal("too-many-rows", most=MOST_ROWS)
    rows = [[_tidy(cell) for cell in row] for row in _split(text.translate(_DASHES))]
    rows = [row for row in rows if sum(map(bool, row)) > 1 and fold(next(filter(None, row))) not in _SUMS]
    if len(rows) > MOST_ROWS + _MOST_HEADERS:
        raise Refusal("too-many-rows", most=MOST_ROWS)
    filled = {rank for row in rows for rank, cell in enumerate(row) if cell} or {0}
    if max(filled) - min(filled) >= _MOST_COLUMNS:
        raise Refusal("web.rules.paste.too-wide")
    rows = [row[min(filled) : max(filled) + 1] for row in rows]
    lines = [list(each) for each in zip_longest(*rows, fillvalue="")]
    if _most_ranges(rows) > max(_most_ranges(lines), 2):
        rows, lines = lines, [list(each) for each in zip(*lines, strict=True)]
    depth = len(list(takewhile(lambda row: not any(map(_is_figure, row)), rows)))
    if depth == len(rows):
        raise Refusal("web.rules.paste.nothing")
    above = [line[depth - 2] if depth > 1 else "" for line in lines]
    groups = list(accumulate(above, _own_or_spanning))
    return [
        Column((line[depth - 1] or line[max(depth - 2, 0)]) if depth else "", group, line[depth:])
        for line, group in zip(lines, groups, strict=True)
    ]


def _own_or_spanning(before: str, own: str) -> str:
    """Merged cells give their text to the first of them."""
    return own or before


def _split(text: str) -> list[list[str]]:
    """A comma between two digits may be a decimal one, so commas part cells only if one follows a word."""
    delimiter = next((each for each in "\t;|" if each in text), "")
    if not (delimiter or re.search(r'[^\W\d]"?,\s*"?-?\d|\d,"?[^\W\d]', text)):
        return [_prose(line) for line in text.splitlines()]
    try:
        return list(csv.reader(StringIO(text, newline=""), delimiter=delimiter or ","))
    except csv.Error:
        return []


def _prose(line: str) -> list[str]:
    """Each number and each range is a cell, and so are the words between them."""
    cells, start = [], 0
    for found in _IN_PROSE.finditer(line):
        cells += [line[start : found.start()].strip(" :,.()-"), found[1]]
        start = found.end()
    return list(filter(None, [*cells, line[start:].strip(" :,.()-*")]))


def _tidy(cell: str) -> str:
    """Stars are Markdown's, or call a footnote. Dashes alone say that there is nothing."""
    return " ".join(cell.split()).strip("* ") if cell.strip("-: ") else ""


def _most_ranges(lines: list[list[str]]) -> int:
    return max((sum(bool(span_in(cell)) for cell in line) for line in lines), default=0)


def with_pairs_apart(columns: list[Column]) -> list[Column]:
    """A column of `22%/1` becomes one of deflections and one of CA."""
    found = []
    for column in columns:
        if any(pairs := [_PAIR.fullmatch(cell) for cell in column.cells]):
            title = re.sub(r"(?i)\b(CA|CED)\b", "", f"{column.group} {column.title}")
            for rank, part in enumerate(("deflection", "ca"), 1):
                cells = [pair[rank] if pair else cell for pair, cell in zip(pairs, column.cells, strict=True)]
                found.append(Column(column.title and f"{title} {part}", "", cells))
        else:
            found.append(column)
    return found
