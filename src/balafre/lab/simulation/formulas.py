"""Dice formulas, as the terms that the kernel adds up."""

from collections.abc import Iterator

from balafre.lab.simulation.kernel import layout
from balafre.rules.dice import Dice, parse_dice

Term = tuple[int, ...]


def _dice_terms(dice: Dice) -> list[Term]:
    each = [(layout.DIE, faces, 1 if count > 0 else -1, 1, 1) for count, faces in dice.groups]
    return [term for term, (count, _) in zip(each, dice.groups, strict=True) for _ in range(abs(count))]


def _start(dice: Dice) -> int:
    """The kernel's dice count from 0."""
    return dice.bonus + sum(count for count, _ in dice.groups)


def _scaled_terms(dice: Dice) -> Iterator[Term]:
    for term in dice.scaled:
        yield layout.OPEN, 0, _start(term.dice), 1, 1
        yield from _dice_terms(term.dice)
        yield from _scaled_terms(term.dice)
        yield layout.CLOSE, 0, term.times, term.over, term.sign


def formula(terms: list[Term], typed: str | None) -> dict[str, int]:
    """Adds its own to the `terms`, and tells where they are."""
    dice, first = parse_dice(typed or "0"), len(terms)
    terms += _dice_terms(dice)
    middle = len(terms)
    terms += _scaled_terms(dice)
    return {"bonus": _start(dice), "first_term": first, "first_scaled": middle, "end_term": len(terms)}
