"""The tables of a printed health sheet."""

from balafre.rules import bleeding, thresholds
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Grade, Rules
from balafre.rules.ruleset.validation import span
from balafre.rules.wounds import least_damage
from balafre.text.language import Language, capital
from balafre.text.rulebook import TextTable, penalty_words

_MOST_COUNTS = 3


def locations_grid(say: Language, rules: Rules, character: Character) -> TextTable:
    """One row for each location, in the body's order."""
    pools = rules.edition == "pools"
    rows = [
        [
            capital(say.value(place)),
            span(*place.d100),
            *(_pool_cells if pools else _wound_cells)(say, rules, character, key),
        ]
        for key, place in rules.bodies[character.sheet.body].locations.items()
    ]
    if pools:
        headers = [say(f"paper.column.{key}") for key in ("factor", "quarter-1", "quarter-2", "quarter-3")]
        headers += [say("rule.page.per-quarter"), say("paper.column.bleeding")]
        # These two columns mean nothing to a creature that feels no pain, or has no blood.
        for at, moot in ((-2, character.sheet.painless), (-1, character.sheet.bloodless)):
            for row in (headers, *rows) if moot else ():
                del row[at]
    else:
        headers = [say("paper.column.grade", grade=grade) for grade in ("light", "serious", "critical")]
    return TextTable(say("paper.locations"), [say("status.label.location"), "d100", *headers], rows)


def _pool_cells(say: Language, rules: Rules, character: Character, location: str) -> list[str]:
    zone = rules.bodies[character.sheet.body].locations[location].zone
    step = thresholds.loss_per_bleeding_point(rules, character, location)
    return [
        f"× {say.number(rules.zones[zone].factor)}",
        *map(say.number, thresholds.quarter_marks(rules, character, location)),
        penalty_words(say, rules.pools.penalty_per_quarter[zone]),
        say("paper.bleeds", step=step, cost=bleeding.draft(rules, zone)[1]) if step else "—",
    ]


def _wound_cells(say: Language, rules: Rules, character: Character, location: str) -> list[str]:
    zone = rules.bodies[character.sheet.body].locations[location].zone
    serious, critical = least_damage(rules, character.sheet.score, zone)
    ranges = [(1, serious - 1), (serious, critical - 1)]
    return [*(span(low, high) if low <= high else "—" for low, high in ranges), f"≥ {critical}"]


def wound_bleeding_grid(say: Language, rules: Rules, character: Character) -> TextTable:
    lights = range(1, min(rules.wounds.light_per_serious, _MOST_COUNTS + 1))
    cases: list[tuple[Grade, int]] = [("light", count) for count in lights]
    cases += [("serious", 1), ("critical", 1)]
    examples = {place.zone: key for key, place in rules.bodies[character.sheet.body].locations.items()}
    rows = [
        [
            capital(say.value(zone, "zone")),
            *(say.number(thresholds.bleeding_from(rules, character.sheet, key, *case)) for case in cases),
        ]
        for zone, key in examples.items()
    ]
    headers = [say(f"status.wounds.{grade}", count=count) for grade, count in cases]
    return TextTable(say("paper.wound-bleeding"), [say("rule.page.zone"), *headers], rows)
