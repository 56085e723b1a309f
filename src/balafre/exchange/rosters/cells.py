"""A field's value as a roster's cell holds it, read and written."""

import re
from contextlib import suppress

from balafre.base.names import fold, pick, words
from balafre.base.numbers import parse_number, parse_whole
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.grid import Cell, has_stray_sign, number_cell
from balafre.exchange.rosters.titles import NAMES
from balafre.exchange.rosters.totals import speaks_of_sums
from balafre.exchange.rosters.traits import read_immunities, read_traits
from balafre.exchange.rosters.weapons import is_written_out, plain_signs
from balafre.rules.character import BARE, PIECES
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import check_field, choices, label
from balafre.rules.terms import HANDS

_YES = {"oui", "o", "vrai", "yes", "y", "true", "t", "x", "1", "✓", "✔", "☑"}
_NO = {"non", "n", "faux", "no", "false", "f", "0", "☐"}
_NOTHING = {"", "−", "/", "n/a", "na", "null", "aucun", "aucune", "sans", "neant", "none"}
_LABELS = {"weapon", *(key for key, field in SHEET_FIELDS.items() if field.kind == "text")}
_NO_GENDER = {"autre", "neutre", "nonbinaire", "nb", "iel", "other", "neutral", "nonbinary", "they", "?"}
_LINKS = {
    "armure", "armour", "armor", "un", "une", "de", "d", "en", "a", "et", "avec", "sur", "and", "with",
    "over", "of", "chain", "casque", "heaume", "helmet", "helm", "brassard", "bracer", "jambiere", "greave",
    "tete", "head", "bra", "arm", "jambe", "leg",
}  # fmt: skip
_NO_ARMOUR = {
    "pa",
    "san",
    "aucune",
    "rien",
    "nu",
    "nue",
    "non",
    "bare",
    "no",
    "nothing",
    "unarmoured",
    "unarmored",
}

# A spreadsheet runs a cell that starts so, unless an apostrophe comes first.
_RUNS = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"
# What a spreadsheet itself writes, which would otherwise pass for a name.
_ERROR = r"(?:#(?:N/A|[A-Z/0]{3,8}[!?])|Err ?: ?[0-9]{3})$"
# UTF-8 that was read as Windows-1252 and saved again, or a letter that was lost on the way.
_GARBLED = "Ã[\u00a1-\u00bf\u0152-\u0192\u02c6\u2018-\u20ac]|Å[“’]|â€|\ufffd"


def _needs_guard(field: str, text: str) -> bool:
    text = text.lstrip("'")
    misread = speaks_of_sums(text) if field == "name" else fold(text) in _NOTHING
    misread = misread or (field == "weapon" and is_written_out(Cell(text)))
    return misread or has_stray_sign(text) or bool(re.match(f"{_RUNS}|{_ERROR}", text))


def as_text(text: str, field: str = "name") -> str:
    """What to write so that a spreadsheet shows the text, and `read_cell` gives it back."""
    return f"'{text}" if _needs_guard(field, text) else text


def says_nothing(cell: Cell) -> bool:
    return not cell.flaw and fold(cell.text) in _NOTHING


def read_text(field: str, cell: Cell) -> str | None:
    """Once it is known to be sound, and without the apostrophe that guards it; `None` if it says nothing."""
    if re.search(_GARBLED, cell.text):
        raise Refusal("exchange.cell.garbled", typed=cell.text)
    if cell.flaw:
        raise Refusal(f"exchange.cell.{cell.flaw}", typed=cell.text)
    if re.match(_ERROR, cell.text):
        raise Refusal("exchange.cell.error", typed=cell.text)
    literal = field == "name" or (field in _LABELS and cell.text.startswith("'"))
    if not literal and says_nothing(cell):
        return None
    return cell.text[1:] if cell.text.startswith("'") and _needs_guard(field, cell.text) else cell.text


def read_cell(rules: Rules, field: str, cell: Cell) -> object:
    """The value for `Recruit` or `Weapon`, or for traits several fields; `None` if the cell says nothing."""
    if (text := read_text(field, cell)) is None:
        said_none = fold(cell.text) in ("aucun", "aucune", "sans", "none")
        return "none" if said_none and field in ("hands", *PIECES) else None
    match field:
        case "weapon":
            return label(text, NAMES[field])
        case "memo" if cell.lines:
            return check_field(rules, field, cell.whole[len(cell.text) - len(text) :])
        case "hands":
            return pick(text, HANDS, NAMES[field])
        case "effect":
            return pick(text, rules.effects, NAMES[field])
        case "takes" | "traits":
            return read_traits(rules, cell.whole)
        case "immunities":
            return read_immunities(cell.whole)
        case "helmet" | "bracers" | "greaves" if fold(text) in _YES:
            raise Refusal("exchange.cell.which-armour", typed=text)
        case "armour" | "helmet" | "bracers" | "greaves":
            return _armour(rules, field, text)
        case "gender" if fold(text) in _NO_GENDER:
            return None
        case "gender":
            text = {"♀": "feminine", "♂": "masculine"}.get(text[0], text)
        case "damage":
            text = plain_signs(text)
            with suppress(Refusal):
                text = str(parse_whole(text))
    kind = SHEET_FIELDS[field].kind if field in SHEET_FIELDS else "whole"
    if kind == "switch":
        return read_switch(text)
    return check_field(rules, field, _whole(rules, field, text) if kind == "whole" else text)


def _armour(rules: Rules, field: str, text: str) -> object:
    """Also as a GM would say it: “Gambison + cotte de maille”, “Casque de cuir”, “Tête nue”."""
    try:
        return check_field(rules, field, text)
    except Refusal:
        said = _stems(text)
        if said and said <= _NO_ARMOUR:
            return BARE if field in PIECES else None
        found = [
            key
            for key, named in choices(rules, field).items()
            if said in map(_stems, (key, named.fr, named.en, *named.aliases))
        ]
        if not said or len(found) != 1:
            raise
        return found[0]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(re.sub("[+&,/()]", " ", text))} - _LINKS


def is_switch(cell: Cell) -> bool:
    return fold(cell.text) in _YES | _NO


def is_unticked(cell: Cell) -> bool:
    """A column of tick boxes often goes on below the last character."""
    return cell.text.lower() in ("faux", "false", "non", "no", "☐")


def read_switch(text: str) -> bool:
    word = re.sub(r"^([01])[.,]0+$", r"\1", fold(text))
    if word not in _YES | _NO:
        raise Refusal("exchange.cell.yes-no", typed=text)
    return word in _YES


def _whole(rules: Rules, field: str, text: str) -> int:
    text = text.removeprefix("'")
    if re.fullmatch(r"-?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{1,2}", text):
        text = number_cell(text.replace(",", ".")).text
    described = SHEET_FIELDS.get(field)
    # A score is a percentage too where checks are rolled on a d100.
    if not described or not (described.percent or (described.on_check_die and rules.health.check_die == 100)):
        return parse_whole(text)
    if not text.endswith("%") and 0 < abs(parse_number(text)) < 1:
        raise Refusal("exchange.cell.fraction", typed=text, percent=100 * parse_number(text))
    return parse_whole(text.removesuffix("%").rstrip() or text)
