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

from balafre.base.names import Named, choose, fold, words
from balafre.base.refusal import Refusal, located
from balafre.campaign.commands import Add
from balafre.exchange.bestiary import saved_file
from balafre.rules.character import Sheet
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import STE_PER_CON, Recruit, as_recruit, converted, recruit, score_field
from balafre.text.language import Language

_CREATURE = Named(fr="bestiaire", en="bestiary")
_OURS = Path(__file__).parent / "creatures.toml"


class Creature(NamedTuple):
    """`fields` suit the campaign's rules, and `notes` say what had to change for that."""

    fields: Recruit
    notes: list[Refusal]
    saved: bool
    labels: tuple[str, ...]

    def added(self, count: int, *, encounter: str | None = None, ally: bool | None = None) -> Add:
        """Unless `ally` says otherwise, on the side that the sheet was saved with."""
        side = self.fields.ally if ally is None else ally or None
        return Add(
            **asdict(replace(self.fields, count=count, encounter=encounter, ally=side)), number_on=True
        )


def entries(rules: Rules, lang: str) -> list[Creature]:
    """By name. A saved sheet hides our creature of the same name."""
    saved: dict[str, Recruit] = {}
    for fields in saved_file.read().creatures:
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


def summon(
    rules: Rules, name: str, count: int, lang: str, *, encounter: str | None = None, ally: bool | None = None
) -> Add:
    """Copies are numbered after any already in the cast."""
    return find(rules, name, lang).added(count, encounter=encounter, ally=ally)


def as_kept(rules: Rules, sheet: Sheet) -> Recruit:
    """`Brigand 3` is kept as `Brigand`, and without its encounter, which belongs to one campaign."""
    return replace(as_recruit(rules, sheet), name=re.sub(r"(?<=\w) [0-9]+$", "", sheet.name), encounter=None)


def replaced_by(rules: Rules, sheet: Sheet) -> Recruit | None:
    """The different sheet that saving this one would replace."""
    fields = as_kept(rules, sheet)
    return next(
        (each for each in saved_file.read().creatures if _rivals(each, fields) and each != fields), None
    )


def save(rules: Rules, sheet: Sheet) -> str:
    """Returns the name it is kept under. It replaces this edition's namesake, which `restore` brings back."""
    fields = as_kept(rules, sheet)
    with saved_file.changing() as kept:
        if (replaced := _put(kept.creatures, [fields])) and replaced != [fields]:
            kept.dropped.append(replaced)
    return fields.name


def saved_name(typed: str) -> str:
    """The saved creature that a user means. Our own are not among them."""
    return _among(saved_file.read().creatures, typed, "none-saved")


def forget(name: str) -> str:
    """Drop a saved creature in both editions, and return its name."""
    with saved_file.changing() as kept:
        name = _among(kept.creatures, name, "none-saved")
        kept.dropped.append([each for each in kept.creatures if fold(each.name) == fold(name)])
        kept.creatures[:] = [each for each in kept.creatures if fold(each.name) != fold(name)]
    return name


def restorable() -> list[str]:
    """The names of the sheets that were replaced or forgotten, the latest first."""
    return list({fold(each.name): each.name for each, *_ in reversed(saved_file.read().dropped)}.values())


def dropped_name(typed: str | None) -> str:
    """The replaced or forgotten sheet that a user means; with no name, the latest."""
    dropped = [each for each, *_ in saved_file.read().dropped]
    return dropped[-1].name if dropped and not typed else _among(dropped, typed or "", "none-dropped")


def restore(name: str | None = None) -> str:
    """Bring back what was last dropped under that name, and return it.

    The sheet that gives way waits behind the older ones, so that restoring again goes through them all.
    """
    with saved_file.changing() as kept:
        name = dropped_name(name)
        last = max(rank for rank, (each, *_) in enumerate(kept.dropped) if fold(each.name) == fold(name))
        if replaced := _put(kept.creatures, kept.dropped.pop(last)):
            kept.dropped.insert(0, replaced)
    return name


def _among(sheets: list[Recruit], typed: str, if_none: str) -> str:
    names = list({fold(each.name): each.name for each in sheets}.values())
    if not names:
        raise Refusal(f"exchange.bestiary.{if_none}")
    return names[_choose(typed, [(each,) for each in names])]


def _rivals(one: Recruit, other: Recruit) -> bool:
    """A name has one sheet in each edition."""
    return fold(one.name) == fold(other.name) and (one.con is None) == (other.con is None)


def _put(creatures: list[Recruit], sheets: list[Recruit]) -> list[Recruit]:
    """Returns those that they replace."""
    replaced = [each for each in creatures if any(_rivals(each, sheet) for sheet in sheets)]
    creatures[:] = [each for each in creatures if each not in replaced] + sheets
    return replaced


def _is_native(rules: Rules, fields: Recruit) -> bool:
    return getattr(fields, score_field(rules)) is not None


def _ours(rules: Rules, lang: str) -> Iterator[Creature]:
    for row in tomllib.loads(_OURS.read_text("utf-8")).values():
        named = convert(row["name"], Named)
        fields = Recruit(name=Language(lang).value(named), npc=True, **row["sheet"], **row[rules.edition])
        yield _fitted(rules, fields, False, (named.fr, named.en, *named.aliases))


def _fitted(rules: Rules, fields: Recruit, saved: bool, labels: tuple[str, ...]) -> Creature:
    notes: list[Refusal] = []
    changes: dict[str, Any] = {"count": None, "ste" if score_field(rules) == "con" else "con": None}
    if not _is_native(rules, fields) and (fields.con or fields.ste):
        fields = converted(rules, fields)
        notes.append(Refusal("exchange.bestiary.converted", factor=STE_PER_CON))
    for key, known in (("armour", rules.armours), ("body", rules.bodies)):
        if (wanted := getattr(fields, key)) is not None and wanted not in known:
            changes[key] = None
            notes.append(Refusal(f"exchange.bestiary.no-{key}", wanted=wanted))
    with located("exchange.bestiary.at-creature", name=fields.name):
        (sheet,) = recruit(rules, replace(fields, **changes))
    return Creature(as_recruit(rules, sheet), notes, saved, labels)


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
