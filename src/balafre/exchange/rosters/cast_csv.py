"""The cast's sheets as a roster that French Excel opens with a double click."""

import csv
from io import StringIO

from balafre.campaign.state import State
from balafre.exchange.rosters.cells import as_text
from balafre.rules.character import Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import SWITCHES, score_field
from balafre.rules.terms import DAMAGE_TYPES, FIELDS
from balafre.text.language import Language, capital


def cast_csv(state: State, say: Language) -> bytes:
    """Semicolons and a BOM, but no `sep=` line: with one, Excel ignores the BOM and garbles accents."""
    rules, fields, text = state.rules, Sheet.__struct_fields__, StringIO()
    writer = csv.writer(text, delimiter=";")
    writer.writerow(
        capital(say.value(FIELDS[score_field(rules) if key == "score" else key])) for key in fields
    )
    writer.writerows([_cell(say, rules, each.sheet, key) for key in fields] for each in state.cast.values())
    return text.getvalue().encode("utf-8-sig")


def _cell(say: Language, rules: Rules, sheet: Sheet, field: str) -> str | int | None:
    value: str | int | None = getattr(sheet, field)
    if field in SWITCHES:
        return say("exchange.yes" if value else "exchange.no")
    if not isinstance(value, str):
        return value
    match field:
        case "armour":
            value = say.value(rules.armours[value])
        case "body":
            value = say.value(rules.bodies[value])
        case "type":
            value = say.value(DAMAGE_TYPES[value])
    return as_text(value)
