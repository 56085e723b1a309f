"""The numbers of an edition. A rules file has exactly this shape."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from balafre.base.names import Named
from balafre.base.numbers import ONE, ZERO

Edition = Literal["pools", "wounds"]
ZoneId = Literal["head", "trunk", "limb"]
Grade = Literal["light", "serious", "critical"]
Condition = Literal["cannot-eat", "coma", "suffocating"]
WeaponType = Literal["slashing", "piercing", "blunt"]
DamageType = Literal["slashing", "piercing", "blunt", "fire", "fall", "poison", "spell"]

GRADES: tuple[Grade, ...] = ("light", "serious", "critical")
WEAPON_TYPES: tuple[WeaponType, ...] = ("slashing", "piercing", "blunt")
HUMAN = "human"

Id = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9-]{0,39}$")]
Amount = Annotated[Fraction, Meta(extra={"low": 0, "high": 1_000})]
Multiplier = Annotated[Fraction, Meta(extra={"low": Fraction(1, 100), "high": 100})]
Share = Annotated[Fraction, Meta(extra={"low": 0, "high": 1})]
Percent = Annotated[int, Meta(ge=0, le=1_000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]
Face = Annotated[int, Meta(ge=1, le=100)]
Signed = Annotated[int, Meta(ge=-1_000, le=1_000)]
Times = Annotated[int, Meta(ge=0, le=100)]


class Settings(Struct, frozen=True):
    bleeding: Literal["by-zone", "quarters", "eighths", "off"] = "by-zone"
    movement: Literal["each-location", "both-legs"] = "each-location"
    merging: Literal["location", "body"] = "location"
    rounding: Literal["exact", "down", "up"] = "exact"
    spl_percent: Amount = ONE
    shock_threshold: Multiplier | None = ONE
    suffocation_turns: Count | None = None
    turn_seconds: Count = 10
    clotting: Count | None = None


class Health(Struct, frozen=True):
    hp_per_score: Multiplier
    death_per_score: Amount
    check_die: Annotated[int, Meta(ge=2, le=1_000)]
    check_per_point: Face
    usual_score: tuple[Count, Count]


class Zone(Struct, frozen=True):
    factor: Amount
    bleed_steps: Face
    eighths_divisor: Multiplier


class Penalty(Struct, frozen=True, omit_defaults=True):
    """Percentages: on every action, on physical ones, and on those that use the injured limb."""

    general: Percent = 0
    physical: Percent = 0
    limb: Percent = 0


class WoundEffect(Penalty, frozen=True, omit_defaults=True):
    condition: Condition | None = None
    disables: bool = False


class Pools(Struct, frozen=True):
    penalty_per_quarter: dict[ZoneId, Penalty]


class Threshold(Struct, frozen=True):
    """Net damage of `points + per_score × score`; or, if `strict`, more than that."""

    points: Amount
    per_score: Amount
    strict: bool = False


class Thresholds(Struct, frozen=True):
    serious: Threshold
    critical: Threshold


class Wounds(Struct, frozen=True):
    light_per_serious: Annotated[int, Meta(ge=2, le=100)]
    serious_per_critical: Annotated[int, Meta(ge=2, le=100)]
    shares: dict[Grade, Share]
    thresholds: dict[ZoneId, Thresholds]
    effects: dict[Id, dict[Grade, WoundEffect]]


class Rest(Struct, frozen=True):
    hp_per_day: Amount
    pool_per_day: Amount = ZERO
    light_days: Count | None = None
    serious_days: Count | None = None
    critical_days: Count | None = None


class Paces(Struct, frozen=True):
    """How many days of healing one day is worth."""

    march: Times = 0
    rest: Times = 1
    nursed: Times = 2

    def of(self, pace: str) -> int:
        return {"march": self.march, "rest": self.rest, "nursed": self.nursed}[pace]


class Aim(Struct, frozen=True):
    """What aiming at each zone takes off the skill."""

    head: Percent = 40
    trunk: Percent = 10
    limb: Percent = 20

    def of(self, zone: ZoneId) -> int:
        return {"head": self.head, "trunk": self.trunk, "limb": self.limb}[zone]


class Scars(Struct, frozen=True):
    """A blow that takes a location to this share leaves a scar."""

    share: Annotated[Fraction, Meta(extra={"low": Fraction(1, 100), "high": 1})] = Fraction(1, 2)


class Preset(Named, frozen=True, kw_only=True, omit_defaults=True):
    """An effect to start from. `lose` and `gain` are dice."""

    turns: Count | None = None
    days: Count | None = None
    ca: Percent = 0
    ced: Signed = 0
    penalty: Signed = 0
    lose: str | None = None
    gain: str | None = None
    helpless: bool = False
    type: DamageType | None = None


class Helpless(Struct, frozen=True):
    bound_penalty: Percent
    bound_range: tuple[Percent, Percent]
    blind_penalty: Percent


class Protection(Struct, frozen=True):
    deflection: Percent = 0
    ca: Percent = 0


class Armour(Named, frozen=True, kw_only=True, omit_defaults=True):
    """One piece with its own `pd`, or two `layers` (outer first) that wear apart."""

    slashing: Protection
    piercing: Protection
    blunt: Protection
    spl: Annotated[int, Meta(ge=-100, le=100)] = 0
    pd: Count | None = None
    layers: tuple[str, ...] = ()

    def against(self, kind: str) -> Protection:
        return {"slashing": self.slashing, "piercing": self.piercing, "blunt": self.blunt}[kind]


class Limb(Named, frozen=True, kw_only=True, omit_defaults=True):
    """An arm wields a weapon and a leg carries; a wing or a tail is `other`."""

    role: Literal["arm", "leg", "other"]


class Location(Named, frozen=True, kw_only=True, omit_defaults=True):
    d100: tuple[Face, Face]
    pool: Multiplier
    zone: ZoneId
    limb: str | None = None
    below: str | None = None
    effects: str = ""
    feminine: bool = False


class Body(Named, frozen=True, kw_only=True, omit_defaults=True):
    locations: dict[Id, Location]
    limbs: dict[Id, Limb] = {}

    def at(self, roll: int) -> str:
        return next(key for key, place in self.locations.items() if place.d100[0] <= roll <= place.d100[1])

    def with_parts_below(self, *locations: str) -> list[str]:
        parts = list(locations)
        for part in parts:
            parts += [key for key, at in self.locations.items() if at.below == part and key not in parts]
        return parts

    def with_role(self, role: str) -> list[str]:
        return [key for key, limb in self.limbs.items() if limb.role == role]

    def arms(self, side: str = "both") -> list[str]:
        """An arm is on the `left` or the `right` if its id says so. Any other side means them all."""
        arms = self.with_role("arm")
        return [arm for arm in arms if side in arm.split("-")] if side in ("left", "right") else arms

    def piece_for(self, location: str) -> Literal["helmet", "bracers", "greaves"] | None:
        """The piece of armour that can cover it."""
        place = self.locations[location]
        if place.limb is None:
            return "helmet" if place.zone == "head" else None
        role = self.limbs[place.limb].role
        return "bracers" if role == "arm" else "greaves" if role == "leg" else None

    def parts_of(self, limb: str | None) -> list[str]:
        return [key for key, place in self.locations.items() if place.limb == limb]


class Rules(Struct, frozen=True, kw_only=True):
    edition: Edition
    name: str = ""
    settings: Settings
    health: Health
    zones: dict[ZoneId, Zone]
    pools: Pools
    wounds: Wounds
    rest: Rest
    helpless: Helpless
    armours: dict[Id, Armour]
    bodies: dict[Id, Body]
    effects: dict[Id, Preset] = {}
    aim: Aim = Aim()
    paces: Paces = Paces()
    scars: Scars = Scars()
    # Ids of the rules whose numbers a rules file changed, which makes them house rules.
    altered: tuple[str, ...] = ()
