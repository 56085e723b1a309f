"""What each panel of the lab's charts shows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from balafre.lab.results import FATES, Answer, Comparison, Estimate, Odds, Ranking, Simulation
from balafre.lab.variation import group_of
from balafre.rules.model import Rules
from balafre.text.lab_numbers import decimal, percent
from balafre.text.lab_reports import damage_bands
from balafre.text.lab_sweeps import varied_name, varied_value
from balafre.text.language import Language, capital

_MOST_ROWS = 16
_LONGEST_LABEL = 24
_MARKERS = "osD^v"


class Palette(NamedTuple):
    paper: str
    ink: str
    muted: str
    line: str
    series: tuple[str, ...]


LIGHT = Palette(
    "#fffdf8", "#2b2420", "#6b5f55", "#e4dccd", ("#2f6690", "#a4262c", "#c58b1c", "#5b8c5a", "#7d5ba6")
)
DARK = Palette(
    "#241f1c", "#f0e8dc", "#b9ad9f", "#453c35", ("#79b4e0", "#f07a75", "#e5b454", "#8fc48d", "#bb9be0")
)


class Panel(NamedTuple):
    """`height` is in inches."""

    title: str
    height: float
    draw: Callable[[Axes], None]


def short(text: str, longest: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Labels are passed apart, as Matplotlib would hide a name that starts with an underscore."""
    names = [short(label, 18) for label in labels]
    columns = 3 if sum(map(len, names)) < 30 else 2
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns, handlelength=1.2)


