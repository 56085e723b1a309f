"""Simulations, comparisons and balances, in words and tables."""

from collections import defaultdict
from collections.abc import Sequence

from balafre.lab import results
from balafre.lab.results import DANGERS, Balance, Comparison, Simulation, danger_level
from balafre.lab.scenario import Scenario, group_of, places_of
from balafre.text.lab.chances import chance, decimal, grouped, mean, percent, rough_percent
from balafre.text.lab.reports import Report, context, headers
from balafre.text.lab.sweeps import varied_name, varied_value
from balafre.text.language import Language
from balafre.text.rulebook import TextTable

# A fight is near even up to about 70% against 30%, if the favourite wins at least this share of them.
_EVEN_LEAD, _DECIDED = 0.4, 0.1


def danger_word(say: Language, danger: float) -> str:
    return say(f"lab.danger.{danger_level(danger)}")


def danger_notes(say: Language, side: str) -> list[str]:
    """What the words mean, and how little the fighters know."""
    (safest, _), *others = [(say(f"lab.danger.{level}").lower(), least) for level, least in DANGERS.items()]
    scale = [say("lab.danger.under", word=safest, percent=others[0][1])]
    scale += [say("lab.danger.from", word=word, percent=least) for word, least in others]
    return [say("lab.danger.meaning", side=side, scale=", ".join(scale)), say("lab.danger.dull")]


def _versus(say: Language, scenario: Scenario) -> str:
    return f" {say('lab.report.versus')} ".join(side.name for side in scenario.sides)


def _cast(say: Language, scenario: Scenario, varied: Sequence[str] = ()) -> list[str]:
    """Who fought, and with which tactics. Those whose number is `varied` are named without it."""
    lines, counted = [], {group_of(key.removesuffix(".count")) for key in varied if key.endswith(".count")}
    for side in scenario.sides:
        groups: defaultdict[str, list[str]] = defaultdict(list)
        for fighter in side.fighters:
            groups[group_of(fighter.name)].append(fighter.name)
        names = [
            group
            if counted & {group, side.name}
            else say("lab.label.group", name=group, count=len(copies))
            if copies[1:]
            else copies[0]
            for group, copies in groups.items()
        ]
        lines.append(say("lab.pair", key=side.name, value=names))
    lines += [
        say("lab.report.flees", side=side.name, percent=side.flees) for side in scenario.sides if side.flees
    ]
    aiming: defaultdict[str, list[str]] = defaultdict(list)
    for side in scenario.sides if not any(key.endswith(".aim") for key in varied) else ():
        for name, place in side.aims.items():
            aiming[place].append(group_of(name))
    places = places_of(scenario.rules, scenario.fighters)
    lines += [
        say("lab.report.aims", location=places[place], names=list(dict.fromkeys(names)))
        for place, names in aiming.items()
        if place in places
    ]
    return lines + [say("lab.report.tends")] * scenario.tends


def _runs(say: Language, run: Simulation) -> str:
    return say("lab.report.fights", count=run.fights, fights=grouped(say, run.fights), seed=str(run.seed))


def _tolls(say: Language, run: Simulation, side: str) -> list[str]:
    return [decimal(say, run.toll(side, fate), 2) for fate in ("dead", "bleeds_out")]


def simulation_report(say: Language, scenario: Scenario, run: Simulation) -> Report:
    def fled(side: str) -> list[str]:
        return [chance(say, run.fled[side]) if side in run.fled else "—"] * bool(run.fled)

    party, won = scenario.sides[0].name, run.wins[run.favourite].value
    titles = headers(
        say, "side", "wins", "any-dead", "toll-dead", "toll-bleeding", *["fled"] * bool(run.fled)
    )
    wins = [
        [side, chance(say, each), chance(say, run.any_dead[side]), *_tolls(say, run, side), *fled(side)]
        for side, each in run.wins.items()
    ]
    wins.append([say("lab.label.draw"), chance(say, run.draws), *["—"] * (len(titles) - 2)])
    fates = [
        [fate.name, *(chance(say, getattr(fate, key)) for key in run.possible_fates)] for fate in run.fates
    ]
    danger = run.danger.value
    headline = [
        say(
            "lab.report.danger", word=danger_word(say, danger), chance=rough_percent(say, danger), side=party
        ),
        say(
            "lab.report.favourite" if won else "lab.report.nobody-wins",
            side=run.favourite,
            chance=percent(say, won),
            turns=decimal(say, run.turns.value),
        ),
    ]
    return Report(
        _versus(say, scenario),
        context(say, scenario.rules, _runs(say, run)),
        " ".join(headline),
        [
            TextTable(say("lab.title.wins"), titles, wins),
            TextTable(say("lab.title.fates"), headers(say, "character", *run.possible_fates), fates),
        ],
        [
            *danger_notes(say, party),
            say("lab.report.length", turns=mean(say, run.turns)),
            say("lab.report.intervals"),
            say("lab.report.fates"),
        ],
        _cast(say, scenario),
    )


