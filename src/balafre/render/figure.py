"""A body as SVG. Loss is hatched as well as coloured, and every other state has a mark of its own."""

import re
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from balafre.render import schematic
from balafre.render.beasts import QUADRUPED, SERPENT, SPIDER, WINGED
from balafre.render.humanlike import silhouette_for
from balafre.render.silhouette import HUMAN, WIDTH, Shape
from balafre.rules.character import SUIT
from balafre.rules.ruleset.model import GRADES, Body
from balafre.rules.ruleset.validation import span
from balafre.text import phrases
from balafre.text.fragments import piece_name
from balafre.text.language import Language, capital
from balafre.views.status import Part, Status

_LABEL_X = 118
_MOST_KEPT = 4_096
_LONGEST_NAME = 17
_LONGEST_BESIDE = 12
_SQUEEZED = Markup(' textLength="{}" lengthAdjust="spacingAndGlyphs"').format(WIDTH // 2 - _LABEL_X - 2)
_MOST_SEAMS = 3
_ANCHORS = {-1: "end", 0: "middle", 1: "start"}
_SEAM = "M-7,12Q-3,-2 7,-12M-8.5,4.5l6,2.6M-5,-2.6l5.6,3.6M-.4,-9l5,4.4"
_STATES = ("disabled", "staunched", "bleeding")
_TIERS = (Fraction(1, 4), Fraction(1, 2), Fraction(1))
_SIDE_WORDS = re.compile(r"\b(left|right) | (gauche|droite?)$")
# There is no room to spell these out beside a spider.
_ORDINALS = {
    "première": "1re", "deuxième": "2e", "troisième": "3e", "quatrième": "4e",
    "first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th",
}  # fmt: skip
_SILHOUETTES = {frozenset(each.shapes): each for each in (HUMAN, QUADRUPED, WINGED, SPIDER, SERPENT)}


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
    f'<g id="mark-scar"><path class="seam-halo" d="{_SEAM}"/><path class="seam" d="{_SEAM}"/></g>'
    "</defs></svg>"
)


class Look(NamedTuple):
    """`pickable` parts are buttons; with `rolls`, unhurt ones show their d100; `own` is the viewer's body.

    A `shared` figure is for the whole table, and shows no armour.
    """

    pickable: bool = False
    rolls: bool = False
    own: bool = False
    shared: bool = False


class _Cover(NamedTuple):
    kind: str
    name: str


class _Drawn(NamedTuple):
    """All that one part's drawing depends on. `spoken` is its name and state, for a screen reader.

    `cover` is "suit" or "piece", and empty where it is bare.
    """

    id: str
    tier: int
    marks: tuple[str, ...]
    scars: int
    cover: str
    lines: tuple[str, ...]
    spoken: str
    pickable: bool
    first: bool


def figure(say: Language, status: Status, look: Look | None = None, scars: Iterable[str] = ()) -> Markup:
    """Empty for a minor character, who has no locations. `scars` has a location for each."""
    if not status.parts:
        return Markup()
    look, scarred = look or Look(), list(scars)
    parts = [_drawn(say, status, part, look, scarred.count(part.id)) for part in status.parts.values()]
    if silhouette := _SILHOUETTES.get(frozenset(status.parts)) or silhouette_for(status.body):
        shapes, height, sides_at = silhouette
        drawing = _leaders(tuple(shapes.values()))
        drawing += Markup("".join(_shaped_part(part, shapes[part.id]) for part in parts))
    else:
        (drawing, height), sides_at = _any_body(status.body, parts), 94
    whose = "own-" if look.own else ""
    sides = {schematic.side_of(limb) for limb in status.body.limbs}
    for side, word in ((-1, "right"), (1, "left")):
        if side in sides:
            x, anchor = (
                (side * _LABEL_X, _ANCHORS[side]) if silhouette else (side * schematic.COLUMN, "middle")
            )
            drawing += _text("side", x, sides_at, anchor, say(f"figure.{whose}{word}"))
    label = say("figure.label", name=status.name)
    if not look.pickable:
        hurt = [part.spoken for part in parts if part.tier or part.scars or "disabled" in part.marks]
        label = " ".join([label, *(hurt or [capital(say("status.unhurt"))])])
    # Markup's own formatting is slow, and a blow draws this again for every screen.
    box, role = f"{-WIDTH // 2} 0 {WIDTH} {height}", "group" if look.pickable else "img"
    frame = f'class="figure {status.state}" viewBox="{box}" role="{role}" aria-label="{escape(label)}"'
    return Markup(f"<svg {frame}>{drawing}</svg>")


# Each holds its body, so that the id in its key is not reused.
_KNOWN: dict[Hashable, tuple[Body, _Drawn]] = {}


