"""A simulated fight played by the real rules, on the kernel's dice. It shares no code with the lab."""

from balafre.rules import aftermath, checks
from balafre.rules.attack import attack, unfit
from balafre.rules.blow import Blow
from balafre.rules.dice import parse_dice

WORD = 2**64
GOLDEN = 0x9E3779B97F4A7C15


def splitmix(word):
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB % WORD
    return word ^ word >> 31


class Stream:
    """A `Roller` that keeps what it was asked: `rolls` for the rules' dice, `draws` for every number."""

    def __init__(self, seed, fight):
        self.word = splitmix((splitmix(seed % WORD) + fight * GOLDEN) % WORD)
        self.rolls, self.draws = [], []

    def below(self, faces):
        self.word = (self.word + GOLDEN) % WORD
        self.draws.append(faces)
        return (splitmix(self.word) >> 32) * faces >> 32

    def roll(self, purpose, dice):
        self.rolls.append((purpose, str(dice)))
        return tuple(self.below(faces) + 1 for faces in dice.sides)


def answered(rules, character, roller):
    while character.checks:
        character, _ = checks.answer(rules, character, None, roller)
    return character


class Referee:
    def __init__(self, scenario, seed, fight):
        self.rules, self.dice = scenario.rules, Stream(seed, fight)
        self.sides = [number for number, side in enumerate(scenario.sides) for _ in side.fighters]
        self.cast = [answered(self.rules, fighter, self.dice) for fighter in scenario.fighters]
        self.standing = [index for index, each in enumerate(self.cast) if not unfit(self.rules, each)]
        self.turn = 0

    @property
    def sides_left(self):
        return sorted({self.sides[index] for index in self.standing})

    def turns(self, last=100):
        """Yields after each turn."""
        while self.turn < last and (not self.turn or len(self.sides_left) > 1):
            order = []
            for index in self.standing:
                order.append(index)
                other = self.dice.below(len(order))
                order[-1], order[other] = order[other], index
            for index in order:
                self._attack(index)
            for index, character in enumerate(self.cast):
                self._keep(index, aftermath.end_turns(self.rules, character, 1)[0])
            self.turn += 1
            yield self.turn

    def _attack(self, index):
        enemies = [other for other in self.standing if self.sides[other] != self.sides[index]]
        if index in self.standing and enemies:
            target, sheet = enemies[self.dice.below(len(enemies))], self.cast[index].sheet
            blow = Blow(parse_dice(sheet.damage), sheet.type)
            struck, _ = attack(self.rules, self.cast[index], self.cast[target], sheet.skill, blow, self.dice)
            self._keep(target, struck)

    def _keep(self, index, character):
        self.cast[index] = answered(self.rules, character, self.dice)
        if index in self.standing and unfit(self.rules, self.cast[index]):
            self.standing.remove(index)
