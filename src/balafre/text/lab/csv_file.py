"""An answer as a CSV file that a spreadsheet in the reader's language opens with a double click."""

import csv
import re
from collections.abc import Callable
from io import StringIO

from balafre.lab.results import Answer, Comparison, Grid
from balafre.lab.serialising import rows
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import NONE
from balafre.text.lab.sweeps import varied_value
from balafre.text.language import Language


def _varied(answer: Answer) -> dict[str, str]:
    """What each column of variants varies."""
    if isinstance(answer, Grid):
        return dict(zip(("first", "second"), answer.keys, strict=True))
    return {"variant": answer.key} if isinstance(answer, Comparison) else {}


def answer_csv(say: Language, rules: Rules, answer: Answer, as_text: Callable[[str], str]) -> bytes:
    """`as_text` keeps a spreadsheet from taking a name for a formula. In English, ids stay ids."""
    point, text, varied = say("lab.point"), StringIO(), _varied(answer)

    def written(column: str, cell: str | float) -> str:
        if not isinstance(cell, str):
            return repr(cell).replace(".", point)
        if column in varied and re.fullmatch(r"-?\d+([.,]\d+)?", cell):
            return re.sub("[.,]", point, cell)
        if column == "measure":
            return say(f"lab.csv.{cell}")
        if say.code != "en" and column in varied:
            cell = varied_value(say, rules, varied[column], cell)
        elif say.code != "en" and column == "armour":
            cell = say.value(rules.armours.get(cell, NONE))
        return as_text(cell)

    header, *others = rows(answer)
    writer = csv.writer(text, delimiter=";" if point == "," else ",")
    writer.writerow(say(f"lab.csv.{column}") for column in header)
    writer.writerows(
        [written(str(key), cell) for key, cell in zip(header, row, strict=True)] for row in others
    )
    return text.getvalue().encode("utf-8-sig")
