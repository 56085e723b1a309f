"""Sheets that are not in play yet, one a row: a roster's preview, or the bestiary."""

from collections.abc import Iterable

from msgspec.structs import replace

from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit, recruit
from balafre.rules.terms import FIELDS
from balafre.text import phrases
from balafre.text.language import Language, capital
from balafre.text.rulebook import TextTable
from balafre.views.status import Status, status_of

_MEMO_SHOWN = 30


def sheets_grid(say: Language, rules: Rules, recruits: Iterable[Recruit]) -> TextTable:
    """A column that nobody fills is left out. A cell has a line for each weapon."""
    name, *headers = (say(f"status.label.{key}") for key in ("name", "sheet", "armour", "attack"))
    headers = [name, say("exchange.preview.side"), *headers, say("exchange.preview.traits")]
    headers += [capital(say.value(FIELDS[key])) for key in ("encounter", "memo")]
    rows = [_row(say, rules, sheet) for fields in recruits for sheet in recruit(rules, fields)]
    used = [rank for rank in range(len(headers)) if any(row[rank] for row in rows)]
    return TextTable("", [headers[rank] for rank in used], [[row[rank] for rank in used] for row in rows])


def outline(say: Language, rules: Rules, sheet: Sheet) -> list[str]:
    """A creature in two lines: what it is, and its weapons, if it has any."""
    kind = [_identity(say, status_of(rules, Character(sheet))), *_armour(say, rules, sheet)]
    kind += [say("exchange.preview.ally", feminine=sheet.feminine)] * sheet.ally
    handless = replace(sheet, weapons=tuple(replace(each, hands="either") for each in sheet.weapons))
    return [" · ".join(kind + phrases.sheet_traits(say, sheet)), " · ".join(_weapons(say, rules, handless))]


def _identity(say: Language, status: Status) -> str:
    """Without the side."""
    return phrases.identity(say, replace(status, sheet=replace(status.sheet, npc=False, ally=False)))


def _armour(say: Language, rules: Rules, sheet: Sheet) -> list[str]:
    suit = [say.value(rules.armours[sheet.armour])] if sheet.armour else []
    return [*suit, *phrases.sheet_pieces(say, rules, sheet)]


def _weapons(say: Language, rules: Rules, sheet: Sheet) -> list[str]:
    numbers = {each.name: phrases.weapon_numbers(say, each, rules) for each in sheet.weapons}
    return [f"{name} ({words})" if name else words for name, words in numbers.items()]


def _row(say: Language, rules: Rules, sheet: Sheet) -> list[str]:
    status, memo = status_of(rules, Character(sheet)), " ".join((sheet.memo or "").split())
    side = "foe" if sheet.foe else "ally" if sheet.npc else "pc"
    gender = [say.value(sheet.gender, "gender")] if sheet.gender else []
    return [
        sheet.name,
        say(f"exchange.preview.{side}", feminine=sheet.feminine),
        " · ".join([_identity(say, status), *gender, *phrases.other_scores(say, status)]),
        "\n".join(_armour(say, rules, sheet)),
        "\n".join(_weapons(say, rules, sheet)),
        "\n".join(phrases.sheet_traits(say, sheet)),
        sheet.encounter or "",
        memo if len(memo) <= _MEMO_SHOWN else f"{memo[:_MEMO_SHOWN]}…",
    ]
