"""One blow, from the dice to its consequences."""

from fractions import Fraction
from math import floor
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from balafre.base.numbers import ONE
from balafre.base.refusal import Refusal
from balafre.rules import allowed, armour, checks, creatures, effects, health, pools, wounds
from balafre.rules.aftermath import conclude
from balafre.rules.character import SUIT, Character, Check, Slot
from balafre.rules.dice import Dice, Roller, die
from balafre.rules.ruleset.model import WEAPON_TYPES, Rules, ZoneId
from balafre.rules.steps import Outcome, Step, label_of, step
from balafre.rules.terms import DAMAGE_TYPES

NOWHERE = "none"


class Blow(Struct, frozen=True):
    """`at` is a location's id, a d100 rolled by hand, `NOWHERE`, or `None` to let the rules decide.

    If it is `aimed`, `at` is what the attacker chose. `effect` is the preset that its weapon lays.
    """

    damage: Dice
    type: str | None = None
    at: str | int | None = None
    ignore_armour: bool = False
    aimed: bool = False
    effect: str | None = None

    @property
    def from_weapon(self) -> bool:
        return self.type is None or self.type in WEAPON_TYPES

    @property
    def meets_armour(self) -> bool:
        return self.from_weapon and not self.ignore_armour

    @property
    def column(self) -> str | None:
        """The column of the armour table that it meets, if any."""
        return (self.type or WEAPON_TYPES[0]) if self.meets_armour else None


class Landing(NamedTuple):
    """Where a blow falls, what covers that place, and the steps that say so."""

    location: str | None
    slot: Slot
    steps: list[Step]


def slots_met(rules: Rules, target: Character, blow: Blow) -> dict[Slot, int]:
    """On how many faces of the d100 the blow meets each piece of armour, or the suit."""
    if not _depends_on_place(target, blow) or blow.at == NOWHERE:
        return {SUIT: 100}
    body, faces = health.body_of(rules, target), dict[Slot, int]()
    if blow.at is not None:
        return {armour.slot_at(rules, target, blow.at if isinstance(blow.at, str) else body.at(blow.at)): 100}
    for location, place in body.locations.items():
        slot = armour.slot_at(rules, target, location)
        faces[slot] = faces.get(slot, 0) + place.d100[1] - place.d100[0] + 1
    return faces


def _depends_on_place(target: Character, blow: Blow) -> bool:
    return target.sheet.has_pieces and blow.meets_armour and not target.sheet.minor


def type_refusal(rules: Rules, target: Character, blow: Blow, rolled_to_hit: bool = False) -> Refusal | None:
    """A blow with no type is refused wherever the type could change anything, whatever the dice then say."""
    if blow.type is not None:
        return None
    choices = list(DAMAGE_TYPES.values())
    for slot in slots_met(rules, target, blow) if blow.meets_armour else ():
        deflections = {armour.deflection(rules, target, kind, slot) for kind in WEAPON_TYPES if rolled_to_hit}
        if len(deflections) > 1 or armour.type_matters(rules, target, blow.damage.highest, slot):
            worn = rules.armours[armour.worn(target.sheet, slot) or ""]
            return Refusal("type-needed", name=target.name, armour=worn, choices=choices)
    if creatures.type_matters(target.sheet):
        return Refusal("type-needed-creature", name=target.name, choices=choices)
    return None


def early_landing(rules: Rules, target: Character, blow: Blow, roller: Roller, rank: int) -> Landing | None:
    """Armour in pieces needs the location first. Otherwise it is rolled only if something gets through."""
    if not _depends_on_place(target, blow):
        return None
    location, located = _locate(rules, target, blow, roller, rank)
    slot = armour.slot_at(rules, target, location)
    if slot == SUIT:
        return Landing(location, slot, [located])
    row = armour.worn(target.sheet, slot)
    key = "armour.piece.covers" if row else "armour.piece.bare"
    return Landing(
        location, slot, [located, step(rules, target, key, location=location, piece=slot, armour=row)]
    )


def strike(
    rules: Rules,
    target: Character,
    blow: Blow,
    roller: Roller,
    rank: int = 1,
    *,
    spent: bool = False,
    landing: Landing | None = None,
) -> Outcome:
    """Targets of one blow share its damage roll; each `rank` among them has its own location roll.

    `spent` is whether the target's go is, for a weapon that stuns. An attack may already know its `landing`.
    """
    allowed.require(rules, target, "hit")
    if target.dead:
        return target, [step(rules, target, "blow.dead.idle")]
    if refusal := type_refusal(rules, target, blow):
        raise refusal
    faces = roller.roll("damage", blow.damage)
    damage = blow.damage.total(faces)
    key = "blow.damage.rolled" if faces else "blow.damage.given"
    steps = [
        step(rules, target, key, dice=str(blow.damage), faces=list(faces), damage=damage, type=blow.type)
    ]
    if landing is None and (landing := early_landing(rules, target, blow, roller, rank)):
        steps += landing.steps
    struck, net, told = _protect(rules, target, blow, damage, landing.slot if landing else SUIT)
    steps += told
    if net and (factor := target.sheet.factor(blow.type)) != 1:
        before, net = net, creatures.taken(target.sheet, blow.type, net)
        values = {"type": blow.type, "before": before, "after": net}
        steps.append(step(rules, target, "creature.takes.blow", factor=factor, **values))
    if not net:
        return struck, [*steps, step(rules, target, "blow.damage.harmless")]
    if landing:
        location = landing.location
    else:
        location, located = _locate(rules, target, blow, roller, rank)
        steps.append(located)
    struck, told = _suffer(rules, struck, location, net)
    steps += told
    struck, told = _linger(rules, struck, blow, spent)
    return conclude(rules, target, struck, [*steps, *creatures.spared(rules, target, struck), *told])


