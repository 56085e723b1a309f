"""Rules build on one another, so the same question is asked of one character many times in a row."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules

T = TypeVar("T")


def remembered(derive: Callable[[Rules, Character], T]) -> Callable[[Rules, Character], T]:
    """Keeps the last answer, which callers share and must not change. Rules and characters are frozen."""
    last: tuple[Rules, Character, T] | None = None

    @wraps(derive)
    def recall(rules: Rules, character: Character) -> T:
        nonlocal last
        known = last
        if known is None or known[1] is not character or known[0] is not rules:
            last = known = (rules, character, derive(rules, character))
        return known[2]

    return recall
