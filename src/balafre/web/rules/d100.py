"""Which location each face of the d100 goes to, in a table that may have gaps and overlaps."""

from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.rules.ruleset.validation import span
from balafre.web.rules.draft import RulesDraft, read
from balafre.web.rules.shape import Key, shape_at

FACES = range(1, 101)


class Stretch(NamedTuple):
    """Faces in a row that go to the same `locations`: none in a gap, several in an overlap."""

    first: int
    last: int
    locations: tuple[str, ...]


def stretches(draft: RulesDraft, table: Key) -> list[Stretch]:
    ranges = {}
    for name, row in draft.at(table).items():
        with suppress(Refusal):
            shape = shape_at((*table, name, "d100"))
            low, high = shape.parse(read(shape, row["d100"]))
            ranges[name] = range(low, high + 1)
    found = []
    for names, run in groupby(FACES, lambda face: tuple(name for name in ranges if face in ranges[name])):
        faces = list(run)
        found.append(Stretch(faces[0], faces[-1], names))
    return found


def faults(draft: RulesDraft, table: Key) -> list[Refusal]:
    """All the gaps in one, then each overlap."""
    if draft.at(table) == draft.at(table, draft.base):
        return []
    found = stretches(draft, table)
    gaps = [span(each.first, each.last) for each in found if not each.locations]
    overlaps = [
        Refusal(
            "web.rules.fault.overlap",
            names=[draft.name_of((*table, name)) or "…" for name in each.locations],
            rolls=span(each.first, each.last),
        )
        for each in found
        if len(each.locations) > 1
    ]
    return [Refusal("web.rules.fault.gap", rolls=gaps)] * bool(gaps) + overlaps


def first_gap(draft: RulesDraft, table: Key) -> str:
    return next((span(each.first, each.last) for each in stretches(draft, table) if not each.locations), "")
