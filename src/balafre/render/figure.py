"""A body as SVG. Loss is hatched as well as coloured, and every other state has a mark of its own."""

import re
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from balafre.render import schematic
from balafre.render.silhouette import HEIGHT, SHAPES, WIDTH
from balafre.rules.model import GRADES
from balafre.rules.validation import span
from balafre.text import phrases
from balafre.text.language import Language, capital
from balafre.views.status import Part, Status

_LABEL_X = 118
_LONGEST_NAME = 17


def _hatching(tier: int, gap: int) -> str:
    lines = f"M1,0V{gap}" + (f"M0,1H{gap}" if tier == 4 else "")
    return (
        f'<pattern id="hatch-{tier}" width="{gap}" height="{gap}" patternUnits="userSpaceOnUse" '
        f'patternTransform="rotate(45)"><path class="hatch" d="{lines}"/></pattern>'
    )


# Once in each page that has figures.
DEFINITIONS = Markup(
    '<svg class="definitions" aria-hidden="true" width="0" height="0"><defs>'
    + "".join(_hatching(tier, gap) for tier, gap in enumerate((13, 8, 5, 5), 1))
    + '<g id="mark-bleeding">'
    '<path class="drop" d="M0,-11C4,-5 8,-1 8,4A8,8 0 0 1 -8,4C-8,-1 -4,-5 0,-11Z"/></g>'
    '<g id="mark-staunched" transform="rotate(-25)">'
    '<rect class="bandage" x="-15" y="-6" width="30" height="12" rx="5"/>'
    '<path class="stitch" d="M-5,-6V6M5,-6V6M-1,-2h.1M1,2h.1"/></g>'
    '<g id="mark-disabled"><path class="cross-halo" d="M-8,-8L8,8M8,-8L-8,8"/>'
    '<path class="cross" d="M-8,-8L8,8M8,-8L-8,8"/></g>'
    "</defs></svg>"
)


class Look(NamedTuple):
    """A `pickable` figure's parts are buttons. With `rolls`, an unhurt part shows its d100 range."""

    pickable: bool = False
    rolls: bool = False


def tier(share: Fraction) -> int:
    return sum((share > 0, share >= Fraction(1, 4), share >= Fraction(1, 2), share >= 1))


def figure(say: Language, status: Status, look: Look | None = None) -> Markup:
    """Empty for a minor character, who has no locations."""
    if not status.parts:
        return Markup()
    look = look or Look()
    human = status.parts.keys() == SHAPES.keys()
    drawing, height = _human(say, status, look) if human else _any_body(say, status, look)
    sides = {-1: say("figure.right"), 1: say("figure.left")}
    for side, word in sides.items():
        if any(schematic.side_of(part.place.limb) == side for part in status.parts.values()):
            x, anchor = (side * _LABEL_X, _anchor(side)) if human else (side * 152, "middle")
            drawing += _text("side", x, 88 if human else 94, anchor, word)
    injured = [_described(say, status, part) for part in status.parts.values() if part.share or part.disabled]
    label = say("figure.label", name=status.name)
    if not look.pickable:
        label = " ".join([label, *(injured or [capital(say("status.unhurt"))])])
    return Markup('<svg class="figure {}" viewBox="{} 0 {} {}" role="{}" aria-label="{}">{}</svg>').format(
        status.state, -WIDTH // 2, WIDTH, height, "group" if look.pickable else "img", label, drawing
    )


def _anchor(side: int) -> str:
    return {-1: "end", 0: "middle", 1: "start"}[side]


def _text(kind: str, x: float, y: float, anchor: str, text: str) -> Markup:
    return Markup('<text class="{}" x="{}" y="{}" text-anchor="{}">{}</text>').format(
        kind, x, y, anchor, text
    )


def _described(say: Language, status: Status, part: Part) -> str:
    return say("figure.part", location=part.place, injury=phrases.part(say, status, part))


def _lines(say: Language, status: Status, part: Part, look: Look) -> list[tuple[str, str]]:
    """A label's lines, with their classes. The side is left out of the name: the figure shows it."""
    name = say.value(part.place)
    if schematic.side_of(part.place.limb):
        name = re.sub(r"^(left|right) | (gauche|droite?)$", "", name)
    name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    if not part.share and look.rolls:
        values = [span(*part.place.d100)]
    elif status.edition == "pools":
        values = [phrases.injury(say, status, part)]
    else:
        values = [say(f"status.wounds.{g}", count=part.wounds[g]) for g in reversed(GRADES) if part.wounds[g]]
    return [("name", capital(name)), *(("value", value) for value in values)]