def _drawn(say: Language, status: Status, part: Part, look: Look, scars: int) -> _Drawn:
    """A blow changes one part, and wording all the others again would be most of a figure's cost."""
    numbers = (part.share.as_integer_ratio(), part.hp.as_integer_ratio(), part.max_hp.as_integer_ratio())
    state = (*numbers, *part.wounds.values(), part.bleeding, part.staunched, part.disabled)
    cover = _cover(say, part) if _is_armoured(status) and not look.shared else None
    key = (say, look, status.edition, id(status.body), part.id, state, scars, cover)
    if (known := _KNOWN.get(key)) is None:
        if len(_KNOWN) >= _MOST_KEPT:
            _KNOWN.clear()
        known = _KNOWN[key] = (status.body, _worded(say, status, part, look, scars, cover))
    return known[1]


def _is_armoured(status: Status) -> bool:
    return bool(status.sheet.armour) or status.sheet.has_pieces


def _cover(say: Language, part: Part) -> _Cover:
    if part.cover is None:
        return _Cover("", say("figure.bare"))
    if part.slot == SUIT:
        return _Cover("suit", say.value(part.cover))
    return _Cover("piece", piece_name(say, part.slot, part.cover))


def _worded(
    say: Language, status: Status, part: Part, look: Look, scars: int, cover: _Cover | None
) -> _Drawn:
    return _Drawn(
        id=part.id,
        tier=1 + sum(part.share >= each for each in _TIERS) if part.share else 0,
        marks=tuple(name for name in _STATES if getattr(part, name)),
        scars=scars,
        cover=cover.kind if cover else "",
        lines=_lines(say, status, part, look),
        spoken=_described(say, status, part, scars, cover),
        pickable=look.pickable,
        first=part.id == next(iter(status.parts)),
    )


def _described(say: Language, status: Status, part: Part, scars: int, cover: _Cover | None) -> str:
    said = [phrases.part(say, status, part), *([say("figure.scars", count=scars)] if scars else [])]
    said += [cover.name] if cover else []
    return say("figure.part", location=part.place, injury=", ".join(said))


