"""Telling a row of sums or averages from a character."""

import re
from contextlib import suppress
from fractions import Fraction

from balafre.base.names import words
from balafre.base.numbers import parse_number
from balafre.base.refusal import Refusal

_SUMS = {
    "total", "totaux", "totals", "subtotal", "somme", "sommes", "sum", "moyenne", "moyennes", "moy",
    "average", "averages", "avg", "mean", "mediane", "median", "cumul", "\u03c3", "∑",
}  # fmt: skip
_AROUND = {
    "sous", "sub", "grand", "general", "generale", "du", "de", "des", "d", "l", "la", "le", "les", "of",
    "the", "groupe", "equipe", "group", "party", "team", "pj", "pjs", "pnj", "pnjs", "pc", "pcs", "npc",
    "npcs", "joueurs", "players", "personnages", "persos", "characters", "adversaires", "ennemis", "foes",
    "enemies", "rencontre", "encounter", "con", "ste",
}  # fmt: skip
_OF = {"de", "du", "des", "d", "pour", "par", "sur", "of", "for", "per"}


def _words(name: str) -> list[str]:
    return words(re.sub(r"[:.()=/]", " ", name))


def speaks_of_sums(name: str) -> bool:
    return not _SUMS.isdisjoint(_words(name))


def is_total(name: str, score: str, scores_above: list[int]) -> bool:
    """By its words ("Total (4 PJ)", "Moyenne de la troupe"); if they could be a name, or lack, by its score.

    >>> is_total("Total du groupe", "", []), is_total("Somme le Rouge", "12", [9, 10])
    (True, False)
    >>> is_total("Total compagnie", "19", [9, 10]), is_total("", "9,5", [9, 10])
    (True, True)
    """
    if name.startswith("'") or (name and not speaks_of_sums(name)):
        return False
    said = _words(re.sub(r"(?<=\S) *\(.*\)", "", name))
    if said and (set(said) <= _SUMS | _AROUND or (said[0] in _SUMS and not _OF.isdisjoint(said[1:2]))):
        return True
    if len(scores_above) > 1:
        with suppress(Refusal):
            number, total = parse_number(score[:12]), sum(scores_above)
            # A whole average with no label is likelier a character whose name was forgotten.
            averaged = abs(number - Fraction(total, len(scores_above))) <= Fraction(1, 20)
            return number == total or (averaged and (bool(name) or number.denominator > 1))
    return False
