"""The cast's sheets as a roster that French Excel opens with a double click."""

import csv
from io import StringIO

from balafre.campaign.state import State
from balafre.exchange.rosters.cells import as_text
from balafre.exchange.rosters.titles import WEAPON_PARTS
from balafre.rules.character import BARE, Sheet, Weapon
from balafre.rules.fields import SHEET_FIELDS, Field, in_group
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import STE_PER_CON, choices, score_field
from balafre.rules.terms import FIELDS, NONE
from balafre.text.language import Language, capital

_BLANK = Sheet("", 0)
_RARE = [*(field.id for field in in_group("traits", "pieces")), "first_aid"]


def cast_csv(state: State, say: Language) -> bytes:
    """Semicolons and a BOM, but no `sep=` line: with one, Excel ignores the BOM and garbles accents.

    Named weapons come last, in columns of their own. What only some groups use is there only if it is used.
    """
    rules, sheets, text = state.rules, [each.sheet for each in state.cast.values()], StringIO()
    left_out = {"con", "ste", "weapons"} - {score_field(rules)}
    left_out |= {key for key in _RARE if all(getattr(each, key) == getattr(_BLANK, key) for each in sheets)}
    fields = [field for key, field in SHEET_FIELDS.items() if key not in left_out]
    own = _unusual_parts([sheet.own_weapon for sheet in sheets])
    named = [weapon for sheet in sheets for weapon in sheet.named_weapons]
    parts = [part for part in WEAPON_PARTS if part != "effect" or part in _unusual_parts(named)]
    slots = range(1, 1 + max((len(sheet.named_weapons) for sheet in sheets), default=0))
    header = [say.value(FIELDS[key]) for key in (*(field.id for field in fields), *own)]
    header += [f"{say.value(FIELDS[part])} {slot}" for slot in slots for part in parts]
    writer = csv.writer(text, delimiter=";")
    writer.writerow(map(capital, header))
    # Left empty below an encounter, a cell might mean the same again.
    empty = {"encounter": "—"} if any(sheet.encounter for sheet in sheets) else {}
    for sheet in sheets:
        cells = {field.id: _cell(say, rules, sheet, field) for field in fields}
        row = [empty.get(key) if cell is None else cell for key, cell in cells.items()]
        row += _weapon_cells(say, rules, sheet.own_weapon, own, _unusual_parts([sheet.own_weapon]))
        for weapon in sheet.named_weapons:
            row += _weapon_cells(say, rules, weapon, parts, parts)
        writer.writerow(row + [None] * (len(header) - len(row)))
    return text.getvalue().encode("utf-8-sig")


def _unusual_parts(weapons: list[Weapon]) -> list[str]:
    plain = Weapon("")
    return [
        key for key in ("hands", "effect") if any(getattr(w, key) != getattr(plain, key) for w in weapons)
    ]


def _cell(say: Language, rules: Rules, sheet: Sheet, field: Field) -> str | int | None:
    if field.kind == "factors":
        return ", ".join(f"{say.value(kind, 'type')} ×{say.number(by)}" for kind, by in sheet.takes)
    value: str | int | None = getattr(sheet, field.attribute)
    if field.kind == "switch":
        return say("exchange.yes" if value else "exchange.no")
    if not isinstance(value, str):
        return value
    if field.kind != "choice":
        return as_text(value, field.id)
    return say.value(NONE) if value == BARE else as_text(say.value(choices(rules, field.id)[value]), field.id)


def _weapon_cells(
    say: Language, rules: Rules, weapon: Weapon, columns: list[str], filled: list[str]
) -> list[str | int | None]:
    cells: dict[str, str | int | None] = {
        "weapon": as_text(weapon.name, "weapon"),
        "skill": weapon.skill,
        "damage": weapon.damage and as_text(weapon.damage),
        "type": weapon.type and say.value(weapon.type, "type"),
        "hands": say.value(weapon.hands, "hands"),
        "effect": weapon.effect and as_text(say.value(rules.effects[weapon.effect])),
    }
    return [cells[key] if key in filled else None for key in columns]


def model_csv(rules: Rules, say: Language) -> bytes:
    """A small roster to start one's own from, with the columns that most need."""
    scores = {"score": FIELDS[score_field(rules)], "high": 12, "low": 8}
    if rules.edition == "wounds":
        scores |= {"high": 12 * STE_PER_CON, "low": 8 * STE_PER_CON}
    return f"{say('exchange.model.rows', **scores)}\n".replace("\n", "\r\n").encode("utf-8-sig")
