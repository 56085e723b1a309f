"""What a set of rules must satisfy beyond the type of each value."""

from collections.abc import Iterable, Mapping
from typing import TypeVar, get_args

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import Named, fold, tidy
from balafre.base.refusal import Refusal, located
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import GRADES, HUMAN, Armour, Body, Location, Preset, Rules, ZoneId
from balafre.rules.terms import FIELDS, NONE

N = TypeVar("N", bound=Named)

_MOST_ROWS = 200
_ZONE_EFFECTS = {"head": "head", "trunk": "chest", "limb": "limb"}
_RESERVED = ("none", "general", "physical", "mental")
_NO_NAME = {"", NONE.fr, NONE.en, *NONE.aliases}


def usual_effects(rules: Rules, key: str, place: Location) -> str:
    """The row of wound effects for a location that names none: that of its own id, or else its zone's."""
    return key if key in rules.wounds.effects else _ZONE_EFFECTS[place.zone]


def completed(rules: Rules) -> Rules:
    """Fill in what a file may leave out: names, and the row of wound effects that a location uses."""

    def with_effects(key: str, place: Location) -> Location:
        return replace(place, effects=place.effects or usual_effects(rules, key, place))

    def whole(body: Body) -> Body:
        by_roll = dict(sorted(body.locations.items(), key=lambda row: row[1].d100))
        locations = {key: with_effects(key, place) for key, place in _named(by_roll).items()}
        used = {place.limb for place in locations.values()}
        limbs = {key: limb for key, limb in _named(body.limbs).items() if key in used}
        return replace(body, locations=locations, limbs=limbs)

    bodies = {key: whole(body) for key, body in _named(rules.bodies).items()}
    return replace(rules, armours=_named(rules.armours), bodies=bodies, effects=_named(rules.effects))


def _named(rows: Mapping[str, N]) -> dict[str, N]:
    """An alias gives way to a row of that very name: `cou` means the throat until a body has a neck."""
    owners = {fold(label): key for key, row in rows.items() for label in (key, row.fr, row.en)}
    return {
        key: replace(
            row,
            fr=row.fr or row.en or key,
            en=row.en or row.fr or key,
            aliases=tuple(alias for alias in row.aliases if owners.get(fold(alias), key) == key),
        )
        for key, row in rows.items()
    }


def validate(rules: Rules) -> None:
    zones = get_args(ZoneId)
    _complete("zones", rules.zones, zones)
    _complete("pools.penalty_per_quarter", rules.pools.penalty_per_quarter, zones)
    _complete("wounds.thresholds", rules.wounds.thresholds, zones)
    _complete("wounds.shares", rules.wounds.shares, GRADES)
    _complete("bodies", rules.bodies, [HUMAN])
    _ordered("health.usual_score", rules.health.usual_score)
    _ordered("helpless.bound_range", rules.helpless.bound_range)
    low, high = rules.helpless.bound_range
    if not low <= rules.helpless.bound_penalty <= high:
        value = rules.helpless.bound_penalty
        raise Refusal("out-of-range", what="helpless.bound_penalty", value=value, low=low, high=high)
    _distinct("armours", rules.armours)
    _distinct("bodies", rules.bodies)
    for key, armour in rules.armours.items():
        with located("at-key", key=f"armours.{key}"):
            _armour(rules, armour)
    for key, body in rules.bodies.items():
        _body(rules, f"bodies.{key}", body)
    _distinct("effects", rules.effects)
    for key, effect in rules.effects.items():
        _preset(f"effects.{key}", effect)


def _preset(key: str, effect: Preset) -> None:
    if effect.turns and effect.days:
        raise Refusal("at-key", key=f"{key}.days", cause=Refusal("turns-and-days"))
    for name in ("fr", "en"):
        with located("at-key", key=f"{key}.{name}"):
            tidy(getattr(effect, name), FIELDS["effect"], limits.NAME_LENGTH)
    for name in ("lose", "gain"):
        if (formula := getattr(effect, name)) is not None:
            with located("at-key", key=f"{key}.{name}"):
                parse_dice(formula)


