"""The human's outlines, shared out among the locations of a house table that has two arms and two legs."""

from functools import lru_cache

from balafre.render.schematic import side_of
from balafre.render.silhouette import HUMAN, Shape, Silhouette
from balafre.rules.ruleset.model import Body

# By zone; or by a limb's role, and its side. Each from the top down.
Region = tuple[str, int]
_LIMBS = {"arm": ("shoulder", "upper-arm", "forearm", "hand"), "leg": ("thigh", "shin", "foot")}
_OUTLINES: dict[Region, list[str]] = {
    ("head", 0): ["head", "throat"],
    ("trunk", 0): ["chest", "abdomen"],
    **{
        (role, side_of(side)): [f"{side}-{part}" for part in parts]
        for role, parts in _LIMBS.items()
        for side in ("left", "right")
    },
}


def silhouette_for(body: Body) -> Silhouette | None:
    """`None` unless it is plain where each location goes."""
    if len({place.limb for place in body.locations.values()} - {None}) != 2 * len(_LIMBS):
        return None
    regions = (
        (key, (body.limbs[place.limb].role, side_of(place.limb)) if place.limb else (place.zone, 0))
        for key, place in body.locations.items()
    )
    return _shared_out(tuple(regions))


@lru_cache(maxsize=32)
def _shared_out(regions: tuple[tuple[str, Region], ...]) -> Silhouette | None:
    shapes: dict[str, Shape] = {}
    for region, outlines in _OUTLINES.items():
        if not (owners := _owners([key for key, each in regions if each == region], outlines)):
            return None
        for key in dict.fromkeys(owners):
            shapes[key] = _joined(
                [name for name, owner in zip(outlines, owners, strict=True) if owner == key]
            )
    return HUMAN._replace(shapes=shapes) if len(shapes) == len(regions) else None


def _owners(locations: list[str], outlines: list[str]) -> list[str]:
    """Ours keep their outline. The others go to the one location that is not ours, or to a neighbour."""
    strangers = [key for key in locations if key not in outlines]
    if strangers[1:] or not locations:
        return []
    owners, above = [], next((name for name in outlines if name in locations), "")
    for name in outlines:
        above = name if name in locations else above
        owners.append(strangers[0] if strangers and name not in locations else above)
    return owners


def _joined(names: list[str]) -> Shape:
    """Its marks and its label are those of the middle one."""
    outline = " ".join(HUMAN.shapes[name].outline for name in names)
    return HUMAN.shapes[names[(len(names) - 1) // 2]]._replace(outline=outline)
