"""The lab's answers in words and tables, the same in the terminal and on the page."""

from typing import NamedTuple

from balafre.lab.results import FATES, Answer, Comparison, Odds, OneBlow, Ranking, Simulation
from balafre.lab.scenario import Scenario
from balafre.lab.volley import Volley
from balafre.rules.ruleset.loading import differences
from balafre.rules.ruleset.model import HUMAN, Rules, Settings
from balafre.rules.terms import FIELDS
from balafre.text import rulebook
from balafre.text.lab.chances import chance, decimal, grouped, mean, percent
from balafre.text.lab.sweeps import varied_name, varied_value
from balafre.text.language import Language, capital
from balafre.text.rulebook import Grid

_DAMAGE_ROWS = 24
_CURVE_ROWS = 50


class Report(NamedTuple):
    """`title` and `context` recall the question, and `headline` answers it."""

    title: str
    context: str
    headline: str
    grids: list[Grid]
    notes: list[str]


def stakes(say: Language, answer: Answer) -> tuple[str, dict[str, str]]:
    """A title, and the few figures to see first, by label: those of one blow, or of the first side."""
    if isinstance(answer, Odds):
        figures = {say(f"lab.label.{key}"): percent(say, getattr(answer.blow, key)) for key in FATES}
        return say("lab.title.one-blow"), figures
    if isinstance(answer, Simulation):
        side = next(iter(answer.wins))
        return say("lab.page.outlook", side=side), {
            say("lab.page.wins"): percent(say, answer.wins[side].value),
            say("lab.label.any-dead"): percent(say, answer.any_dead[side].value),
            say("lab.page.dead"): decimal(say, answer.toll(side, "dead")),
            say("lab.page.dying"): decimal(say, answer.toll(side, "bleeds_out")),
        }
    return "", {}


def _headers(say: Language, *keys: str) -> list[str]:
    return [say(f"lab.label.{key}") for key in keys]


def _context(say: Language, rules: Rules, *facts: str, varied: str = "") -> str:
    changed = [each.key.removeprefix("settings.") for each in differences(rules)]
    settings = [
        say("lab.pair", key=say(f"rule.setting.{key}.label"), value=rulebook.setting_text(say, key, value))
        for key in Settings.__struct_fields__
        if key in changed and key != varied
        for value in [getattr(rules.settings, key)]
    ]
    return " · ".join([rulebook.title(say, rules), *settings, *facts])


def _volley_words(say: Language, volley: Volley, *, armour: bool) -> tuple[str, str]:
    rules, sheet = volley.rules, volley.target.sheet
    target = [f"{say.value(rules.edition, 'score')} {sheet.score}"]
    target += [say.value(rules.armours[sheet.armour])] if armour and sheet.armour else []
    target += [say.value(rules.bodies[sheet.body])] if sheet.body != HUMAN else []
    target += [say.value(FIELDS["minor"])] if sheet.minor else []
    for field in ("spl_modifier", "shield", "ced_bonus", "ca_bonus", "resistance"):
        if value := getattr(sheet, field):
            target.append(f"{say.value(FIELDS[field])} {say.number(value)}")
    weapon = str(volley.damage) + (f" {say.value(volley.type, 'type')}" if volley.type else "")
    aim = say("lab.report.all-land") if volley.skill is None else say("lab.report.skill", skill=volley.skill)
    return say("lab.report.against", weapon=weapon, target=", ".join(target)), _context(say, rules, aim)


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
            Grid(say("lab.title.one-blow"), _headers(say, "effect", "chance"), effects),
            Grid(say("lab.title.damage"), _headers(say, "damage", "chance"), damage),
            Grid(say("lab.title.curve"), _headers(say, "blows", "down"), curve),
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
    headers = _headers(say, "armour", *(() if volley.skill is None else ("lands",)), "mean-damage")
    headers += [say("lab.label.down-after", blows=blows) for blows in after]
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
            Grid(
                say("lab.title.armours"),
                headers,
                [*rows, row(say("lab.label.unarmoured"), ranking.unarmoured)],
            )
        ],
        [
            *([say("lab.report.no-deflection")] if volley.skill is None else []),
            _method(say, [*ranking.armours.values(), ranking.unarmoured]),
        ],
    )


def _versus(say: Language, scenario: Scenario) -> str:
    return f" {say('lab.report.versus')} ".join(side.name for side in scenario.sides)


def _runs(say: Language, run: Simulation) -> str:
    return say("lab.report.fights", count=run.fights, fights=grouped(say, run.fights), seed=str(run.seed))


def _tolls(say: Language, run: Simulation, side: str) -> list[str]:
    return [decimal(say, run.toll(side, fate), 2) for fate in ("dead", "bleeds_out")]


def simulation_report(say: Language, scenario: Scenario, run: Simulation) -> Report:
    favourite = max(run.wins, key=lambda side: run.wins[side].value)
    wins = [
        [side, chance(say, each), chance(say, run.any_dead[side]), *_tolls(say, run, side)]
        for side, each in run.wins.items()
    ]
    wins.append([say("lab.label.draw"), chance(say, run.draws), "—", "—", "—"])
    fates = [[fate.name, *(chance(say, getattr(fate, key)) for key in FATES)] for fate in run.fates]
    return Report(
        _versus(say, scenario),
        _context(say, scenario.rules, _runs(say, run)),
        say(
            "lab.report.favourite" if run.wins[favourite].value else "lab.report.nobody-wins",
            side=favourite,
            chance=percent(say, run.wins[favourite].value),
            turns=decimal(say, run.turns.value),
        ),
        [
            Grid(
                say("lab.title.wins"),
                _headers(say, "side", "wins", "any-dead", "toll-dead", "toll-bleeding"),
                wins,
            ),
            Grid(say("lab.title.fates"), _headers(say, "character", *FATES), fates),
        ],
        [
            say("lab.report.length", turns=mean(say, run.turns)),
            say("lab.report.intervals"),
            say("lab.report.fates"),
        ],
    )


def comparison_report(say: Language, scenario: Scenario, comparison: Comparison) -> Report:
    name, first = varied_name(say, comparison.key), next(iter(comparison.runs.values()))
    labels = {value: varied_value(say, scenario.rules, comparison.key, value) for value in comparison.runs}
    wins = [
        [
            labels[value],
            *(chance(say, each) for each in (*run.wins.values(), run.draws)),
            mean(say, run.turns),
        ]
        for value, run in comparison.runs.items()
    ]
    tolls = [
        [labels[value], *(" + ".join(_tolls(say, run, side)) for side in run.wins)]
        for value, run in comparison.runs.items()
    ]
    even = comparison.runs[comparison.most_even]
    return Report(
        f"{_versus(say, scenario)} · {name}",
        _context(say, scenario.rules, _runs(say, first), varied=comparison.key),
        say(
            "lab.report.most-even",
            name=name,
            value=labels[comparison.most_even],
            wins=", ".join(f"{side} {percent(say, each.value)}" for side, each in even.wins.items()),
        ),
        [
            Grid(say("lab.title.wins"), [name, *first.wins, *_headers(say, "draw", "turns")], wins),
            Grid(say("lab.title.tolls"), [name, *first.wins], tolls),
        ],
        [say("lab.report.intervals")],
    )
