"""Telling a row of sums or averages from a character."""

import re
from contextlib import suppress
from fractions import Fraction

from balafre.base.names import words
from balafre.base.numbers import parse_number
from balafre.base.refusal import Refusal

_SUMS = {
    "total", "totaux", "totals", "subtotal", "somme", "sommes", "sum", "moyenne", "moyennes", "moy",
    "average", "averages", "avg", "mean",
}  # fmt: skip
_AROUND = {
    "sous", "sub", "grand", "general", "generale", "du", "de", "des", "d", "l", "la", "le", "les", "of",
    "the", "groupe", "equipe", "group", "party", "team", "pj", "pjs", "pnj", "pnjs", "pc", "pcs", "npc",
    "npcs", "joueurs", "players", "personnages", "persos", "characters", "adversaires", "ennemis", "foes",
    "enemies", "rencontre", "encounter", "con", "ste",
}  # fmt: skip


def _words(name: str) -> set[str]:
    return set(words(re.sub(r"[:.()=/]", " ", name)))


def speaks_of_sums(name: str) -> bool:
    return not _SUMS.isdisjoint(_words(name))


def is_total(name: str, score: str, scores_above: list[int]) -> bool:
    """By its words alone ("Total du groupe"), or, where they could be a name or are missing, by its score.

    >>> is_total("Total du groupe", "", []), is_total("Somme le Rouge", "12", [9, 10])
    (True, False)
    >>> is_total("Total de la compagnie", "19", [9, 10]), is_total("", "9,5", [9, 10])
    (True, True)
    """
    if name.startswith("'") or (name and not speaks_of_sums(name)):
        return False
    if name and _words(name) <= _SUMS | _AROUND:
        return True
    if len(scores_above) > 1:
        with suppress(Refusal):
            number, total = parse_number(score[:12]), sum(scores_above)
            # A whole average with no label is likelier a character whose name was forgotten.
            averaged = abs(number - Fraction(total, len(scores_above))) <= Fraction(1, 20)
            return number == total or (averaged and (bool(name) or number.denominator > 1))
    return False