def _lines(say: Language, status: Status, part: Part, look: Look) -> tuple[str, ...]:
    """The name, then what it has suffered. The side is left out of the name: the figure shows it."""
    name = say.value(part.place)
    if schematic.side_of(part.place.limb):
        first, space, rest = _SIDE_WORDS.sub("", name).partition(" ")
        name = _ORDINALS.get(first, first) + space + rest
    name = capital(name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…")
    if not part.share and look.rolls:
        return name, span(*part.place.d100)
    if status.edition == "pools":
        return name, phrases.injury(say, status, part)
    grades = [grade for grade in reversed(GRADES) if part.wounds[grade]]
    return name, *(say(f"status.wounds.{grade}", count=part.wounds[grade]) for grade in grades)


@lru_cache(maxsize=_MOST_KEPT)
def _text(kind: str, x: float, y: float, anchor: str, text: str) -> Markup:
    element = Markup('<text class="{}" x="{}" y="{}" text-anchor="{}"{}>{}</text>')
    spills = kind.startswith("name") and anchor != "middle" and len(text) > _LONGEST_BESIDE
    return element.format(kind, x, y, anchor, _SQUEEZED if spills else "", text)


def _label(lines: tuple[str, ...], x: float, y: float, anchor: str) -> Markup:
    step, tight = (17, "") if len(lines) < 4 else (12.5, " tight")
    return Markup().join(
        _text(("value" if row else "name") + tight, x, y + row * step, anchor, text)
        for row, text in enumerate(lines)
    )


def _marks(part: _Drawn, x: int, y: int, across: bool) -> Markup:
    """In a line. A part's scars share one place in it, side by side like claw marks."""
    seams = ("scar",) * min(part.scars, _MOST_SEAMS)
    places = [*([seams] if seams else []), *((name,) for name in part.marks)]
    mark, drawn = Markup('<use href="#mark-{}" x="{}" y="{}"/>'), []
    for by, names in zip(_spread(len(places), 20), places, strict=True):
        for aside, name in zip(_spread(len(names), 8), names, strict=True):
            drawn.append(mark.format(name, x + across * by + aside, y + (not across) * by + aside // 2))
    return Markup().join(drawn)


def _spread(count: int, gap: int) -> list[int]:
    return [gap * rank - gap * (count - 1) // 2 for rank in range(count)]


def _group(part: _Drawn, outline: str, more: Markup) -> Markup:
    classes = f"part tier-{part.tier}" + (" disabled" if "disabled" in part.marks else "")
    classes += f" in-{part.cover}" if part.cover else ""
    button = Markup(' role="button" tabindex="{}" aria-pressed="false" aria-label="{}"')
    shapes = Markup('<path class="flesh" d="{}"/>').format(outline)
    if part.tier:
        shapes += Markup('<path fill="url(#hatch-{})" d="{}"/>').format(part.tier, outline)
    if part.cover == "piece":
        shapes += Markup('<path class="rivets" d="{}"/>').format(outline)
    return Markup('<g class="{}" data-at="{}"{}>{}{}</g>').format(
        classes,
        part.id,
        button.format(0 if part.first else -1, part.spoken) if part.pickable else "",
        shapes,
        more,
    )


@lru_cache(maxsize=len(_SILHOUETTES))
def _leaders(shapes: tuple[Shape, ...]) -> Markup:
    line = Markup('<path class="leader" d="M{},{}L{},{}"/>')
    return Markup().join(
        line.format(*centre, side * (_LABEL_X - 6), top - 5) for _, centre, (side, top), _ in shapes if side
    )


# A blow changes one part of one figure, yet every screen draws all of its figures again.
@lru_cache(maxsize=_MOST_KEPT)
def _shaped_part(part: _Drawn, shape: Shape) -> Markup:
    outline, (x, y), (side, top), label_x = shape
    more = Markup()
    if side:
        # The label is part of the button: a hand or a throat alone is too small for a finger.
        reach = Markup('<rect class="reach" x="{}" y="{}" width="108" height="54" rx="8"/>')
        more = reach.format(_LABEL_X - 6 if side > 0 else -WIDTH // 2, top - 19)
    more += _label(part.lines, side * _LABEL_X or label_x, top, _ANCHORS[side])
    return _group(part, outline, more + _marks(part, x, y, across=not schematic.side_of(part.id)))


def _any_body(body: Body, parts: list[_Drawn]) -> tuple[Markup, int]:
    boxes, wide, high = schematic.layout(body), schematic.BOX_WIDTH, schematic.BOX_HEIGHT
    bones, groups = [], []
    for part in parts:
        x, y, parent = boxes[part.id]
        if parent:
            start = (boxes[parent].x, boxes[parent].y + high // 2)
            bones.append(Markup('<path class="bone" d="M{},{}L{},{}"/>').format(*start, x, y + high // 2))
        r = {"head": 26, "trunk": 6, "limb": 15}[body.locations[part.id].zone]
        across, down, arc = wide - 2 * r, high - 2 * r, f"a{r},{r} 0 0 1"
        outline = (
            f"M{x - wide // 2 + r},{y}h{across}{arc} {r},{r}v{down}{arc} {-r},{r}"
            f"h{-across}{arc} {-r},{-r}v{-down}{arc} {r},{-r}Z"
        )
        label = _label(part.lines, x, y + {1: 36, 2: 27, 3: 19}.get(len(part.lines), 16), "middle")
        marks = _marks(part, x + wide // 2 - 14, y + high // 2, across=False)
        groups.append(_group(part, outline, label + marks))
    return Markup().join([*bones, *groups]), max(box.y for box in boxes.values()) + high + 6


def legend(say: Language, status: Status, scars: Iterable[str] = ()) -> Markup:
    """Only the marks that this figure has, and what covers it."""
    parts = status.parts.values()
    covers = dict.fromkeys(_cover(say, part) for part in parts) if _is_armoured(status) else {}
    bare_last = sorted(covers, key=lambda cover: not cover.kind)
    states = tuple(name for name in _STATES if any(getattr(part, name) for part in parts))
    return _legend(say, states, not status.parts.keys().isdisjoint(scars), tuple(bare_last))


@lru_cache(maxsize=256)
def _legend(say: Language, states: tuple[str, ...], scarred: bool, covers: tuple[_Cover, ...]) -> Markup:
    item = Markup('<li><svg viewBox="-16 -12 32 24" aria-hidden="true">{}</svg>{}</li>')
    mark, listed = Markup('<use href="#mark-{}"/>'), Markup('<ul class="legend">{}</ul>')
    swatch = Markup(
        '<g class="tier-0 in-{0}"><path class="flesh" d="{1}"/><path class="rivets" d="{1}"/></g>'
    )
    names = {name: say(f"status.part.{name}") for name in states}
    names |= {"scar": say("figure.scar")} if scarred else {}
    lists = [
        [item.format(swatch.format(kind, "M-11,-8H11V8H-11Z"), name) for kind, name in covers],
        [item.format(mark.format(key), name) for key, name in names.items()],
    ]
    return Markup().join(listed.format(Markup().join(items)) for items in lists if items)
