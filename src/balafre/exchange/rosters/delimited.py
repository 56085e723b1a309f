"""CSV files and pasted cells."""

import csv
import re
from collections.abc import Iterator
from io import StringIO

from balafre.base.refusal import Refusal
from balafre.exchange.rosters.grid import Budget, CellGrid, Row, cell_of
from balafre.exchange.rosters.tables import header_rank, is_header

_DELIMITERS = "\t;,|"
_SNIFFED_LINES = 200
_LONGEST_HEADER = 20_000
# The line under a Markdown table's header; then a row's first bar, and bold type.
_MARKDOWN_RULE = re.compile(r"^ *+\|?+ *+:?-++:? *+(?:\| *+:?-++:? *+)++\|? *+$", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_MARKDOWN_MARKS = re.compile(r"^ *+\||\*\*", re.MULTILINE)


def read_delimited(text: str) -> CellGrid:
    """The delimiter is the one that makes a header of some line or column.

    Counting them would trip on `9,0`.
    """
    text = _CODE_FENCE.sub("", text)
    declared = re.match(r'"?sep=(.)"?[\t;, ]*\n', text, re.IGNORECASE)
    if _MARKDOWN_RULE.search(text):
        text, delimiter = _MARKDOWN_MARKS.sub("", _MARKDOWN_RULE.sub("", text)), "|"
    elif declared and declared[1] in _DELIMITERS:
        text, delimiter = text[declared.end() - 1 :], declared[1]
    else:
        lines = [line[:_LONGEST_HEADER] for line in _first_lines(text)]
        delimiter = max(_DELIMITERS, key=lambda each: _rank(lines, each))
    rows, budget, width = dict[int, Row](), Budget(), 0
    for number, fields in _records(text, delimiter):
        # A row longer than the header was cut in the wrong places, perhaps at a decimal comma.
        row = _row(fields, width or len(fields), budget)
        if is_header(row) if width else header_rank(row.values()).complete:
            row, width = {n: cell._replace(flaw=None) for n, cell in row.items()}, max(width, len(fields))
        if row:
            rows[number] = row
    return CellGrid("", rows)


def _first_lines(text: str) -> list[str]:
    return text.lstrip().split("\n", _SNIFFED_LINES)[:_SNIFFED_LINES]


def _rank(lines: list[str], delimiter: str) -> tuple[bool, bool, int, int]:
    records = (next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines)
    rows = [list(_row(fields, len(fields), Budget()).values()) for fields in records]
    across = max(map(header_rank, rows))
    down = header_rank(row[0] for row in rows if len(row) > 1)
    return across.complete, down.complete, max(across.known, down.known), len(rows[0])


def _row(fields: list[str], width: int, budget: Budget) -> Row:
    row = Row()
    for column, field in enumerate(fields, 1):
        if field and (cell := cell_of(field)):
            budget.spend(1)
            row[column] = cell if column <= width else cell._replace(flaw="overflow")
    return row


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Strictly, since a quote left open would swallow the rows below it without a word."""
    # The reader skips spaces before a quoted cell, but not those after it.
    text = re.sub(f'((?<![^{delimiter}\n]) *+"(?:[^"]++|"")*+") *', r"\1", text)
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, fields in enumerate(reader, 1):
            if any(fields):
                yield number, fields
    except csv.Error:
        if '"' not in text:
            # Then it is a cell longer than any spreadsheet's.
            raise Refusal("exchange.error.not-a-roster") from None
        raise Refusal("exchange.at-row", row=number + 1, cause=Refusal("exchange.error.quote")) from None
