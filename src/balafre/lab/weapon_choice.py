"""Which of their weapons a simulated fighter takes up. It is our house rule."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from balafre.lab import budgets
from balafre.rules import effects, weapons
from balafre.rules.character import NO_WEAPON, Character, Sheet, Weapon
from balafre.rules.dice import Dice, parse_dice
from balafre.rules.ruleset.model import Rules

_FACES_COUNTED = 400
_ORDINARY = Sheet("", 1)


def ways(dice: Dice) -> Counter[int]:
    """In how many ways each sum comes up, before it stops at 0."""
    terms = [
        Counter(range(1, faces + 1) if number > 0 else range(-faces, 0))
        for number, faces in dice.groups
        for _ in range(abs(number))
    ]
    for each in dice.scaled:
        terms.append(Counter())
        for rolled, count in ways(each.dice).items():
            terms[-1][each.of(rolled)] += count
    found = Counter({dice.bonus: 1})
    for term in terms:
        found, before = Counter(), found
        for (total, count), (added, times) in product(before.items(), term.items()):
            found[total + added] += count * times
    return found


@lru_cache(maxsize=512)
def mean(dice: Dice) -> Fraction:
    """Of the total. For a great many faces, it is taken as halfway between the least and the most.

    >>> [str(mean(parse_dice(typed))) for typed in ("2d6+2", "(1d8+2)/2", "1d20-10", "100d100")]
    ['9', '3', '11/4', '5050']
    """
    if sum(dice.sides) > _FACES_COUNTED or dice.span[1] - dice.span[0] > 4 * _FACES_COUNTED:
        return Fraction(max(0, sum(dice.span)), 2)
    found = ways(dice)
    return Fraction(sum(max(0, total) * times for total, times in found.items()), found.total())


def _harm(rules: Rules, weapon: Weapon, target: Sheet) -> Fraction:
    """The mean damage that they take from it, and the mean total loss from its effect. Armour aside."""
    harm = mean(parse_dice(weapon.damage or "0")) * target.factor(weapon.type)
    effect = effects.of_preset(rules, weapon.effect) if harm and weapon.effect else None
    if effect is None or effect.lose is None:
        return harm
    turns = budgets.LAST_TURN if effect.working_turns is None else effect.working_turns
    return harm + turns * mean(parse_dice(effect.lose)) * (target.factor(effect.type) if effect.type else 1)


def complete_weapons(sheet: Sheet) -> list[Weapon]:
    return [weapon for weapon in weapons.carried(sheet) if weapon.skill is not None and weapon.damage]


def ranked_weapons(rules: Rules, sheet: Sheet, target: Sheet = _ORDINARY) -> list[Weapon]:
    """The best against that target first: by harm times skill, up to 100%. With none, a blank one."""

    def worth(weapon: Weapon) -> tuple[Fraction, int]:
        skill = weapon.skill or 0
        return min(skill, 100) * _harm(rules, weapon, target), skill

    complete = complete_weapons(sheet)
    return sorted(complete, key=worth, reverse=True) if complete[1:] else complete or [NO_WEAPON]


def best_weapon(rules: Rules, character: Character, target: Sheet = _ORDINARY) -> Weapon | None:
    """The best that their arms allow."""
    ranked = ranked_weapons(rules, character.sheet, target)
    return next((each for each in ranked if weapons.can_hold(rules, character, each)), None)
