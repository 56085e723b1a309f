"""Dice notation, and the rolls that a rule asks for."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from balafre.base import limits
from balafre.base.refusal import Refusal

# Dice, a number, or any other mark, which the parser refuses unless it expects it.
_TOKEN = r"([0-9]*) ?d ?([0-9]+|%)|([0-9]+)|([^ ])"
_SIGNS = str.maketrans("−–x×÷", "--**/")


class Scaled(Struct, frozen=True):
    """A term worth `sign × (dice × times // over)`."""

    sign: int
    dice: "Dice"
    times: int = 1
    over: int = 1

    def of(self, rolled: int) -> int:
        return self.sign * (rolled * self.times // self.over)

    def __str__(self) -> str:
        inner = self.dice
        alone = len(inner.groups) + len(inner.scaled) == 1 and not inner.bonus
        text = str(inner)
        text = text if alone and not text.startswith("0-") else f"({text})"
        return (
            f"{'+' if self.sign > 0 else '-'}{text}{f'/{self.over}' if self.over > 1 else f'*{self.times}'}"
        )


class Dice(Struct, frozen=True):
    """A sum. `groups` are (count, faces), where a negative count is subtracted; they are rolled first.

    >>> half = parse_dice("(1D8 + 2) / 2")
    >>> str(half), half.lowest, half.highest, half.total((5,))
    ('(1d8+2)/2', 1, 5, 3)
    """

    groups: tuple[tuple[int, int], ...]
    bonus: int = 0
    scaled: tuple[Scaled, ...] = ()

    def __str__(self) -> str:
        text = "".join(f"{count:+}d{faces}" for count, faces in self.groups) + "".join(map(str, self.scaled))
        if self.bonus or not text:
            text += f"{self.bonus:+}"
        return text.removeprefix("+") if text[0] == "+" else "0" + text

    @property
    def rolls(self) -> bool:
        return bool(self.groups or self.scaled)

    @property
    def sides(self) -> list[int]:
        own = [faces for count, faces in self.groups for _ in range(abs(count))]
        return own + [faces for term in self.scaled for faces in term.dice.sides]

    @property
    def span(self) -> tuple[int, int]:
        """The least and the greatest sum, before it stops at 0."""
        ends = [sorted((count, count * faces)) for count, faces in self.groups]
        ends += [sorted(map(term.of, term.dice.span)) for term in self.scaled]
        return self.bonus + sum(low for low, _ in ends), self.bonus + sum(high for _, high in ends)

    @property
    def lowest(self) -> int:
        return max(0, self.span[0])

    @property
    def highest(self) -> int:
        return max(0, self.span[1])

    def raw(self, shown: tuple[int, ...]) -> int:
        return self._sum(iter(shown)) if self.rolls else self.bonus

    def _sum(self, faces: Iterator[int]) -> int:
        own = sum(
            next(faces) * (1 if count > 0 else -1) for count, _ in self.groups for _ in range(abs(count))
        )
        return self.bonus + own + sum(term.of(term.dice._sum(faces)) for term in self.scaled)

    def total(self, shown: tuple[int, ...]) -> int:
        """Only the final total stops at 0."""
        return max(0, self.raw(shown))


def die(faces: int) -> Dice:
    return Dice(((1, faces),))


@lru_cache(maxsize=512)
def parse_dice(typed: str) -> Dice:
    text = typed.lower().translate(_SIGNS)
    if "(" * (limits.DICE_DEPTH + 1) in text:
        raise Refusal("dice-too-deep", typed=typed, most=limits.DICE_DEPTH)
    if len(text) > limits.DICE_LENGTH:
        raise Refusal("dice-malformed", typed=typed)
    dice = _Parser(typed, re.findall(_TOKEN, " ".join(text.split()))).formula()
    # What is stored must be read again.
    if len(str(dice)) > limits.DICE_LENGTH:
        raise Refusal("dice-malformed", typed=typed)
    return dice


class _Parser:
    """sum = product (± product)…; product = atom (× or / atom)…; atom = dice, a number, or (sum)."""

    def __init__(self, typed: str, tokens: list[tuple[str, str, str, str]]) -> None:
        self.typed = typed
        self.tokens = tokens[::-1]
        self.dice = 0

    def formula(self) -> Dice:
        marks = [token[3] for token in self.tokens]
        if marks.count("(") != marks.count(")"):
            raise Refusal("dice-parentheses", typed=self.typed)
        dice = self._sum(0)
        if self.tokens:
            raise Refusal("dice-malformed", typed=self.typed)
        return dice

    def _take(self, *marks: str) -> str:
        return self.tokens.pop()[3] if self.tokens and self.tokens[-1][3] in marks else ""

    def _sum(self, depth: int) -> Dice:
        self._must_be_shallow(depth)
        total = self._product(depth)
        while mark := self._take("+", "-"):
            term, sign = self._product(depth), int(f"{mark}1")
            total = Dice(
                (*total.groups, *((sign * count, faces) for count, faces in term.groups)),
                total.bonus + sign * term.bonus,
                (*total.scaled, *(replace(each, sign=sign * each.sign) for each in term.scaled)),
            )
        self._must_be_small(total.bonus)
        return total

    def _product(self, depth: int) -> Dice:
        dice = self._atom(depth)
        while mark := self._take("*", "/"):
            factor = self._atom(depth)
            if mark == "*" and factor.rolls:
                dice, factor = factor, dice
            if factor.rolls or factor.bonus < 0:
                raise Refusal("dice-factor", typed=self.typed)
            if mark == "/" and not factor.bonus:
                raise Refusal("dice-by-zero", typed=self.typed)
            term = Scaled(1, dice, factor.bonus) if mark == "*" else Scaled(1, dice, over=factor.bonus)
            dice = Dice((), scaled=(term,)) if dice.rolls else Dice((), term.of(dice.bonus))
            self._must_be_shallow(_depth(dice))
            self._must_be_small(factor.bonus, *(dice.span if mark == "*" else ()))
        return dice

    def _atom(self, depth: int) -> Dice:
        if self._take("("):
            inner = self._sum(depth + 1)
            if not self._take(")"):
                raise Refusal("dice-malformed", typed=self.typed)
            return inner
        if not self.tokens or self.tokens[-1][3]:
            raise Refusal("dice-malformed", typed=self.typed)
        count, faces, number, _ = self.tokens.pop()
        if number:
            return Dice((), int(number))
        group = int(count or 1), 100 if faces == "%" else int(faces)
        self.dice += group[0]
        if 0 in group:
            raise Refusal("dice-empty", typed=self.typed)
        if self.dice > limits.DICE or group[1] > limits.FACES:
            raise Refusal("dice-too-many", typed=self.typed, dice=limits.DICE, faces=limits.FACES)
        return Dice((group,))

    def _must_be_shallow(self, depth: int) -> None:
        if depth > limits.DICE_DEPTH:
            raise Refusal("dice-too-deep", typed=self.typed, most=limits.DICE_DEPTH)

    def _must_be_small(self, *numbers: int) -> None:
        if max(map(abs, numbers)) > limits.DAMAGE:
            raise Refusal("damage-too-high", typed=self.typed, highest=limits.DAMAGE)


def _depth(dice: Dice) -> int:
    return max((1 + _depth(term.dice) for term in dice.scaled), default=0)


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
        if not dice.rolls:
            return ()
        roll = self._recorded.get(purpose)
        if roll is None or roll.dice != str(dice) or not _fits(roll.faces, dice.sides):
            stream = Random(f"{self.seed}/{purpose}")
            roll = Roll(str(dice), tuple(stream.randint(1, faces) for faces in dice.sides))
        self.rolls[purpose] = roll
        return roll.faces


def _fits(faces: tuple[int, ...], sides: list[int]) -> bool:
    return len(faces) == len(sides) and all(1 <= face <= top for face, top in zip(faces, sides, strict=True))
