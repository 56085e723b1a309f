"""Weapons: which one is meant, and what the arms that hold it suffer."""

from collections.abc import Iterator

from msgspec.structs import replace

from balafre.base.names import choose, fold
from balafre.base.refusal import Refusal
from balafre.rules import health, sheets
from balafre.rules.character import NO_WEAPON, Character, Sheet, Weapon, body_of
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import FIELDS


def carried(sheet: Sheet) -> tuple[Weapon, ...]:
    """A damage type alone makes no weapon."""
    return sheet.named_weapons if sheet.skill is None and sheet.damage is None else sheet.weapons


def default(sheet: Sheet) -> Weapon:
    """The first that is complete, else the sheet's own."""
    complete = (weapon for weapon in sheet.weapons if None not in (weapon.skill, weapon.damage))
    return next(complete, sheet.own_weapon)


def find(character: Character, typed: str) -> Weapon:
    weapons = character.sheet.named_weapons
    if not weapons:
        raise Refusal("no-weapons", name=character.name, typed=typed)
    names = {rank: weapon.name for rank, weapon in enumerate(weapons)}
    return weapons[choose(typed, {rank: [name] for rank, name in names.items()}, names, FIELDS["weapon"])]


def arms_for(rules: Rules, character: Character, weapon: Weapon) -> list[str]:
    """The arms that it needs; for `either` hand, those to choose from."""
    return [] if weapon.hands == "none" else body_of(rules, character).arms(weapon.hands)


def can_hold(rules: Rules, character: Character, weapon: Weapon) -> bool:
    """An arm with a disabled part holds nothing. A body that has no arms bites or claws."""
    arms, unusable = arms_for(rules, character, weapon), health.unusable_limbs(rules, character)
    if arms and weapon.hands == "either":
        return not unusable.issuperset(arms)
    return unusable.isdisjoint(arms)


def penalty(rules: Rules, character: Character, weapon: Weapon) -> int | None:
    """That of the arm or arms that hold it; `None` if they cannot."""
    if not can_hold(rules, character, weapon):
        return None
    suffered, unusable = health.penalties(rules, character), health.unusable_limbs(rules, character)
    usable = [suffered[arm] for arm in arms_for(rules, character, weapon) if arm not in unusable]
    return min(usable, default=0) if weapon.hands == "either" else sum(usable)


def give(
    rules: Rules,
    character: Character,
    name: str,
    skill: int | None = None,
    damage: str | int | None = None,
    type: str | None = None,
    hands: str | None = None,
    effect: str | None = None,
) -> Outcome:
    """Add a weapon, or change the one of that whole name, which keeps whatever is not given."""
    held = {fold(weapon.name): weapon for weapon in character.sheet.weapons}
    old = held.get(fold(name), Weapon(name))
    dice = None if damage is None else str(damage)
    given = {"skill": skill, "damage": dice, "type": type, "hands": hands, "effect": effect}
    held[fold(name)] = replace(old, **{key: value for key, value in given.items() if value is not None})
    return _rearmed(rules, character, sheets.check_field(rules, "weapons", tuple(held.values())))


def drop(rules: Rules, character: Character, typed: str) -> Outcome:
    dropped = find(character, typed)
    return _rearmed(rules, character, tuple(each for each in character.sheet.weapons if each != dropped))


def _rearmed(rules: Rules, character: Character, weapons: tuple[Weapon, ...]) -> Outcome:
    after = replace(character, sheet=replace(character.sheet, weapons=weapons))
    sheets.must_have_arms(rules, after.sheet)
    return after, list(changes(rules, character, after)) or [step(rules, after, "gm.sheet.idle")]


def changes(rules: Rules, before: Character, after: Character) -> Iterator[Step]:
    had, has = ({weapon.name: weapon for weapon in each.sheet.named_weapons} for each in (before, after))
    yield from (step(rules, after, "weapon.choice.dropped", weapon=name) for name in had if name not in has)
    for name, weapon in has.items():
        if weapon != had.get(name):
            key = "weapon.choice.changed" if name in had else "weapon.choice.given"
            values = {"damage": weapon.damage, "type": weapon.type, "hands": weapon.hands}
            yield step(rules, after, key, weapon=name, skill=weapon.skill, **values)
            yield from _effect_change(rules, after, had.get(name, NO_WEAPON), weapon)
    old, new = before.sheet.own_weapon, after.sheet.own_weapon
    if old.hands != new.hands:
        yield step(rules, after, "weapon.hands.changed", hands=new.hands)
    yield from _effect_change(rules, after, old, new)


def _effect_change(rules: Rules, character: Character, old: Weapon, new: Weapon) -> Iterator[Step]:
    if old.effect != new.effect:
        key = "weapon.effect.given" if new.effect else "weapon.effect.removed"
        yield step(rules, character, key, preset=new.effect or old.effect)
