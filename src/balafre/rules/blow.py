"""One blow, from the dice to its consequences."""

from fractions import Fraction
from math import floor

from msgspec import Struct
from msgspec.structs import replace

from balafre.base.numbers import ONE
from balafre.base.refusal import Refusal
from balafre.rules import allowed, armour, checks, health, pools, wounds
from balafre.rules.aftermath import conclude
from balafre.rules.character import Character, Check
from balafre.rules.dice import Dice, Roller, die
from balafre.rules.ruleset.model import WEAPON_TYPES, Rules, ZoneId
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import DAMAGE_TYPES

NOWHERE = "none"


class Blow(Struct, frozen=True):
    """`at` is a location's id, a d100 rolled by hand, `NOWHERE`, or `None` to let the rules decide."""

    damage: Dice
    type: str | None = None
    at: str | int | None = None
    ignore_armour: bool = False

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


def type_needed(rules: Rules, target: Character) -> Refusal:
    worn = rules.armours[target.sheet.armour or ""]
    return Refusal("type-needed", name=target.name, armour=worn, choices=list(DAMAGE_TYPES.values()))


def strike(rules: Rules, target: Character, blow: Blow, roller: Roller, rank: int = 1) -> Outcome:
    """Targets of one blow share its damage roll; each `rank` among them has its own location roll."""
    allowed.require(rules, target, "hit")
    if target.dead:
        return target, [step(rules, target, "blow.dead.idle")]
    if blow.type is None and blow.meets_armour and armour.type_matters(rules, target, blow.damage.highest):
        raise type_needed(rules, target)
    faces = roller.roll("damage", blow.damage)
    damage = blow.damage.total(faces)
    key = "blow.damage.rolled" if faces else "blow.damage.given"
    steps = [
        step(rules, target, key, dice=str(blow.damage), faces=list(faces), damage=damage, type=blow.type)
    ]
    struck, net, told = _protect(rules, target, blow, damage)
    steps += told
    if not net:
        return struck, [*steps, step(rules, target, "blow.damage.harmless")]
    location, located = _locate(rules, target, blow, roller, rank)
    struck, told = _suffer(rules, struck, location, net)
    return conclude(rules, target, struck, [*steps, located, *told])


def _protect(rules: Rules, target: Character, blow: Blow, damage: int) -> tuple[Character, int, list[Step]]:
    absorbed, steps = armour.absorption(rules, target, damage, blow.column), list[Step]()
    if blow.column and damage:
        target, steps = armour.wear_out(rules, target, damage, blow.column, absorbed.pieces)
    elif target.sheet.armour and damage:
        key = "armour.ignored.ruled" if blow.from_weapon else "armour.bypassed.type"
        steps.append(
            step(rules, target, "armour.ignored.fall" if blow.type == "fall" else key, type=blow.type)
        )
    if stopped := absorbed.bonus:
        for effect in (each for each in target.effects if each.ca):
            steps.append(step(rules, target, "effect.bonus.ca", label=effect.name, ca=effect.ca))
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
        injury = hurt.injury(location)
        if injury.staunched:
            hurt = hurt.with_injury(location, replace(injury, staunched=False))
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