def _protect(
    rules: Rules, target: Character, blow: Blow, damage: int, slot: Slot
) -> tuple[Character, int, list[Step]]:
    absorbed, steps = armour.absorption(rules, target, damage, blow.column, slot), list[Step]()
    if blow.column and damage:
        target, steps = armour.wear_out(rules, target, damage, blow.column, absorbed.pieces, slot)
    elif target.sheet.armour and damage:
        key = "armour.ignored.ruled" if blow.from_weapon else "armour.bypassed.type"
        steps.append(
            step(rules, target, "armour.ignored.fall" if blow.type == "fall" else key, type=blow.type)
        )
    if stopped := absorbed.bonus:
        for effect in (each for each in target.effects if each.ca):
            steps.append(step(rules, target, "effect.bonus.ca", **label_of(effect), ca=effect.ca))
        values = {"stopped": stopped, "damage": absorbed.through + stopped, "through": absorbed.through}
        steps.append(step(rules, target, "armour.bonus.stopped", **values))
    return target, absorbed.through, steps


def _locate(
    rules: Rules, target: Character, blow: Blow, roller: Roller, rank: int
) -> tuple[str | None, Step]:
    if target.sheet.minor:
        return None, step(rules, target, "health.minor.unlocated")
    if blow.at == NOWHERE or (blow.at is None and not blow.from_weapon):
        return None, step(rules, target, "blow.unlocated.whole")
    if isinstance(blow.at, str):
        return blow.at, step(rules, target, "blow.location.named", location=blow.at)
    roll = blow.at or roller.roll(f"location-{rank}", die(100))[0]
    location = health.body_of(rules, target).at(roll)
    return location, step(rules, target, "body.table.rolled", location=location, roll=roll)


def _linger(rules: Rules, target: Character, blow: Blow, spent: bool) -> Outcome:
    """What a blow that has cost PV leaves on the living: a stop to regeneration, and its weapon's effect."""
    steps = list[Step]()
    if health.cannot_live(rules, target):
        return target, steps
    if creatures.sears(target.sheet, blow.type):
        target = replace(target, seared=True)
        steps.append(step(rules, target, "creature.regenerates.seared"))
    if blow.effect:
        steps.append(step(rules, target, "weapon.effect.laid", preset=blow.effect))
        target, told = effects.laid(rules, target, effects.of_preset(rules, blow.effect), spent)
        steps += told
    return target, steps


def toll(
    rules: Rules, zone: ZoneId | None, shock: Fraction | None, net: int
) -> tuple[Fraction, Check | None]:
    """The global PV that a net damage costs, and the check that it calls for from the `shock` limit on."""
    loss = health.rounded(rules, net * rules.zones[zone].factor if zone else Fraction(net))
    return loss, Check("resistance", floor(loss - shock)) if shock is not None and loss >= shock else None


def _suffer(rules: Rules, target: Character, location: str | None, net: int) -> Outcome:
    zone = health.place_of(rules, target, location).zone if location else None
    factor, shock = rules.zones[zone].factor if zone else ONE, health.shock_limit(rules, target)
    loss, check = toll(rules, zone, shock, net)
    hurt, before, steps = replace(target, lost=target.lost + loss), health.hp(rules, target), []
    if check:
        hurt = hurt.owing(check)
    if location:
        hurt = hurt.with_bandage(location, False)
        if target.injury(location).staunched:
            steps.append(step(rules, target, "care.staunch.reopened", location=location))
        hurt, told = (pools.drain if rules.edition == "pools" else wounds.inflict)(rules, hurt, location, net)
        steps += told
    if loss != net * factor:
        steps.append(step(rules, target, "health.rounding.applied", exact=net * factor, rounded=loss))
    key = "blow.loss.plain" if factor == 1 else "blow.loss.multiplied"
    hp = {"loss": loss, "before": before, "after": before - loss}
    steps.append(step(rules, target, key, net=net, factor=factor, location=location, **hp))
    if check and health.state(rules, hurt) == "conscious":
        values = {"penalty": check.penalty, "target": checks.target(hurt, check)}
        steps.append(step(rules, target, "check.resistance.due", loss=loss, limit=shock, **values))
    return hurt, steps
