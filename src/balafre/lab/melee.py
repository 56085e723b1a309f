"""A whole fight in which nobody is clever, played by the table's own rules. All of it is our house rule.

The lab's simulator plays this same fight, much faster, and is tested against it die for die.
"""

from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from balafre.base.numbers import ZERO
from balafre.lab.weapon_choice import best_weapon
from balafre.rules import allowed, bleeding, care, checks, creatures, health
from balafre.rules.attack import attack
from balafre.rules.blow import Blow
from balafre.rules.character import NO_WEAPON, Character
from balafre.rules.dice import Dice, Roller, die, parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.turns import end_turns


class Side(Struct, frozen=True):
    """It `flees` once that percentage of it is out of the fight. `aims` has a location by fighter's name."""

    name: str
    fighters: tuple[Character, ...]
    flees: int | None = None
    aims: dict[str, str] = {}


def entering(character: Character) -> Character:
    """On stage, and rid of the tests that the GM asked for, which have no consequence."""
    owed = tuple(check for check in character.checks if check.kind != "asked")
    return replace(character, off_stage=False, checks=owed)


def in_the_fight(rules: Rules, character: Character) -> bool:
    """Whoever is helpless only for a time stays in it, as a target."""
    return (
        health.state(rules, character) == "conscious"
        and "suffocating" not in health.conditions(rules, character)
        and not any(effect.helpless and effect.turns is None for effect in character.effects)
        and best_weapon(rules, character) is not None
    )


def losing(character: Character) -> bool:
    formulas = ((each, parse_dice(each.lose)) for each in character.effects if each.lose and not each.days)
    return any(creatures.loss_from(character.sheet, effect, dice.highest) for effect, dice in formulas)


def gaining(character: Character) -> bool:
    gains = (parse_dice(each.gain).highest for each in character.effects if each.gain and not each.days)
    return bool(character.sheet.regenerates) or any(gains)


def doomed(rules: Rules, character: Character) -> bool:
    """Dead, or bound to die. An effect or a bleeding that outlasts the aftermath goes on, and a gain wins."""
    if character.dead or bleeding.breath_left(rules, character):
        return True
    unending = replace(rules, settings=replace(rules.settings, clotting=None))
    return not gaining(character) and (losing(character) or bleeding.dies_in(unending, character) is not None)