class Painter:
    def __init__(self, say: Language, rules: Rules, palette: Palette) -> None:
        self.say, self.rules, self.palette = say, rules, palette

    def panels(self, answer: Answer) -> list[Panel]:
        match answer:
            case Odds():
                return [self._damage(answer), self._curve(answer)]
            case Ranking():
                return self._ranking(answer)
            case Simulation():
                return [self._wins(answer), self._lengths(answer), self._fates(answer)]
            case Comparison():
                return [self._sweep(answer), self._tolls(answer)]

    def _colour(self, rank: int) -> str:
        return self.palette.series[rank % len(self.palette.series)]

    def _scale(self, axes: Axes, which: str, *, chances: bool = True) -> None:
        def tick(value: float, _position: int) -> str:
            text = f"{100 * value if chances else value:.6g}".replace(".", self.say("lab.point"))
            return self.say("lab.percent", number=text) if chances else text

        axis = axes.xaxis if which == "x" else axes.yaxis
        axis.set_major_locator(MaxNLocator(3 if which == "x" else 5, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(FuncFormatter(tick))
        axis.grid(True)

    def _bars(self, title: str, rows: Sequence[tuple[str, float, str]], *, chances: bool = True) -> Panel:
        """Rows are (label, value, colour). Each bar carries its value, so it needs no scale."""
        if len(rows) > _MOST_ROWS:
            title, rows = self.say("lab.label.first", title=title, count=_MOST_ROWS), rows[:_MOST_ROWS]
        labels, values, colours = zip(*rows, strict=True)

        def draw(axes: Axes) -> None:
            bars = axes.barh(range(len(rows)), values, 0.68, color=colours)
            texts = [percent(self.say, each) if chances else decimal(self.say, each, 2) for each in values]
            axes.bar_label(bars, texts, padding=3, size=9)
            axes.set_yticks(range(len(rows)), [short(label) for label in labels])
            axes.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0, 1.28 * max(values) or 1), xticks=[])
            axes.spines["bottom"].set_visible(False)

        return Panel(title, 0.5 + 0.27 * len(rows), draw)

    def _damage(self, odds: Odds) -> Panel:
        def draw(axes: Axes) -> None:
            bands = damage_bands(odds.blow, 60)
            width = max(high - low + 1 for low, high, _ in bands)
            colours = [self._colour(0) if high else self.palette.muted for _, high, _ in bands]
            middles = [(low + high) / 2 for low, high, _ in bands]
            axes.bar(middles, [chance for *_, chance in bands], 0.8 * width, color=colours)
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
            axes.set_xlabel(self.say("lab.label.damage"))
            self._scale(axes, "y")

        return Panel(self.say("lab.title.damage"), 3.3, draw)

    def _line(self, axes: Axes, xs: Sequence[float], chances: Sequence[Estimate], rank: int) -> Any:
        values, lows, highs = zip(*chances, strict=True)
        marker = _MARKERS[rank % len(_MARKERS)] if len(xs) <= 25 else ""
        axes.fill_between(xs, lows, highs, color=self._colour(rank), alpha=0.2, linewidth=0)
        return axes.plot(xs, values, color=self._colour(rank), marker=marker, markersize=5, clip_on=False)[0]

    def _curve(self, odds: Odds) -> Panel:
        def draw(axes: Axes) -> None:
            self._line(axes, range(1, len(odds.down) + 1), odds.down, 1)
            axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5], min_n_ticks=1))
            axes.set(xlabel=self.say("lab.label.blows"), ylim=(0, min(1, 1.15 * odds.down[-1].high) or 1))
            self._scale(axes, "y")

        return Panel(self.say("lab.title.curve"), 3.3, draw)

    def _ranking(self, ranking: Ranking) -> list[Panel]:
        say, muted = self.say, self.palette.muted
        names = [
            *(say.value(self.rules.armours[key]) for key in ranking.armours),
            say("lab.label.unarmoured"),
        ]
        every = list(zip(map(capital, names), [*ranking.armours.values(), ranking.unarmoured], strict=True))

        def rows(measure: Callable[[Odds], float], rank: int) -> list[tuple[str, float, str]]:
            return [
                (name, measure(odds), muted if odds is ranking.unarmoured else self._colour(rank))
                for name, odds in every
            ]

        after = say("lab.label.down-after", blows=len(ranking.unarmoured.down))
        return [
            self._bars(after, rows(lambda odds: odds.down[-1].value, 1)),
            self._bars(say("lab.title.damage"), rows(lambda odds: odds.blow.mean_damage, 0), chances=False),
        ]

    def _wins(self, run: Simulation) -> Panel:
        rows = [(side, wins.value, self._colour(rank)) for rank, (side, wins) in enumerate(run.wins.items())]
        draws = (self.say("lab.label.draw"), run.draws.value, self.palette.muted)
        return self._bars(self.say("lab.title.wins"), [*rows, draws])

    def _lengths(self, run: Simulation) -> Panel:
        def draw(axes: Axes) -> None:
            peak = max(run.lengths)
            last = max(turns for turns, share in enumerate(run.lengths) if share >= peak / 500)
            axes.bar(range(1, last + 1), run.lengths[1 : last + 1], 0.8, color=self.palette.muted)
            axes.axvline(run.turns.value, color=self.palette.ink, linewidth=1, linestyle="--")
            mean = self.say("lab.label.mean", turns=decimal(self.say, run.turns.value))
            axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5], min_n_ticks=1))
            axes.set_xlabel(f"{self.say('lab.label.turns')} ({mean})")
            self._scale(axes, "y")

        return Panel(self.say("lab.title.lengths"), 2.5, draw)

    def _grouped(self, axes: Axes, labels: list[str], series: list[list[float]], **style: Any) -> list[Any]:
        """A cluster of bars for each label, with one bar of each series."""
        thickness, colours = 0.8 / len(series), style.pop("colours", range(len(series)))
        lefts = style.pop("lefts", [0] * len(series))
        bars = [
            axes.barh(
                [row - 0.4 + (rank + 0.5) * thickness for row in range(len(labels))],
                values,
                0.9 * thickness,
                lefts[rank],
                color=self._colour(colours[rank]),
                **style,
            )
            for rank, values in enumerate(series)
        ]
        axes.set_yticks(range(len(labels)), [short(label) for label in labels])
        axes.set_ylim(len(labels) - 0.5, -0.5)
        return bars

    def _fates(self, run: Simulation) -> Panel:
        """Numbered copies of one sheet share a cluster."""
        say, title, groups = self.say, self.say("lab.title.fates"), defaultdict(list)
        for fate in run.fates:
            groups[fate.side, group_of(fate.name)].append(fate)
        if len(groups) > _MOST_ROWS:
            title = say("lab.label.first", title=title, count=_MOST_ROWS)
        shown = list(groups.items())[:_MOST_ROWS]
        labels = [
            say("lab.label.group", name=short(name, 16), count=len(fates)) if fates[1:] else fates[0].name
            for (_, name), fates in shown
        ]
        series = [
            [sum(getattr(each, key).value for each in fates) / len(fates) for _, fates in shown]
            for key in FATES
        ]

        def draw(axes: Axes) -> None:
            bars = self._grouped(axes, labels, series, colours=(0, 1, 4, 2))
            self._values(axes, bars, series)
            _legend(axes, bars, [say(f"lab.label.{key}") for key in FATES])

        return Panel(title, 1.0 + 0.72 * len(shown), draw)

    def _values(self, axes: Axes, bars: list[Any], series: list[list[float]]) -> None:
        for drawn, values in zip(bars, series, strict=True):
            axes.bar_label(drawn, [percent(self.say, each) for each in values], padding=3, size=8.5)
        axes.set(xlim=(0, 1.25 * max(map(max, series)) or 1), xticks=[])
        axes.spines["bottom"].set_visible(False)

    def _labels(self, comparison: Comparison) -> tuple[list[str], list[str], list[Simulation]]:
        labels = [varied_value(self.say, self.rules, comparison.key, value) for value in comparison.runs]
        runs = list(comparison.runs.values())
        return labels, list(runs[0].wins)[: len(self.palette.series)], runs

    def _sweep(self, comparison: Comparison) -> Panel:
        labels, sides, runs = self._labels(comparison)
        numeric = len(runs) > 2 and all(value.removeprefix("-").isdecimal() for value in comparison.runs)

        def lines(axes: Axes) -> None:
            xs, ordered = zip(
                *sorted(zip(map(int, comparison.runs), runs, strict=True), key=lambda pair: pair[0]),
                strict=True,
            )
            drawn = [
                self._line(axes, xs, [run.wins[side] for run in ordered], rank)
                for rank, side in enumerate(sides)
            ]
            axes.axvline(int(comparison.most_even), color=self.palette.ink, linewidth=1, linestyle="--")
            axes.xaxis.set_major_locator(MaxNLocator(9, integer=True, steps=[1, 2, 5]))
            axes.set(xlabel=short(varied_name(self.say, comparison.key), 44), ylim=(0, 1))
            self._scale(axes, "y")
            _legend(axes, drawn, sides)

        def bars(axes: Axes) -> None:
            series = [[run.wins[side].value for run in runs] for side in sides]
            drawn = self._grouped(axes, labels, series)
            self._values(axes, drawn, series)
            _legend(axes, drawn, sides)

        height = 3.5 if numeric else 1.1 + 0.22 * len(sides) * len(runs)
        return Panel(self.say("lab.label.wins"), height, lines if numeric else bars)

    def _tolls(self, comparison: Comparison) -> Panel:
        labels, sides, runs = self._labels(comparison)
        dead, dying = (
            [[run.toll(side, fate) for run in runs] for side in sides] for fate in ("dead", "bleeds_out")
        )

        def draw(axes: Axes) -> None:
            drawn = self._grouped(axes, labels, dead)
            self._grouped(axes, labels, dying, lefts=dead, alpha=0.35)
            axes.set_xlim(0, 1.05 * axes.dataLim.x1 or 1)
            axes.set_xlabel(self.say("lab.label.solid-dead"), size=9)
            self._scale(axes, "x", chances=False)
            _legend(axes, drawn, sides)

        return Panel(self.say("lab.title.tolls"), 1.5 + 0.18 * len(sides) * len(runs), draw)
