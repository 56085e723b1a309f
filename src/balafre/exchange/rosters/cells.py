"""A field's value as a roster's cell holds it, read and written."""

import re
from contextlib import suppress

from balafre.base.names import fold
from balafre.base.numbers import parse_number, parse_whole
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.grid import Cell, number_cell
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import PERCENTAGES, SWITCHES, WORDS, check_field

# Percentages too where checks are rolled on a d100.
_SCORES = ("ste", "resistance", "perception", "spl")

_YES = {"oui", "o", "vrai", "yes", "y", "true", "t", "x", "1", "✓", "✔", "☑"}
_NO = {"non", "n", "faux", "no", "false", "f", "0", "☐"}
_NOTHING = {"", "−", "/", "n/a", "na", "null", "aucun", "aucune", "sans", "neant", "none"}

# A spreadsheet runs a cell that starts so, unless an apostrophe comes first.
_RUNS = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"
# What a spreadsheet itself writes, which would otherwise pass for a name.
_TOTAL = r"(?i:total|totaux|totals|total général|grand total|somme|sum|moyenne|average) ?:?$"
_ERROR = r"(?:#(?:N/A|[A-Z/0]{3,8}[!?])|Err ?: ?[0-9]{3})$"
_GUARDED = f"'*(?:{_RUNS}|{_TOTAL}|{_ERROR})"
# UTF-8 that was read as Windows-1252 and saved again, or a letter that was lost on the way.
_GARBLED = "Ã[\u00a1-\u00bf\u0152-\u0192\u02c6\u2018-\u20ac]|Å[“’]|â€|\ufffd"


def as_text(text: str) -> str:
    """What to write so that a spreadsheet shows the text, and `read_cell` gives it back."""
    return f"'{text}" if re.match(_GUARDED, text) else text


def read_cell(rules: Rules, field: str, cell: Cell) -> object:
    """The value for `Recruit`; `None` if the cell says nothing."""
    if cell.flaw:
        raise Refusal(f"exchange.cell.{cell.flaw}", typed=cell.text)
    if re.match(_ERROR, cell.text):
        raise Refusal("exchange.cell.error", typed=cell.text)
    if field == "name" and re.match(_TOTAL, cell.text):
        raise Refusal("exchange.cell.total", typed=cell.text)
    text = cell.text[1:] if re.match(f"'{_GUARDED}", cell.text) else cell.text
    if re.search(_GARBLED, text):
        raise Refusal("exchange.cell.garbled", typed=text)
    if field != "name" and fold(text) in _NOTHING:
        return None
    if field in SWITCHES:
        return _switch(text)
    if field == "damage":
        with suppress(Refusal):
            text = str(parse_whole(text))
    return check_field(rules, field, text if field in WORDS else _whole(rules, field, text))


def _switch(text: str) -> bool:
    word = re.sub(r"^([01])[.,]0+$", r"\1", fold(text))
    if word not in _YES | _NO:
        raise Refusal("exchange.cell.yes-no", typed=text)
    return word in _YES


def _whole(rules: Rules, field: str, text: str) -> int:
    text = text.removeprefix("'")
    if re.fullmatch(r"-?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{1,2}", text):
        text = number_cell(text.replace(",", ".")).text
    if field not in PERCENTAGES and not (field in _SCORES and rules.health.check_die == 100):
        return parse_whole(text)
    if not text.endswith("%") and 0 < abs(parse_number(text)) < 1:
        raise Refusal("exchange.cell.fraction", typed=text, percent=100 * parse_number(text))
    return parse_whole(text.removesuffix("%").rstrip() or text)
