"""The odds of a volley, and the ranking of armours, in words and tables."""

from balafre.lab.results import Odds, OneBlow, Ranking
from balafre.lab.volley import DEFENCES, Volley
from balafre.rules import attack
from balafre.rules.blow import NOWHERE
from balafre.rules.character import PIECES
from balafre.rules.ruleset.model import HUMAN
from balafre.rules.terms import FIELDS
from balafre.text import phrases
from balafre.text.lab.chances import chance, decimal, grouped, percent
from balafre.text.lab.reports import Report, context, headers
from balafre.text.language import Language, capital
from balafre.text.rulebook import TextTable

_DAMAGE_ROWS = 24
_CURVE_ROWS = 50


def _volley_words(say: Language, volley: Volley, *, armour: bool) -> tuple[str, str]:
    rules, sheet = volley.rules, volley.target.sheet
    target = [f"{say.value(rules.edition, 'score')} {sheet.score}"]
    target += [say.value(rules.armours[sheet.armour])] if armour and sheet.armour else []
    target += [say.value(rules.bodies[sheet.body])] if sheet.body != HUMAN else []
    target += [say.value(FIELDS["minor"])] if sheet.minor else []
    for slot in (each for each in PIECES if getattr(sheet, each)):
        row = rules.armours.get(getattr(sheet, slot)) or say("lab.label.unarmoured")
        target.append(say("lab.pair", key=FIELDS[slot], value=row))
    for field in DEFENCES:
        if value := getattr(sheet, field):
            target.append(f"{say.value(FIELDS[field])} {say.number(value)}")
    target += phrases.sheet_traits(say, sheet)
    weapon = str(volley.damage) + (f" {say.value(volley.type, 'type')}" if volley.type else "")
    aim = say("lab.report.all-land") if volley.skill is None else say("lab.report.skill", skill=volley.skill)
    facts = [aim, *([say("lab.report.modifier", modifier=volley.modifier)] if volley.modifier else [])]
    if volley.at == NOWHERE:
        facts.append(say("lab.report.nowhere"))
    elif volley.at in volley.places:
        form, cost = "aimed" if volley.aimed else "at", attack.aim_cost(rules, volley.target, volley.blow)
        facts.append(say(f"lab.report.{form}", location=volley.places[volley.at], cost=-cost))
    return say("lab.report.against", weapon=weapon, target=", ".join(target)), context(say, rules, *facts)


def _method(say: Language, every: list[Odds]) -> str:
    for odds in every:
        if odds.trials:
            return say("lab.report.simulated", trials=grouped(say, odds.trials), seed=str(odds.seed))
    return say("lab.report.exact")


def damage_bands(blow: OneBlow, most: int) -> list[tuple[int, int, float]]:
    """(lowest, highest, chance) in at most `most` bands, and one more for no damage at all."""
    hurting = [points for points in blow.damage if points]
    bands = [(0, 0, blow.damage[0])] if 0 in blow.damage else []
    if hurting:
        low, high = min(hurting), max(hurting)
        width = (high - low) // most + 1
        for first in range(low, high + 1, width):
            last = min(first + width - 1, high)
            bands.append((first, last, sum(blow.damage.get(each, 0) for each in range(first, last + 1))))
    return bands


def odds_report(say: Language, volley: Volley, odds: Odds) -> Report:
    blow = odds.blow
    chances = {} if volley.skill is None else {"lands": blow.lands}
    chances |= {str(grade): each for grade, each in blow.wounds.items()}
    chances |= {"check": blow.check, "down": blow.down, "dead": blow.dead}
    chances |= {"limb_lost": blow.limb_lost, "bleeds_out": blow.bleeds_out} if volley.places else {}
    effects = [[say(f"lab.label.{key}"), percent(say, each)] for key, each in chances.items()]
    effects.append([say("lab.label.mean-damage"), decimal(say, blow.mean_damage, 2)])
    damage = [
        [str(low) if low == high else f"{low}–{high}", percent(say, each)]
        for low, high, each in damage_bands(blow, _DAMAGE_ROWS)
    ]
    stride = -(-volley.blows // _CURVE_ROWS)
    curve = [
        [str(blows), chance(say, each)]
        for blows, each in enumerate(odds.down, 1)
        if blows % stride == 0 or blows in (1, volley.blows)
    ]
    headline = say("lab.report.down-after", blows=volley.blows, chance=chance(say, odds.down[-1]))
    even = next((blows for blows, each in enumerate(odds.down[:-1], 1) if each.value >= 0.5), None)
    return Report(
        *_volley_words(say, volley, armour=True),
        f"{say('lab.report.even-after', blows=even)} {headline}" if even else headline,
        [
            TextTable(say("lab.title.one-blow"), headers(say, "effect", "chance"), effects),
            TextTable(say("lab.title.damage"), headers(say, "damage", "chance"), damage),
            TextTable(say("lab.title.curve"), headers(say, "blows", "down"), curve),
        ],
        [_method(say, [odds])],
    )


def armours_report(say: Language, volley: Volley, ranking: Ranking) -> Report:
    def row(name: str, odds: Odds) -> list[str]:
        lands = [] if volley.skill is None else [percent(say, odds.blow.lands)]
        down = [chance(say, odds.down[blows - 1]) for blows in after]
        return [capital(name), *lands, decimal(say, odds.blow.mean_damage, 2), *down]

    after = sorted({1, volley.blows})
    names = {key: say.value(volley.rules.armours[key]) for key in ranking.armours}
    rows = [row(names[key], odds) for key, odds in ranking.armours.items()]
    titles = headers(say, "armour", *(() if volley.skill is None else ("lands",)), "mean-damage")
    titles += [say("lab.label.down-after", blows=blows) for blows in after]
    least = min(odds.down[-1].value for odds in (*ranking.armours.values(), ranking.unarmoured))
    best = [key for key, odds in ranking.armours.items() if odds.down[-1].value - least < 1e-12]
    headline = say("lab.report.no-better", blows=volley.blows)
    if best and ranking.unarmoured.down[-1].value - least >= 1e-12:
        headline = say(
            "lab.report.best",
            armours=[names[key] for key in best],
            blows=volley.blows,
            chance=percent(say, least),
            bare=percent(say, ranking.unarmoured.down[-1].value),
        )
    return Report(
        *_volley_words(say, volley, armour=False),
        headline,
        [
            TextTable(
                say("lab.title.armours"),
                titles,
                [*rows, row(say("lab.label.unarmoured"), ranking.unarmoured)],
            )
        ],
        [
            *([say("lab.report.no-deflection")] if volley.skill is None else []),
            _method(say, [*ranking.armours.values(), ranking.unarmoured]),
        ],
    )
