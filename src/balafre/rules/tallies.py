"""What effects take and give over one command's turns or days, with the dice that they rolled."""

from collections.abc import Iterable
from typing import Literal

from balafre.base.names import fold
from balafre.rules import creatures
from balafre.rules.character import Character, Effect
from balafre.rules.dice import Roller, parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Step, label_of, step

# A step shows no more; the entry keeps them all.
_FACES_SHOWN = 21


class Tally:
    """One effect's `loss` or `gain`. It works so many `times` more, or until lifted if `None`."""

    def __init__(
        self, character: Character, effect: Effect, kind: Literal["loss", "gain"], formula: str, who: int
    ) -> None:
        self.sheet, self.effect, self.kind, self.dice = character.sheet, effect, kind, parse_dice(formula)
        self.times = effect.days or effect.working_turns
        self.purpose = f"{kind}-{who}-{fold(effect.name)}"
        self.counted = self.rolled = self.points = 0
        self.faces: list[int] = []

    def lasts(self, time: int) -> bool:
        return self.times is None or time <= self.times

    def roll(self, roller: Roller, time: int) -> tuple[int, ...]:
        return roller.roll(f"{self.purpose}-{time}", self.dice) if self.dice.rolls else ()

    def worth(self, faces: tuple[int, ...]) -> int:
        total = self.dice.total(faces)
        return creatures.loss_from(self.sheet, self.effect, total) if self.kind == "loss" else total

    def count(self, faces: tuple[int, ...], times: int = 1) -> int:
        points = self.worth(faces) * times
        self.counted += times
        self.rolled += self.dice.total(faces) * times
        self.points += points
        self.faces = [*self.faces, *faces][:_FACES_SHOWN]
        return points

    def told(self, rules: Rules, character: Character, even_fixed: bool = True) -> list[Step]:
        """A fixed number needs no explaining for a single turn."""
        steps, label = [], label_of(self.effect)
        if self.faces or even_fixed:
            form = "rolled" if self.dice.rolls else "fixed"
            rule, unit = f"effect.{self.kind}.", "turns"
            if self.effect.days:
                rule, unit = f"effect.days.{self.kind}-", "days"
            values = {unit: self.counted, "points": self.rolled}
            dice = {"formula": str(self.dice)}
            steps.append(
                step(rules, character, rule + form, **label, **dice, faces=list(self.faces), **values)
            )
        if self.points != self.rolled:
            kind, sums = self.effect.type, {"before": self.rolled, "after": self.points}
            factor = self.sheet.factor(kind)
            steps.append(step(rules, character, "creature.takes.loss", type=kind, factor=factor, **sums))
        return steps


def tallies_of(character: Character, effects: Iterable[Effect], who: int = 0) -> list[Tally]:
    """`who` tells this character's dice from the others'."""
    found = []
    for effect in effects:
        found += [Tally(character, effect, "loss", effect.lose, who)] if effect.lose else []
        found += [Tally(character, effect, "gain", effect.gain, who)] if effect.gain else []
    return found


def dice_needed(tallies: Iterable[Tally], times: int) -> int:
    return sum(len(tally.dice.sides) * min(times, tally.times or times) for tally in tallies)
