"""Dice typed without quotes, which the shell cuts into several words."""

import re
from collections.abc import Sequence

_SIGNS = ("+", "-", "−")
_FACTORS = ("*", "x", "X", "×", "/")
# Patterns are compiled only if needed: most commands have a one-word formula, or none.
_DICE = r"[(\s]*(?:\d|[dD][\d%])"
_FORMULA = r"[-+−*xX×/()\s\ddD%]*[\d%)]"


def looks_like_dice(word: str) -> bool:
    return word[:1].isdigit() or bool(re.match(_DICE, word))


def with_signs_joined(arguments: list[str]) -> list[str]:
    """`1d6 -1` as one word, since Click would take `-1` for an option. A plain `5 -1` stays apart."""
    words: list[str] = []
    for word in arguments:
        if words and word[:1] == "-" and looks_like_dice(word[1:]) and _ends_in_dice(words):
            words[-1] += word
        else:
            words.append(word)
    return words


def _ends_in_dice(words: Sequence[str]) -> bool:
    formula = "".join(words[start(words) :])
    return "d" in formula.lower() and looks_like_dice(formula) and bool(re.fullmatch(_FORMULA, formula))


def start(words: Sequence[str]) -> int:
    """Where the formula that ends these words begins.

    >>> start(["Aude", "2d6", "+", "2"]), start(["Aude", "2d6", "x", "2"]), start(["Aude", "x", "2"])
    (1, 1, 2)
    """
    first = len(words) - 1
    while first > 0 and _continues(words[:first], "".join(words[first:])):
        first -= 1
    return first


def _continues(before: Sequence[str], formula: str) -> bool:
    last = before[-1]
    if formula.startswith((*_SIGNS, *_FACTORS)) and (last == ")" or re.fullmatch(_FORMULA, last)):
        return True
    if last.endswith(_FACTORS):
        # A lone `x` is the start of a name, unless there is something to multiply.
        left = last[:-1] or (before[-2] if len(before) > 2 else "")
        return left.endswith(")") or (looks_like_dice(left) and bool(re.fullmatch(_FORMULA, left)))
    return (
        last.endswith((*_SIGNS, "(")) or formula.startswith(_SIGNS) or formula.count(")") > formula.count("(")
    )
