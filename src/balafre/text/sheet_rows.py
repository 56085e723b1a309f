"""Sheets that are not in play yet, one a row: a roster's preview, or the bestiary."""

from collections.abc import Iterable

from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit, recruit
from balafre.rules.terms import FIELDS
from balafre.text import phrases
from balafre.text.language import Language, capital
from balafre.text.rulebook import TextTable
from balafre.views.status import status_of

_MEMO_SHOWN = 30


def sheets_grid(say: Language, rules: Rules, recruits: Iterable[Recruit]) -> TextTable:
    """A column that nobody fills is left out. A cell has a line for each weapon."""
    headers = [say(f"status.label.{key}") for key in ("name", "sheet", "armour", "attack")]
    headers.insert(1, say("exchange.side.title"))
    headers += [capital(say.value(FIELDS[key])) for key in ("encounter", "memo")]
    rows = [_row(say, rules, sheet) for fields in recruits for sheet in recruit(rules, fields)]
    used = [rank for rank in range(len(headers)) if any(row[rank] for row in rows)]
    return TextTable("", [headers[rank] for rank in used], [[row[rank] for rank in used] for row in rows])


def _row(say: Language, rules: Rules, sheet: Sheet) -> list[str]:
    status, memo = status_of(rules, Character(sheet)), " ".join((sheet.memo or "").split())
    gender = [say.value(sheet.gender, "gender")] if sheet.gender else []
    named = [f"{each.name} ({phrases.weapon_numbers(say, each)})" for each in sheet.weapons]
    return [
        sheet.name,
        say(
            f"exchange.side.{'foe' if sheet.foe else 'ally' if sheet.npc else 'pc'}", feminine=sheet.feminine
        ),
        " · ".join([phrases.identity(say, status), *gender, *phrases.other_scores(say, status)]),
        say.value(rules.armours[sheet.armour]) if sheet.armour else "",
        "\n".join(filter(None, [phrases.weapon(say, status), *named])),
        sheet.encounter or "",
        memo if len(memo) <= _MEMO_SHOWN else f"{memo[:_MEMO_SHOWN]}…",
    ]
