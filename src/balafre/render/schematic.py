"""Where the boxes go in the diagram of any body: its core down the middle, and its limbs on their sides."""

from typing import NamedTuple

from balafre.rules.ruleset.model import Body

BOX_WIDTH, BOX_HEIGHT = 132, 62
COLUMN, _ROW, _TOP, _BETWEEN_LIMBS = 152, 72, 34, 14


class Box(NamedTuple):
    """`x` is its middle and `y` its top. It hangs from the box of `parent`."""

    x: int
    y: int
    parent: str | None


def side_of(key: str | None) -> int:
    """The body faces the viewer, so its right is drawn on the left."""
    return {"left": 1, "right": -1}.get((key or "").partition("-")[0], 0)


def layout(body: Body) -> dict[str, Box]:
    boxes: dict[str, Box] = {}
    core = list(body.parts_of(None))
    # Some tables count from the feet up.
    if core and body.locations[core[-1]].zone == "head" != body.locations[core[0]].zone:
        core.reverse()
    core.sort(key=lambda key: body.locations[key].zone != "head")
    for row, key in enumerate(core):
        boxes[key] = Box(0, _TOP + row * _ROW, core[row - 1] if row else None)
    trunk = [key for key in core if body.locations[key].zone == "trunk"] or core
    bottom = {0: _TOP + len(core) * _ROW, -1: _TOP + _ROW, 1: _TOP + _ROW}
    for limb in body.limbs:
        side = side_of(limb)
        tops = [key for key in body.parts_of(limb) if body.locations[key].below is None]
        for key in (part for top in tops for part in body.with_parts_below(top)):
            y = bottom[side]
            nearest = min(trunk, key=lambda part: abs(boxes[part].y - y), default=None)
            boxes[key] = Box(side * COLUMN, y, body.locations[key].below or nearest)
            bottom[side] += _ROW
        bottom[side] += _BETWEEN_LIMBS
    return boxes
