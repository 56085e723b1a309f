"""The cast's sheets as a roster that French Excel opens with a double click."""

import csv
from io import StringIO

from balafre.campaign.state import State
from balafre.exchange.rosters.cells import as_text
from balafre.exchange.rosters.titles import WEAPON_PARTS
from balafre.rules.character import Sheet, Weapon
from balafre.rules.fields import SHEET_FIELDS, Field
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import STE_PER_CON, choices, score_field
from balafre.rules.terms import FIELDS
from balafre.text.language import Language, capital


def cast_csv(state: State, say: Language) -> bytes:
    """Semicolons and a BOM, but no `sep=` line: with one, Excel ignores the BOM and garbles accents.

    Named weapons come last, in five columns each.
    """
    rules, sheets, text = state.rules, [each.sheet for each in state.cast.values()], StringIO()
    left_out = {"con", "ste", "weapons"} - {score_field(rules)}
    fields = [field for key, field in SHEET_FIELDS.items() if key not in left_out]
    slots = range(1, 1 + max((len(sheet.weapons) for sheet in sheets), default=0))
    header = [say.value(field.name) for field in fields]
    header += [f"{say.value(FIELDS[part])} {slot}" for slot in slots for part in WEAPON_PARTS]
    writer = csv.writer(text, delimiter=";")
    writer.writerow(map(capital, header))
    # Left empty below an encounter, a cell might mean the same again.
    empty = {"encounter": "—"} if any(sheet.encounter for sheet in sheets) else {}
    for sheet in sheets:
        row = [
            empty.get(field.id) if (cell := _cell(say, rules, sheet, field)) is None else cell
            for field in fields
        ]
        row += [cell for weapon in sheet.weapons for cell in _weapon_cells(say, weapon)]
        writer.writerow(row + [None] * (len(header) - len(row)))
    return text.getvalue().encode("utf-8-sig")


def _cell(say: Language, rules: Rules, sheet: Sheet, field: Field) -> str | int | None:
    value: str | int | None = getattr(sheet, field.attribute)
    if field.kind == "switch":
        return say("exchange.yes" if value else "exchange.no")
    if not isinstance(value, str):
        return value
    return as_text(say.value(choices(rules, field.id)[value]) if field.kind == "choice" else value, field.id)


def _weapon_cells(say: Language, weapon: Weapon) -> list[str | int | None]:
    damage, kind = (
        weapon.damage and as_text(weapon.damage),
        weapon.type and say.value(weapon.type, "type"),
    )
    return [as_text(weapon.name, "weapon"), weapon.skill, damage, kind, say.value(weapon.hands, "hands")]


def model_csv(rules: Rules, say: Language) -> bytes:
    """A small roster to start one's own from, with the columns that most need."""
    scores = {"score": FIELDS[score_field(rules)], "high": 12, "low": 8}
    if rules.edition == "wounds":
        scores |= {"high": 12 * STE_PER_CON, "low": 8 * STE_PER_CON}
    return f"{say('exchange.model.rows', **scores)}\n".replace("\n", "\r\n").encode("utf-8-sig")
