"""Saved sheets, and a few of our own, to add to any campaign in one step.

`lang` is a language's code: it names our own creatures. A damaged file makes every function refuse.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import convert
from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.names import Named, choose, fold, words
from balafre.base.refusal import Refusal, located
from balafre.campaign.commands import Add
from balafre.exchange.bestiary import saved_file
from balafre.rules.character import Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit, as_recruit, recruit, score_field
from balafre.text.language import Language

# A house rule: scores rolled on a d20 in one edition are rolled on a d100 in the other.
STE_PER_CON = 5
_CHECK_SCORES = ("resistance", "perception", "spl")
_CREATURE = Named(fr="bestiaire", en="bestiary")
_OURS = Path(__file__).parent / "creatures.toml"


class Creature(NamedTuple):
    """`fields` suit the campaign's rules, and `notes` say what had to change for that."""

    fields: Recruit
    notes: list[Refusal]
    saved: bool
    labels: tuple[str, ...]

    def added(self, count: int) -> Add:
        return Add(**asdict(replace(self.fields, count=count)), number_on=True)


def entries(rules: Rules, lang: str) -> list[Creature]:
    """By name. A saved sheet hides our creature of the same name."""
    saved: dict[str, Recruit] = {}
    for fields in saved_file.read():
        if fold(fields.name) not in saved or _is_native(rules, fields):
            saved[fold(fields.name)] = fields
    with located("in-file", path=saved_file.path()):
        found = [_fitted(rules, fields, True, (fields.name,)) for fields in saved.values()]
    found += [each for each in _ours(rules, lang) if fold(each.fields.name) not in saved]
    return sorted(found, key=lambda each: fold(each.fields.name))


def find(rules: Rules, name: str, lang: str) -> Creature:
    creatures = entries(rules, lang)
    taken = {fold(each.fields.name) for each in creatures}
    labels = [
        (each.fields.name, *(label for label in each.labels if fold(label) not in taken))
        for each in creatures
    ]
    return creatures[_choose(name, labels)]


def summon(rules: Rules, name: str, count: int, lang: str) -> Add:
    """Copies are numbered after any already in the cast."""
    return find(rules, name, lang).added(count)


def save(rules: Rules, sheet: Sheet) -> str:
    """Returns the name it is kept under: `Brigand 3` is `Brigand`. It replaces this edition's namesake."""
    fields = replace(as_recruit(rules, sheet), name=re.sub(r"(?<=\w) [0-9]+$", "", sheet.name))
    with saved_file.changing() as creatures:
        creatures[:] = [
            each for each in creatures if fold(each.name) != fold(fields.name) or not _is_native(rules, each)
        ]
        creatures.append(fields)
    return fields.name


def forget(name: str) -> str:
    """Drop a saved creature in both editions, and return its name. Our own cannot be dropped."""
    with saved_file.changing() as creatures:
        names = list({fold(each.name): each.name for each in creatures}.values())
        if not names:
            raise Refusal("exchange.bestiary.none-saved")
        chosen = names[_choose(name, [(each,) for each in names])]
        creatures[:] = [each for each in creatures if fold(each.name) != fold(chosen)]
    return chosen


def _is_native(rules: Rules, fields: Recruit) -> bool:
    return getattr(fields, score_field(rules)) is not None


def _ours(rules: Rules, lang: str) -> Iterator[Creature]:
    for row in tomllib.loads(_OURS.read_text("utf-8")).values():
        named = convert(row["name"], Named)
        fields = Recruit(name=Language(lang).value(named), npc=True, **row["sheet"], **row[rules.edition])
        yield _fitted(rules, fields, False, (named.fr, named.en, *named.aliases))


def _fitted(rules: Rules, fields: Recruit, saved: bool, labels: tuple[str, ...]) -> Creature:
    notes: list[Refusal] = []
    changes: dict[str, Any] = {"con": None, "ste": None, "count": None}
    score, other = score_field(rules), fields.con if fields.ste is None else fields.ste
    if _is_native(rules, fields) or other is None:
        del changes[score]
    else:
        scores = {score: other} | {key: getattr(fields, key) for key in _CHECK_SCORES}
        changes |= {key: _converted(rules, value) for key, value in scores.items() if value}
        notes.append(Refusal("exchange.bestiary.converted", factor=STE_PER_CON))
    for key, known in (("armour", rules.armours), ("body", rules.bodies)):
        if (wanted := getattr(fields, key)) is not None and wanted not in known:
            changes[key] = None
            notes.append(Refusal(f"exchange.bestiary.no-{key}", wanted=wanted))
    with located("exchange.bestiary.at-creature", name=fields.name):
        (sheet,) = recruit(rules, replace(fields, **changes))
    return Creature(as_recruit(rules, sheet), notes, saved, labels)


def _converted(rules: Rules, score: int) -> int:
    if rules.edition == "pools":
        return max(1, round(score / STE_PER_CON))
    return min(score * STE_PER_CON, limits.SCORE)


def _choose(typed: str, labels: list[tuple[str, ...]]) -> int:
    """An exact name first, then a plural, then a prefix as anywhere else."""
    for reduced in (fold, _singular):
        found = [rank for rank, names in enumerate(labels) if reduced(typed) in map(reduced, names)]
        if len(found) == 1:
            return found[0]
    return choose(
        typed, dict(enumerate(labels)), {rank: each[0] for rank, each in enumerate(labels)}, _CREATURE
    )


def _singular(name: str) -> str:
    """The same for `chevaux noirs` and `cheval noir`, or `harpies` and `harpy`; not always a word."""
    return "".join(
        re.sub(r"(?<=..)(ies|ie|y|ves|fe?|es|e|s|x)$", "", re.sub("aux$|als?$", "au", word))
        for word in words(name)
    )
