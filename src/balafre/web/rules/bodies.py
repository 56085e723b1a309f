"""The body whose table is on show, with its figure and its d100."""

from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.render.figure import Look, figure
from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.model import HUMAN, Body, Limb, Location
from balafre.rules.ruleset.validation import completed
from balafre.text.language import capital
from balafre.views.status import status_of
from balafre.web.rules import d100
from balafre.web.rules.draft import RulesDraft, read
from balafre.web.rules.fields import Field, Fields, Grid
from balafre.web.rules.shape import Key, dotted, shape_at


class Face(NamedTuple):
    """A stretch of the d100. Its `kind` is a zone, `gap` or `overlap`."""

    first: int
    width: int
    kind: str
    title: str


class ShownBody(NamedTuple):
    key: str
    title: str
    # The title of each body, and whether it has a fault.
    tabs: dict[str, tuple[str, bool]]
    fields: list[Field]
    locations: Grid
    limbs: Grid
    bar: list[Face]
    faults: list[str]
    figure: Markup
    can_remove: bool


def shown_body(fields: Fields, wanted: str) -> ShownBody:
    draft, names = fields.draft, list(fields.draft.document["bodies"])
    body = ("bodies", wanted if wanted in names else names[0])
    table, faulty = (*body, "locations"), {key[:2] for key in fields.faults}
    own = [fields.field((*body, *each)) for each in shape_at(body).values()]
    faults = [capital(draft.say.refusal(each)) for each in d100.faults(draft, table)]
    return ShownBody(
        dotted(body),
        fields.title(body),
        {name: (fields.title(("bodies", name)), ("bodies", name) in faulty) for name in names},
        own,
        fields.grid(table),
        fields.grid((*body, "limbs")),
        [_face(fields, table, each) for each in d100.stretches(draft, table)],
        faults or [*filter(None, map(fields.fault, (table, body, body[:1])))],
        _figure(draft, body, fields.title(body)),
        body[1] != HUMAN,
    )


def _face(fields: Fields, table: Key, stretch: d100.Stretch) -> Face:
    rows = [(*table, name) for name in stretch.locations]
    kind = "overlap" if rows[1:] else f"zone-{fields.draft.at(rows[0])['zone']}" if rows else "gap"
    return Face(stretch.first, stretch.last - stretch.first + 1, kind, ", ".join(map(fields.title, rows)))


def _figure(draft: RulesDraft, body: Key, title: str) -> Markup:
    """Of the rows that are sound enough to be drawn, so that it follows the table as that is typed."""
    limbs = {}
    for name, limb in draft.at((*body, "limbs")).items():
        limbs[name] = Limb(role=limb["role"] if limb["role"] in ("arm", "leg") else "other")
    places = {}
    for name, row in draft.at((*body, "locations")).items():
        shape = shape_at(key := (*body, "locations", name))
        given = {"zone": row["zone"], "pool": 1, "fr": draft.name_of(key) or "…"}
        if (row["zone"] == "limb") == (row["limb"] in limbs):
            with suppress(Refusal):
                places[name] = replace(
                    shape.parse(given | {"d100": read(shape["d100"], row["d100"])}),
                    limb=row["limb"] if row["limb"] in limbs else None,
                )
    if not any(each.limb is None for each in places.values()):
        return Markup()
    # Each hangs only from one that is already in place, which leaves no cycle.
    placed: dict[str, Location] = {}
    while waiting := [name for name in places if name not in placed]:
        above = {name: draft.at((*body, "locations", name, "below")) for name in waiting}
        name = next((each for each in waiting if above[each] not in waiting), waiting[0])
        hangs = above[name] in placed and places[name].limb and placed[above[name]].limb == places[name].limb
        placed[name] = replace(places[name], below=above[name] if hangs else None)
    rules = completed(replace(draft.in_force, bodies={HUMAN: Body(locations=placed, limbs=limbs)}))
    return figure(draft.say, status_of(rules, Character(Sheet(title, 1))), Look(rolls=True))
