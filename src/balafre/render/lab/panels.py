"""What the lab's charts show, as plain data. `layout` gives it a shape."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from balafre.lab.results import (
    Answer,
    Balance,
    Comparison,
    Estimate,
    Fate,
    Grid,
    Odds,
    Ranking,
    Simulation,
)
from balafre.lab.scenario import group_of
from balafre.rules.ruleset.model import Rules
from balafre.text.lab.chances import decimal, percent
from balafre.text.lab.sweeps import varied_name, varied_value
from balafre.text.lab.volley_reports import damage_bands
from balafre.text.language import Language, capital

COLOURS = ("blue", "red", "amber", "green", "violet")
GREY = "grey"
_FATE_COLOURS = {"down": "blue", "dead": "red", "limb_lost": "violet", "bleeds_out": "amber"}
_MOST_ROWS = 16


class Bar(NamedTuple):
    """`pale` lengthens the bar, in a lighter shade."""

    colour: str
    value: float
    text: str
    pale: float = 0


class Bars(NamedTuple):
    """A cluster of level bars for each label. Each bar carries its value, so they need no scale."""

    title: str
    rows: list[tuple[str, list[Bar]]]
    legend: list[tuple[str, str]]
    note: str = ""

    @property
    def longest(self) -> float:
        return max(bar.value + bar.pale for _, bars in self.rows for bar in bars) or 1


class Column(NamedTuple):
    colour: str
    x: float
    width: float
    height: float


class Line(NamedTuple):
    colour: str
    points: list[tuple[int, Estimate]]


class Plot(NamedTuple):
    """Chances against a number. The last of `y_ticks` is the top; `mark` points out an x, `level` a y."""

    title: str
    x_label: str
    x_span: tuple[float, float]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    columns: Sequence[Column]
    lines: Sequence[Line]
    legend: Sequence[tuple[str, str]]
    mark: float | None
    level: float | None


class HeatMap(NamedTuple):
    """Each row has a label, then a chance and its text for each of the `columns`."""

    title: str
    colour: str
    x_label: str
    y_label: str
    columns: list[str]
    rows: list[tuple[str, list[tuple[float, str]]]]


Panel = Bars | Plot | HeatMap


def panels(say: Language, rules: Rules, answer: Answer) -> list[Panel]:
    match answer:
        case Odds():
            curve = Line("red", list(enumerate(answer.down, 1)))
            return [_damage(say, answer), _plot(say, "curve", say("lab.label.blows"), lines=[curve])]
        case Ranking():
            return _ranking(say, rules, answer)
        case Simulation():
            return [_wins(say, answer), _lengths(say, answer), _fates(say, answer)]
        case Comparison():
            return _comparison(say, rules, answer)
        case Grid():
            return _grid(say, rules, answer)
        case Balance():
            return _balance(say, answer)


def _round_step(least: float) -> float:
    unit = 10.0 ** floor(log10(least))
    return next(unit * times for times in (1, 2, 5, 10) if unit * times >= least * (1 - 1e-9))


def _plot(
    say: Language,
    title: str,
    x_label: str,
    *,
    columns: Sequence[Column] = (),
    lines: Sequence[Line] = (),
    legend: Sequence[tuple[str, str]] = (),
    mark: float | None = None,
    level: float | None = None,
) -> Plot:
    spots = [(each.x, each.width, each.height) for each in columns]
    spots += [(x, 0, chance.high) for line in lines for x, chance in line.points]
    low, high = min(x - width / 2 for x, width, _ in spots), max(x + width / 2 for x, width, _ in spots)
    margin = max(0.4, (high - low) / 40)
    stride = round(_round_step(max(1, (high - low) / (11 if max(high, -low) < 100 else 5))))
    xs = range(ceil(low / stride) * stride, floor(high) + 1, stride)
    top = max(1e-4, max(height for *_, height in spots) or 1, level or 0)
    step = _round_step(top / 5)
    ys = [step * rank for rank in range(ceil(top / step - 1e-9) + 1)]
    return Plot(
        say(f"lab.title.{title}"),
        x_label,
        (low - margin, high + margin),
        [(x, say.number(x)) for x in xs],
        [(y, say("lab.percent", number=round(100 * y, 6))) for y in ys],
        columns,
        lines,
        legend,
        mark,
        level,
    )


def _bars(
    say: Language,
    title: str,
    rows: list[tuple[str, list[Bar]]],
    legend: Sequence[tuple[str, str]] = (),
    note: str = "",
) -> Bars:
    if len(rows) > _MOST_ROWS:
        title = say("lab.label.first", title=title, count=_MOST_ROWS)
    return Bars(title, rows[:_MOST_ROWS], list(legend), note)


def _chance(say: Language, colour: str, chance: float) -> Bar:
    return Bar(colour, chance, percent(say, chance))


def _sides(run: Simulation) -> list[tuple[str, str]]:
    return [(side, COLOURS[rank % len(COLOURS)]) for rank, side in enumerate(run.wins)]


def _damage(say: Language, odds: Odds) -> Plot:
    """Harmless blows are told in words, as their column would dwarf the others."""
    bands, label = damage_bands(odds.blow, 60), say("lab.label.damage")
    if 0 in odds.blow.damage and bands[1:]:
        label = say("lab.label.damage-or-none", chance=percent(say, bands.pop(0)[2]))
    width = 0.8 * max(high - low + 1 for low, high, _ in bands)
    columns = [Column("blue", (low + high) / 2, width, each) for low, high, each in bands]
    return _plot(say, "damage", label, columns=columns)


def _ranking(say: Language, rules: Rules, ranking: Ranking) -> list[Panel]:
    def rows(colour: str, bar: Callable[[str, Odds], Bar]) -> list[tuple[str, list[Bar]]]:
        worn = [(say.value(rules.armours[key]), bar(colour, odds)) for key, odds in ranking.armours.items()]
        every = [*worn, (say("lab.label.unarmoured"), bar(GREY, ranking.unarmoured))]
        return [(capital(name), [drawn]) for name, drawn in every]

    def down(colour: str, odds: Odds) -> Bar:
        return _chance(say, colour, odds.down[-1].value)

    def damage(colour: str, odds: Odds) -> Bar:
        return Bar(colour, odds.blow.mean_damage, decimal(say, odds.blow.mean_damage, 2))

    return [
        _bars(say, say("lab.label.down-after", blows=len(ranking.unarmoured.down)), rows("red", down)),
        _bars(say, say("lab.title.first-damage"), rows("blue", damage)),
    ]


def _wins(say: Language, run: Simulation) -> Bars:
    rows = [(side, [_chance(say, colour, run.wins[side].value)]) for side, colour in _sides(run)]
    draws = (say("lab.label.draw"), [_chance(say, GREY, run.draws.value)])
    return _bars(say, say("lab.title.wins"), [*rows, draws])


def _lengths(say: Language, run: Simulation) -> Plot:
    """Without the long tail that would not show."""
    last = max(turns for turns, share in enumerate(run.lengths) if share >= max(run.lengths) / 500)
    columns = [Column(GREY, turns, 0.8, run.lengths[turns]) for turns in range(1, last + 1)]
    label = say("lab.label.mean", turns=decimal(say, run.turns.value))
    return _plot(say, "lengths", label, columns=columns, mark=min(run.turns.value, last))


def _fates(say: Language, run: Simulation) -> Bars:
    """Numbered copies share a cluster, which shows their average."""
    groups: defaultdict[tuple[str, str], list[Fate]] = defaultdict(list)
    for fate in run.fates:
        groups[fate.side, group_of(fate.name)].append(fate)
    colours = {fate: _FATE_COLOURS[fate] for fate in run.possible_fates}
    rows = [
        (
            say("lab.label.group", name=name, count=len(fates)) if fates[1:] else fates[0].name,
            [
                _chance(say, colour, sum(getattr(each, key).value for each in fates) / len(fates))
                for key, colour in colours.items()
            ],
        )
        for (_, name), fates in groups.items()
    ]
    legend = [(say(f"lab.label.{key}"), colour) for key, colour in colours.items()]
    return _bars(say, say("lab.title.fates"), rows, legend)


def _comparison(say: Language, rules: Rules, comparison: Comparison) -> list[Panel]:
    runs, name = comparison.runs, varied_name(say, comparison.key)
    sides = _sides(next(iter(runs.values())))[: len(COLOURS)]

    def rows(bar: Callable[[Simulation, str, str], Bar]) -> list[tuple[str, list[Bar]]]:
        return [
            (capital(varied_value(say, rules, comparison.key, value)), [bar(run, *side) for side in sides])
            for value, run in runs.items()
        ]

    def won(run: Simulation, side: str, colour: str) -> Bar:
        return _chance(say, colour, run.wins[side].value)

    def lost(run: Simulation, side: str, colour: str) -> Bar:
        dead, dying = run.toll(side, "dead"), run.toll(side, "bleeds_out")
        return Bar(colour, dead, f"{decimal(say, dead)} + {decimal(say, dying)}", dying)

    tolls = _bars(say, say("lab.title.tolls"), rows(lost), sides, say("lab.label.solid-dead"))
    if len(runs) < 3 or not all(value.removeprefix("-").isdecimal() for value in runs):
        return [_bars(say, say("lab.title.victories"), rows(won), sides), tolls]
    lines = [
        Line(colour, sorted((int(value), run.wins[side]) for value, run in runs.items()))
        for side, colour in sides
    ]
    return [_plot(say, "victories", name, lines=lines, legend=sides, mark=int(comparison.most_even)), tolls]


def _grid(say: Language, rules: Rules, grid: Grid) -> list[Panel]:
    side = next(iter(grid.runs[grid.most_even].wins))
    x_label, y_label = (varied_name(say, key) for key in grid.keys)
    xs, ys = (
        {value: capital(varied_value(say, rules, key, value)) for value in grid.values(axis)}
        for axis, key in enumerate(grid.keys)
    )

    def heat_map(title: str, colour: str, chance: Callable[[Simulation], Estimate]) -> HeatMap:
        shares = {values: chance(run).value for values, run in grid.runs.items()}
        rows = [(ys[y], [(shares[x, y], f"{100 * shares[x, y]:.0f}") for x in xs]) for y in ys]
        return HeatMap(say(title, side=side), colour, x_label, y_label, list(xs.values()), rows)

    return [
        heat_map("lab.title.grid-wins", "blue", lambda run: run.wins[side]),
        heat_map("lab.title.grid-danger", "red", lambda run: run.danger),
    ]


def _balance(say: Language, balance: Balance) -> list[Panel]:
    def bars(run: Simulation) -> list[Bar]:
        side = next(iter(run.wins))
        chances = (run.danger.value, run.any_dead[side].value, 1 - run.wins[side].value)
        return [_chance(say, colour, each) for colour, each in zip(parts.values(), chances, strict=True)]

    parts = {"danger": "red", "any-dead": "violet", "no-win": "amber"}
    rows = [(say("lab.label.copies", count=n, foe=balance.foe), bars(run)) for n, run in balance.runs.items()]
    legend = [(say(f"lab.label.{key}"), colour) for key, colour in parts.items()]
    name, curve = varied_name(say, f"{balance.foe}.count"), Line("red", list(balance.dangers.items()))
    return [
        _plot(say, "dangers", name, lines=[curve], level=balance.risk / 100),
        _bars(say, say("lab.title.danger-parts"), rows, legend),
    ]
