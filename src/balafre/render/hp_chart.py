"""One character's PV over the fight, as SVG. Charts drawn from one timeline share their time axis."""

from fractions import Fraction
from math import ceil

from markupsafe import Markup

from balafre.text.language import Language
from balafre.views.story import Story

_WIDTH, _HEIGHT = 420, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 68, 4, 12, 24
_MOST_TURNS = 12
_MOST_DOTS = 150


def hp_chart(say: Language, story: Story, turns: list[int]) -> Markup:
    """`turns` holds the turn in progress at each moment of the timeline."""
    levels = [point.hp for point in story.points]
    top, bottom = max(story.max_hp, *levels), min(story.death_limit, *levels)
    last = max(1, len(turns))

    def x(moment: float) -> float:
        return round(_LEFT + (_WIDTH - _LEFT - _RIGHT) * moment / (last + 0.5), 1)

    def y(hp: Fraction) -> float:
        return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * float((top - hp) / (top - bottom or 1)), 1)

    def text(at_x: float, at_y: float, anchor: str, words: str) -> Markup:
        return Markup('<text x="{}" y="{}" text-anchor="{}">{}</text>').format(at_x, at_y, anchor, words)

    zero, end = y(Fraction(0)), x(last + 0.5)
    parts = [Markup('<path class="down" d="M{0},{1}H{2}V{3}H{0}Z"/>').format(_LEFT, zero, end, y(bottom))]
    for level, kind in ((story.max_hp, "grid"), (Fraction(0), "zero"), (story.death_limit, "death")):
        parts.append(Markup('<path class="{}" d="M{},{}H{}"/>').format(kind, _LEFT, y(level), end))
        label = say("figure.chart-death", limit=level) if kind == "death" else say.number(level)
        parts.append(text(_LEFT - 6, y(level) + 4, "end", label))
    parts.append(text(_LEFT + 4, zero + 13, "start", say.value("unconscious", "state", story.feminine)))
    starts = [moment for moment, turn in enumerate(turns) if not moment or turn != turns[moment - 1]]
    drawn = -_WIDTH
    for moment in starts[:: ceil(len(starts) / _MOST_TURNS) or 1]:
        if (at := x(moment + 0.5 if moment else 0)) - drawn > 28:
            drawn = int(at)
            parts.append(
                Markup('<path class="grid" d="M{},{}V{}"/>').format(at, _TOP, _HEIGHT - _BOTTOM + 14)
            )
            parts.append(text(at + 3, _HEIGHT - 8, "start", say("figure.chart-turn", turn=turns[moment])))
    first = story.points[0]
    stairs = "".join(f"H{x(point.moment)}V{y(point.hp)}" for point in story.points[1:])
    parts.append(
        Markup('<path class="line" d="M{},{}{}H{}"/>').format(x(first.moment), y(first.hp), stairs, end)
    )
    for before, point in list(zip(story.points, story.points[1:], strict=False))[-_MOST_DOTS:]:
        if point.hp != before.hp:
            title = say("figure.chart-point", entry=point.entry, turn=point.turn, hp=point.hp)
            dot = Markup('<circle cx="{}" cy="{}" r="3.5"><title>{}</title></circle>')
            parts.append(dot.format(x(point.moment), y(point.hp), title))
    label = say("figure.chart", name=story.name, first=first.hp, last=levels[-1])
    chart = Markup('<svg class="hp-chart" viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>')
    return chart.format(_WIDTH, _HEIGHT, label, Markup().join(parts))