def losses_to_flee(side: Side) -> int | None:
    return None if side.flees is None else -(-len(side.fighters) * side.flees // 100)


class _Afresh:
    """No two rolls of a fight are the same roll."""

    def __init__(self, roller: Roller) -> None:
        self._roller, self._numbers = roller, count(1)

    def roll(self, purpose: str, dice: Dice) -> tuple[int, ...]:
        return self._roller.roll(f"{purpose}-{next(self._numbers)}", dice)

    def below(self, purpose: str, faces: int) -> int:
        return self.roll(purpose, die(faces))[0] - 1


class Melee:
    """Fighters are known by their rank in `cast`, and sides by theirs in `sides`."""

    def __init__(self, rules: Rules, sides: Sequence[Side], roller: Roller) -> None:
        self.rules, self.sides, self._dice = rules, sides, _Afresh(roller)
        self.side_of = [number for number, side in enumerate(sides) for _ in side.fighters]
        self.cast = [entering(fighter) for side in sides for fighter in side.fighters]
        self.fled: set[int] = set()
        self.turn = self.attacks = 0
        self._fit = [False] * len(self.cast)
        for rank, fighter in enumerate(self.cast):
            self._becomes(rank, fighter)

    @property
    def standing(self) -> list[int]:
        return [rank for rank, fit in enumerate(self._fit) if fit and self.side_of[rank] not in self.fled]

    @property
    def sides_left(self) -> list[int]:
        return sorted({self.side_of[rank] for rank in self.standing})

    def turns(self, last: int) -> Iterator[int]:
        """Yields after each turn, until one leaves at most one side. A go is spent once it has come."""
        while self.turn < last and (not self.turn or len(self.sides_left) > 1):
            order: list[tuple[int, int | None, int]] = []
            for rank in self.standing:
                place = self._dice.below("order", len(order) + 1)
                order.append((rank, self._enemy(rank), self._dice.below("attack", 100) + 1))
                order[-1], order[place] = order[place], order[-1]
            gone = set[int]()
            for rank, target, roll in order:
                self._attack(rank, target, roll, gone)
                gone.add(rank)
            self._end_turn()
            self._flee()
            self.turn += 1
            yield self.turn

    def aftermath(self, last: int, *, tends: bool) -> None:
        """More ends of turn, for as long as first aid, clotting or an effect bears on anyone's life."""
        clots = self.rules.settings.clotting
        for _ in range(last):
            tended = [self._give_first_aid(side) for side in range(len(self.sides)) if tends]
            if not any(tended) and not any(
                losing(each) or ((clots or gaining(each)) and self._rate(each)) for each in self.cast
            ):
                return
            self._end_turn()

    def _end_turn(self) -> None:
        for rank, fighter in enumerate(self.cast):
            self._becomes(rank, end_turns(self.rules, fighter, 1, self._dice, rank)[0])

    def _rate(self, fighter: Character) -> Fraction:
        return sum((flow.loss for flow in bleeding.flows(self.rules, fighter).values()), ZERO)

    def _give_first_aid(self, side: int) -> bool:
        """Each of that side who can tends one of their own, whoever would bleed to death first."""

        def respite(rank: int) -> int:
            fighter = self.cast[rank]
            return (health.hp(rules, fighter) - health.death_limit(rules, fighter)) // self._rate(fighter)

        def bleeders() -> list[int]:
            return [rank for rank in own if self._rate(self.cast[rank])]

        rules, own = self.rules, [rank for rank, number in enumerate(self.side_of) if number == side]
        needed = any(self._fit[rank] for rank in own) and bool(bleeders())
        for helper in own if needed else ():
            if bleeders() and not allowed.helper_refusal(rules, self.cast[helper], "staunch"):
                rank = min(bleeders(), key=respite)
                self.cast[rank] = care.first_aid(rules, self.cast[helper], self.cast[rank], None, self._dice)[
                    0
                ]
        return needed

    def _enemies(self, rank: int) -> list[int]:
        others = [other for other in self.standing if self.side_of[other] != self.side_of[rank]]
        return sorted(others, key=lambda other: other < rank)

    def _enemy(self, rank: int) -> int | None:
        enemies = self._enemies(rank)
        chosen = self._dice.below("target", len(enemies) or 1)
        return enemies[chosen] if enemies else None

    def _attack(self, rank: int, target: int | None, roll: int, gone: Container[int]) -> None:
        """If the target is out by now, another is picked: each of those left has the same chance."""
        rules, attacker, enemies = self.rules, self.cast[rank], self._enemies(rank)
        if not (self._fit[rank] and enemies and health.can_act(rules, attacker)):
            return
        if target is None or target not in enemies:
            target = enemies[self._dice.below("target", len(enemies))]
        enemy = self.cast[target]
        weapon = best_weapon(rules, attacker, enemy.sheet) or NO_WEAPON
        aim = self.sides[self.side_of[rank]].aims.get(attacker.name)
        aimed = aim in health.body_of(rules, enemy).locations
        dice = parse_dice(weapon.damage or "0")
        blow = Blow(dice, weapon.type, aim if aimed else None, aimed=aimed, effect=weapon.effect)
        struck, _ = attack(
            rules,
            attacker,
            enemy,
            weapon.skill or 0,
            blow,
            self._dice,
            roll,
            weapon=weapon,
            spent=target in gone,
        )
        self._becomes(target, struck)
        self.attacks += 1

    def _flee(self) -> None:
        """Nobody flees a fight that is over."""
        left, standing = self.sides_left, [self.side_of[rank] for rank in self.standing]
        for number in left if len(left) > 1 else ():
            side = self.sides[number]
            if (losses := losses_to_flee(side)) and len(side.fighters) - standing.count(number) >= losses:
                self.fled.add(number)

    def _becomes(self, rank: int, fighter: Character) -> None:
        """Checks are rolled at once."""
        while fighter.checks:
            fighter, _ = checks.answer(self.rules, fighter, None, self._dice)
        self.cast[rank], self._fit[rank] = fighter, in_the_fight(self.rules, fighter)
