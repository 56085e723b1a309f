"""Dice notation, and the rolls that a rule asks for."""

import re
from collections.abc import Mapping
from random import Random
from typing import Protocol

from msgspec import Struct

from balafre.base import limits
from balafre.base.refusal import Refusal

_TERM = r"\s*([+-])\s*(?:([0-9]*)\s*d\s*([0-9]+|%)|([0-9]+))\s*"
_LONGEST = 200


class Dice(Struct, frozen=True):
    """`groups` are (count, faces); a negative count is subtracted."""

    groups: tuple[tuple[int, int], ...]
    bonus: int = 0

    def __str__(self) -> str:
        text = "".join(f"{count:+}d{faces}" for count, faces in self.groups)
        if self.bonus or not text:
            text += f"{self.bonus:+}"
        return text.removeprefix("+") if text[0] == "+" else "0" + text

    @property
    def sides(self) -> list[int]:
        return [faces for count, faces in self.groups for _ in range(abs(count))]

    @property
    def highest(self) -> int:
        return max(0, self.bonus + sum(count * faces if count > 0 else count for count, faces in self.groups))

    def total(self, shown: tuple[int, ...]) -> int:
        signs = [1 if count > 0 else -1 for count, _ in self.groups for _ in range(abs(count))]
        return max(0, self.bonus + sum(sign * face for sign, face in zip(signs, shown, strict=True)))


def die(faces: int) -> Dice:
    return Dice(((1, faces),))


def parse_dice(typed: str) -> Dice:
    text = "+" + typed.lower().replace("−", "-").replace("–", "-")
    if len(text) > _LONGEST or not re.fullmatch(f"(?:{_TERM})+".replace(r"\s*", r"\s*+"), text):
        raise Refusal("dice-malformed", typed=typed)
    groups, bonus = [], 0
    for sign, count, faces, number in re.findall(_TERM, text):
        if number:
            bonus += int(sign + number)
        else:
            groups.append((int(sign + (count or "1")), 100 if faces == "%" else int(faces)))
    if any(count == 0 or faces == 0 for count, faces in groups):
        raise Refusal("dice-empty", typed=typed)
    if sum(abs(count) for count, _ in groups) > limits.DICE or any(n > limits.FACES for _, n in groups):
        raise Refusal("dice-too-many", typed=typed, dice=limits.DICE, faces=limits.FACES)
    if abs(bonus) > limits.DAMAGE:
        raise Refusal("damage-too-high", typed=typed, highest=limits.DAMAGE)
    return Dice(tuple(groups), bonus)


class Roller(Protocol):
    def roll(self, purpose: str, dice: Dice) -> tuple[int, ...]:
        """The face that each die shows. Asking twice for one purpose gives the same faces."""


class Roll(Struct, frozen=True):
    dice: str
    faces: tuple[int, ...]


class SeededRoller:
    """Keeps recorded dice where they fit and draws the others from the seed.

    Each purpose has a stream of its own, so a corrected blow that now needs a location gets the one
    it would have got the first time.
    """

    def __init__(self, seed: int, recorded: Mapping[str, Roll] | None = None) -> None:
        self.seed = seed
        self.rolls: dict[str, Roll] = {}
        self._recorded = recorded or {}

    def roll(self, purpose: str, dice: Dice) -> tuple[int, ...]:
        if not dice.groups:
            return ()
        roll = self._recorded.get(purpose)
        if roll is None or roll.dice != str(dice) or not _fits(roll.faces, dice.sides):
            stream = Random(f"{self.seed}/{purpose}")
            roll = Roll(str(dice), tuple(stream.randint(1, faces) for faces in dice.sides))
        self.rolls[purpose] = roll
        return roll.faces


def _fits(faces: tuple[int, ...], sides: list[int]) -> bool:
    return len(faces) == len(sides) and all(1 <= face <= top for face, top in zip(faces, sides, strict=True))