def _label(lines: list[tuple[str, str]], x: float, y: float, anchor: str) -> Markup:
    step = 17 if len(lines) < 4 else 12.5
    kinds = [kind if len(lines) < 4 else f"{kind} tight" for kind, _ in lines]
    return Markup().join(_text(kinds[n], x, y + n * step, anchor, text) for n, (_, text) in enumerate(lines))


def _marks(part: Part, x: int, y: int, across: bool) -> Markup:
    flags = {"disabled": part.disabled, "staunched": part.staunched, "bleeding": part.bleeding}
    raised = [name for name, flag in flags.items() if flag]
    offsets = [20 * index - 10 * (len(raised) - 1) for index in range(len(raised))]
    return Markup().join(
        Markup('<use href="#mark-{}" x="{}" y="{}"/>').format(name, x + across * by, y + (not across) * by)
        for name, by in zip(raised, offsets, strict=True)
    )


def _group(say: Language, status: Status, part: Part, look: Look, outline: str, more: Markup) -> Markup:
    level, button = tier(part.share), Markup()
    if look.pickable:
        first = part.id == next(iter(status.parts))
        button = Markup(' role="button" tabindex="{}" aria-pressed="false" aria-label="{}"').format(
            0 if first else -1, _described(say, status, part)
        )
    hatching = Markup('<path class="hatching" fill="url(#hatch-{})" d="{}"/>').format(level, outline)
    return Markup('<g class="part tier-{}{}" data-at="{}"{}><path class="flesh" d="{}"/>{}{}</g>').format(
        level, " disabled" if part.disabled else "", part.id, button, outline, hatching if level else "", more
    )


def _human(say: Language, status: Status, look: Look) -> tuple[Markup, int]:
    leaders, groups = [], []
    for key, part in status.parts.items():
        outline, (x, y), (side, top) = SHAPES[key]
        more = _label(_lines(say, status, part, look), side * _LABEL_X, top, _anchor(side))
        if side:
            # The label is part of the button: a hand or a throat alone is too small for a finger.
            left = _LABEL_X - 6 if side > 0 else -WIDTH // 2
            more = (
                Markup('<rect class="reach" x="{}" y="{}" width="108" height="54" rx="8"/>').format(
                    left, top - 19
                )
                + more
            )
            leaders.append(
                Markup('<path class="leader" d="M{},{}L{},{}"/>').format(x, y, side * (_LABEL_X - 6), top - 5)
            )
        groups.append(
            _group(say, status, part, look, outline, more + _marks(part, x, y, across=not part.place.limb))
        )
    return Markup().join([*leaders, *groups]), HEIGHT


def _any_body(say: Language, status: Status, look: Look) -> tuple[Markup, int]:
    boxes, wide, high = schematic.layout(status.body), schematic.BOX_WIDTH, schematic.BOX_HEIGHT
    bones, groups = [], []
    for key, part in status.parts.items():
        x, y, parent = boxes[key]
        if parent:
            start = (boxes[parent].x, boxes[parent].y + high // 2)
            bones.append(Markup('<path class="bone" d="M{},{}L{},{}"/>').format(*start, x, y + high // 2))
        r = 26 if part.place.zone == "head" else 6 if part.place.zone == "trunk" else 15
        across, down, arc = wide - 2 * r, high - 2 * r, f"a{r},{r} 0 0 1"
        outline = (
            f"M{x - wide // 2 + r},{y}h{across}{arc} {r},{r}v{down}{arc} {-r},{r}"
            f"h{-across}{arc} {-r},{-r}v{-down}{arc} {r},{-r}Z"
        )
        lines = _lines(say, status, part, look)
        more = _label(lines, x, y + {1: 36, 2: 27, 3: 19}.get(len(lines), 16), "middle")
        groups.append(
            _group(
                say,
                status,
                part,
                look,
                outline,
                more + _marks(part, x + wide // 2 - 14, y + high // 2, False),
            )
        )
    return Markup().join([*bones, *groups]), max(box.y for box in boxes.values()) + high + 6


def legend(say: Language) -> Markup:
    item = Markup('<li><svg viewBox="-16 -12 32 24" aria-hidden="true"><use href="#mark-{}"/></svg>{}</li>')
    marks = [item.format(name, say(f"status.part.{name}")) for name in ("bleeding", "staunched", "disabled")]
    return Markup('<ul class="legend">{}</ul>').format(Markup().join(marks))
