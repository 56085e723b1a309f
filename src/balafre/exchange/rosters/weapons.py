"""Weapons written out in one cell: "épée 60 % 2d6+2 tranchant ; arc (45 %, 1d8, deux mains, + poison)"."""

import re
from contextlib import suppress

from balafre.base import limits
from balafre.base.names import pick, words
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.grid import Cell
from balafre.rules.character import Weapon
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import check_field
from balafre.rules.terms import DAMAGE_TYPES, FIELDS, HANDS

_TERM = r"(?:[0-9]*[dD](?:[0-9]+|%)|[0-9]+)"
_DAMAGE = rf"\(?{_TERM}(?: ?[-+−*x×/] ?\(?{_TERM}\)?){{0,9}}"
_GAP = r"[ ,:(/–—]++(?:- )?"
# Not from the middle of a gap, or a long one would be tried at each of its signs.
_START = rf"(?<![ ,:(/–—]){_GAP}"
_SKILL_FIRST = re.compile(rf"{_START}(?P<skill>[0-9]{{1,4}})(?: ?%)?{_GAP}(?P<damage>{_DAMAGE})(?![\w%]| %)")
_DAMAGE_FIRST = re.compile(rf"{_START}(?P<damage>{_DAMAGE}){_GAP}(?P<skill>[0-9]{{1,4}}) ?%")


def plain_signs(dice: str) -> str:
    """A formula that joins "1d6+" to a bonus of −1 gives `1d6+-1`."""
    return re.sub(r"\+ ?(?=[-−] ?[0-9])", "", dice)


def is_written_out(cell: Cell) -> bool:
    return not cell.text.startswith("'") and bool(_numbers(plain_signs(cell.text)))


def is_half_written(name: str) -> bool:
    """It has dice or a percentage, so it was meant as more than a name."""
    return bool(re.search(r"\b[0-9]*[dD][0-9]|[0-9] ?%", name))


def written_weapons(rules: Rules, cell: Cell) -> tuple[Weapon, ...]:
    """One a line, or between semicolons; after a comma, only where the next has its own numbers."""
    parts = [part.strip() for line in cell.lines or (cell.text,) for part in re.split("[;|]", line)]
    weapons = tuple(weapon for part in parts if part for weapon in _weapons(plain_signs(part)))
    checked: tuple[Weapon, ...] = check_field(rules, "weapons", weapons)
    return checked


def _numbers(text: str) -> re.Match[str] | None:
    found = filter(None, (pattern.search(text) for pattern in (_SKILL_FIRST, _DAMAGE_FIRST)))
    return min(found, key=lambda each: each.start(), default=None)


def _weapons(text: str) -> list[Weapon]:
    weapons: list[Weapon] = []
    while text and len(weapons) <= limits.WEAPONS:
        found = _numbers(text)
        if found is None:
            raise Refusal("exchange.cell.weapon", typed=text)
        name, rest, text = text[: found.start()], text[found.end() :], ""
        if following := _numbers(rest):
            cut = rest.rfind(",", 0, following.start())
            if cut < 0:
                raise Refusal("exchange.cell.weapon", typed=rest.strip())
            rest, text = rest[:cut], rest[cut + 1 :].strip()
        damage = found["damage"]
        # A bracket around the whole of its numbers is not the formula's, and one around its dice alone is.
        surplus = damage.count(")") - damage.count("(")
        damage = damage.removesuffix(")") if surplus > 0 and damage.endswith(")") else "(" * surplus + damage
        rest, *effect = re.split(r"(?i)\+|\beffec?t ?:?", rest, maxsplit=1)
        laid = effect[0].strip(" ,.)") if effect else None
        weapons.append(Weapon(name, int(found["skill"]), damage, *_type_and_hands(rest), effect=laid))
    return weapons


def _type_and_hands(text: str) -> tuple[str | None, str]:
    said, kind = words(re.sub("[,()/.]", " ", text)), None
    for word in (*said[:1], *said[-1:]):
        if kind is None and len(word) > 3:
            with suppress(Refusal):
                kind = pick(word, DAMAGE_TYPES, FIELDS["type"])
                said.remove(word)
    return kind, pick(" ".join(said), HANDS, FIELDS["hands"]) if said else "either"
