"""An answer as a CSV file that a spreadsheet in the reader's language opens with a double click."""

import csv
from collections.abc import Callable
from io import StringIO

from balafre.lab.results import Answer
from balafre.lab.serialising import rows
from balafre.text.language import Language


def answer_csv(say: Language, answer: Answer, as_text: Callable[[str], str]) -> bytes:
    """`as_text` keeps a spreadsheet from taking a name for a formula."""
    point, text = say("lab.point"), StringIO()
    csv.writer(text, delimiter=";" if point == "," else ",").writerows(
        [as_text(cell) if isinstance(cell, str) else repr(cell).replace(".", point) for cell in row]
        for row in rows(answer)
    )
    return text.getvalue().encode("utf-8-sig")
