"""Reading cells pasted from a spreadsheet: which are the rows, and which column is which."""

import csv
import re
from io import StringIO
from itertools import pairwise

from balafre.base.names import words
from balafre.base.refusal import Refusal
from balafre.text.language import CODES, Language
from balafre.web.rules.draft import MOST_ROWS, NEW, RulesDraft
from balafre.web.rules.fields import Fields
from balafre.web.rules.shape import Key, shape_at

NAME: Key = ("name",)
_D100: Key = ("d100",)
RANGE = re.compile(r"\s*(\d+)\s*(?:[-–—]|à|a|to|\.\.)\s*(\d+)\s*")
_NUMBER = re.compile(r"[-−+×x]?\s*\d.*")
MULTIPLE = re.compile(r"(?i)^\s*(?:CON|ST[ÉE])?\s*[×x*]?|[×x*]?\s*(?:CON|ST[ÉE])?\s*$")
_MOST_COLUMNS = 50
Line = dict[Key, str]


def _cells(text: str) -> list[list[str]]:
    """Without titles and empty lines, which have fewer than two cells, nor empty margins."""
    delimiter = next((each for each in "\t;|" if each in text), ",")
    try:
        rows = [
            [" ".join(cell.split()) for cell in row]
            for row in csv.reader(StringIO(text), delimiter=delimiter)
        ]
    except csv.Error:
        rows = []
    rows = [row for row in rows if sum(bool(cell.strip("-: ")) for cell in row) > 1]
    if not rows:
        raise Refusal("web.rules.paste.nothing")
    if len(rows) > MOST_ROWS + 1:
        raise Refusal("too-many-rows", most=MOST_ROWS)
    filled = {rank for row in rows for rank, cell in enumerate(row) if cell}
    if len(ranks := range(min(filled), max(filled) + 1)) > _MOST_COLUMNS:
        raise Refusal("web.rules.paste.too-wide")
    return [[row[rank] if rank < len(row) else "" for rank in ranks] for row in rows]


def lines_of(draft: RulesDraft, table: Key, text: str) -> list[Line]:
    """Each cell under its column. Without a header, columns come in the page's order."""
    rows, sample, header = _cells(text), (*table, NEW), None
    if not any(_NUMBER.fullmatch(cell) for cell in rows[0]):
        header, *rows = rows
    if not rows:
        raise Refusal("web.rules.paste.nothing")
    if table[-1] == "locations" and not any(RANGE.fullmatch(cell) for row in rows for cell in row):
        header, rows = _with_whole_ranges(header, rows)
    columns = _by_header(draft, sample, header) if header else _in_order(draft, sample, rows)
    if NAME not in columns:
        raise Refusal("web.rules.paste.no-names")
    return [{column: cell for column, cell in zip(columns, row, strict=True) if column} for row in rows]


def _with_whole_ranges(
    header: list[str] | None, rows: list[list[str]]
) -> tuple[list[str] | None, list[list[str]]]:
    """Two columns, one with each range's first face and the next with its last, become one."""
    for rank in range(len(rows[0]) - 1):
        ends = [(row[rank], "100" if row[rank + 1] == "00" else row[rank + 1]) for row in rows]
        if all(each.isascii() and each.isdigit() and len(each) < 4 for pair in ends for each in pair):
            spans = sorted((int(low), int(high)) for low, high in ends)
            if all(low <= high for low, high in spans) and all(
                a[0] < b[0] and a[1] < b[1] for a, b in pairwise(spans)
            ):
                joined = [[*row[:rank], "–".join(row[rank : rank + 2]), *row[rank + 2 :]] for row in rows]
                return header and [*header[:rank], "d100", *header[rank + 2 :]], joined
    return header, rows


def _by_header(draft: RulesDraft, sample: Key, header: list[str]) -> list[Key | None]:
    """A title has all the words of a column's, in either language. One that names none is refused."""
    labels = _labels(draft, sample)
    columns: list[Key | None] = []
    for title in header:
        typed = set(words(re.sub(r"[^\w]", " ", title)))
        found = [(len(label), column) for column, label in labels if label <= typed and column not in columns]
        if title and not found:
            raise Refusal("web.rules.paste.column", typed=title)
        columns.append(max(found)[1] if found else None)
    return columns


def _labels(draft: RulesDraft, sample: Key) -> list[tuple[Key, set[str]]]:
    """Each column with the words of each of its titles."""
    found = []
    for say in map(Language, CODES):
        fields = Fields(draft, {}, say=say)
        found += [(NAME, {each}) for each in words(say("web.rules.paste.names"))]
        found += [
            (_D100, {each}) for each in words(say("web.rules.paste.rolls")) if sample[-2] == "locations"
        ]
        for column in shape_at(sample).values():
            group = words(fields.label((*sample, *column[:-1]))) if column[1:] else []
            for title in (fields.heading((*sample, *column)), fields.label((*sample, *column)), column[-1]):
                own = words(re.sub(r"\(.*|[^\w]", " ", title))
                found += [(column, {*group, *own})] if own and column[0] not in CODES else []
    return [(("zone",) if column == ("limb",) else column, label) for column, label in found]


def _in_order(draft: RulesDraft, sample: Key, rows: list[list[str]]) -> list[Key | None]:
    """But for the names, which are the first column of words, and for the ranges of a d100."""
    ranks, rest = range(len(rows[0])), Fields(draft, {}).columns(sample)
    found: dict[int, Key] = {}
    for column, pattern, wanted in ((_D100, RANGE, True), (NAME, _NUMBER, False)):
        likely = (
            n
            for n in ranks
            if n not in found
            and 2 * sum(bool(pattern.fullmatch(row[n])) == wanted for row in rows) > len(rows)
        )
        if (column == NAME or column in rest) and (rank := next(likely, None)) is not None:
            found[rank] = column
    rest = [each for each in rest if each not in found.values()]
    for rank in (each for each in ranks if each not in found):
        cells = [cell for row in rows if (cell := MULTIPLE.sub("", row[rank]).strip("-–—"))]
        # An empty column only spaces locations out, but in other tables it is one of zeros.
        if not cells and sample[-2] == "locations":
            continue
        is_words = bool(cells) and not any(map(_NUMBER.fullmatch, cells))
        suited = [each for each in rest if (shape_at((*sample, *each)).kind == "choice") == is_words]
        if not suited:
            raise Refusal("web.rules.paste.too-wide")
        rest.remove(found.setdefault(rank, suited[0]))
    return [found.get(rank) for rank in ranks]