def _most_even(say: Language, values: str, even: Simulation, runs: list[Simulation]) -> str:
    wins = ", ".join(f"{side} {percent(say, each.value)}" for side, each in even.wins.items())
    if even.lead <= _EVEN_LEAD and even.wins[even.favourite].value >= _DECIDED:
        return say("lab.report.most-even", values=values, wins=wins)
    one_sided = all(run.favourite == even.favourite and run.lead > _EVEN_LEAD for run in runs)
    advice = [say("lab.report.widen", side=even.favourite)] * one_sided
    return " ".join([say("lab.report.never-even", values=values, wins=wins), *advice])


def comparison_report(say: Language, scenario: Scenario, answer: Comparison | results.Grid) -> Report:
    keys: tuple[str, ...]
    if isinstance(answer, Comparison):
        keys, even = (answer.key,), answer.runs[answer.most_even]
        typed: list[Sequence[str]] = [[value] for value in answer.runs]
    else:
        keys, even, typed = answer.keys, answer.runs[answer.most_even], list(answer.runs)
    names, runs = [varied_name(say, key) for key in keys], list(answer.runs.values())
    rows = [
        ([varied_value(say, scenario.rules, *each) for each in zip(keys, values, strict=True)], run)
        for values, run in zip(typed, runs, strict=True)
    ]
    wins = [
        [
            *labels,
            *(chance(say, each) for each in (*run.wins.values(), run.draws, run.danger)),
            mean(say, run.turns),
        ]
        for labels, run in rows
    ]
    tolls = [[*labels, *(" + ".join(_tolls(say, run, side)) for side in run.wins)] for labels, run in rows]
    chosen = next(labels for labels, run in rows if run is even)
    values = ", ".join(f"{name} = {label}" for name, label in zip(names, chosen, strict=True))
    return Report(
        " · ".join([_versus(say, scenario), *names]),
        context(say, scenario.rules, _runs(say, even), varied=keys),
        _most_even(say, values, even, runs),
        [
            TextTable(
                say("lab.title.wins"), [*names, *even.wins, *headers(say, "draw", "danger", "turns")], wins
            ),
            TextTable(say("lab.title.tolls"), [*names, *even.wins], tolls),
        ],
        [*danger_notes(say, scenario.sides[0].name), say("lab.report.intervals")],
        _cast(say, scenario, keys),
    )


def balance_report(say: Language, scenario: Scenario, balance: Balance) -> Report:
    count, foe, party = balance.count, balance.foe, scenario.sides[0].name
    first, *more = (rough_percent(say, run.danger.value) for run in balance.runs.values())
    form = "balanced" if more else "never-enough" if count else "one-too-many"
    rows = [
        [
            say("lab.label.copies", count=number, foe=foe),
            danger_word(say, run.danger.value),
            *(chance(say, each) for each in (run.danger, run.wins[party], run.any_dead[party])),
            *_tolls(say, run, party),
        ]
        for number, run in balance.runs.items()
    ]
    titles = [say("lab.page.foe"), say("lab.label.verdict")]
    titles += headers(say, "danger", "wins", "any-dead", "toll-dead", "toll-bleeding")
    facts = say("lab.report.risk", risk=balance.risk), _runs(say, next(iter(balance.runs.values())))
    return Report(
        _versus(say, scenario),
        context(say, scenario.rules, *facts),
        say(f"lab.report.{form}", count=count, foe=foe, chance=first, more=count + 1, next=more),
        [TextTable(say("lab.page.outlook", side=party), titles, rows)],
        [*danger_notes(say, party), say("lab.report.intervals")],
        _cast(say, scenario, [f"{foe}.count"]),
    )