def must_use_effects(rules: Rules, added: Iterable[str]) -> None:
    """A new row that no location uses is a misspelt one, and would change nothing."""
    used = {place.effects for body in rules.bodies.values() for place in body.locations.values()}
    for key in added:
        if key not in used:
            raise Refusal(
                "at-key", key=f"wounds.effects.{key}", cause=Refusal("exchange.rules.unused-effects")
            )


def _complete(key: str, table: Iterable[str], needed: Iterable[str]) -> None:
    for name in needed:
        if name not in table:
            raise Refusal("key-missing", key=f"{key}.{name}")


def _ordered(key: str, span: tuple[int, int]) -> None:
    if span[0] > span[1]:
        raise Refusal("at-key", key=key, cause=Refusal("range-backwards", low=span[0], high=span[1]))


def _distinct(key: str, rows: Mapping[str, Named]) -> None:
    """Two rows with one name could not be told apart when typed."""
    if len(rows) > _MOST_ROWS:
        raise Refusal("at-key", key=key, cause=Refusal("too-many-rows", most=_MOST_ROWS))
    owners: dict[str, str] = {}
    for name, row in rows.items():
        with located("at-key", key=f"{key}.{name}"):
            for label in (name, row.fr, row.en):
                if name in _RESERVED or fold(label) in _NO_NAME:
                    raise Refusal("reserved-id", typed=label)
                if (other := owners.setdefault(fold(label), name)) != name:
                    raise Refusal("same-name", name=label, other=other)


def _armour(rules: Rules, armour: Armour) -> None:
    due = 2 if armour.pd is None else 0
    if not len(armour.layers) == len(set(armour.layers)) == due:
        raise Refusal("armour-shape")
    pieces = [key for key, piece in rules.armours.items() if not piece.layers]
    for layer in armour.layers:
        _refers(layer, pieces)


def _refers(name: str, known: Iterable[str]) -> None:
    if name not in (choices := list(known)):
        raise Refusal("not-a-choice", typed=name, choices=choices or ["—"])


def _body(rules: Rules, key: str, body: Body) -> None:
    _distinct(f"{key}.locations", body.locations)
    _distinct(f"{key}.limbs", body.limbs)
    for name, place in body.locations.items():
        at = f"{key}.locations.{name}"
        _ordered(f"{at}.d100", place.d100)
        with located("at-key", key=f"{at}.effects"):
            _refers(place.effects, rules.wounds.effects)
        with located("at-key", key=f"{at}.limb"):
            if (place.zone == "limb") != (place.limb is not None):
                raise Refusal("limb-and-zone")
            if place.limb is not None:
                _refers(place.limb, body.limbs)
    for name, place in body.locations.items():
        with located("at-key", key=f"{key}.locations.{name}.below"):
            if place.below is not None:
                _refers(place.below, body.parts_of(place.limb) if place.limb else [])
    with located("at-key", key=f"{key}.locations"):
        _no_cycle(body)
        _covers_d100(body)


def _no_cycle(body: Body) -> None:
    for name in body.locations:
        chain = [name]
        while above := body.locations[chain[-1]].below:
            if above in chain:
                raise Refusal("parts-cycle", parts=" → ".join([*chain[chain.index(above) :], above]))
            chain.append(above)


def _covers_d100(body: Body) -> None:
    """Locations are sorted by roll."""
    reached, previous = 0, ""
    for name, place in body.locations.items():
        low, high = place.d100
        if low <= reached:
            raise Refusal("d100-overlap", first=previous, second=name, rolls=span(low, min(high, reached)))
        if low > reached + 1:
            raise Refusal("d100-gap", rolls=span(reached + 1, low - 1))
        reached, previous = high, name
    if reached < 100:
        raise Refusal("d100-gap", rolls=span(reached + 1, 100))


def span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"
