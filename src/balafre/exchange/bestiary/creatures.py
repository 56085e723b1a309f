"""Saved sheets, and our own creatures, to add to any campaign in one step.

`lang` is a language's code: it names our own creatures. A damaged file makes every function refuse.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import convert
from msgspec.structs import asdict, replace

from balafre.base.names import Named, choose, fold, words
from balafre.base.refusal import Refusal, located
from balafre.campaign.commands import Add
from balafre.exchange.bestiary import saved_file
from balafre.rules.character import BARE, PIECES, Sheet, Weapon
from balafre.rules.ruleset.loading import preset
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import STE_PER_CON, Recruit, as_recruit, choices, converted, recruit, score_field
from balafre.text.language import Language
from balafre.text.sheet_rows import outline

MOST_IMPORTED = 1_000
_CREATURE = Named(fr="bestiaire", en="bestiary")
# An import compares each name with every other.
_folded = lru_cache(maxsize=4 * MOST_IMPORTED)(fold)
_OURS = Path(__file__).parent / "creatures.toml"


class Creature(NamedTuple):
    """`fields`, which make `sheet`, suit the campaign's rules, and `notes` say what had to change for that.

    `band` is how many usually come together.
    """

    fields: Recruit
    sheet: Sheet
    notes: list[Refusal]
    saved: bool
    labels: tuple[str, ...]
    band: int = 1

    def words(self, lines: list[str]) -> str:
        """What a search looks through: its names in both languages, and the lines that describe it."""
        return " ".join(words(" ".join([*self.labels, *lines])))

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


def search(rules: Rules, typed: str, say: Language) -> list[Creature]:
    wanted = [re.sub("(?<=...)[sx]$", "", word) for word in words(typed)]
    listed = ((each, each.words(outline(say, rules, each.sheet))) for each in entries(rules, say.code))
    return [each for each, known in listed if all(word in known for word in wanted)]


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


def exported() -> bytes:
    """The saved sheets, of both editions, as a file that `take_in` reads on another computer."""
    if not (saved := saved_file.read().creatures):
        raise Refusal("exchange.bestiary.none-to-export")
    return saved_file.encode(saved, [])


class Intake(NamedTuple):
    """Names. What was `replaced` can be restored."""

    added: list[str]
    replaced: list[str]
    same: list[str]

    def sentences(self, say: Language) -> list[str]:
        told = {kind: list(dict.fromkeys(names)) for kind, names in self._asdict().items() if names}
        return [
            say(f"exchange.bestiary.intake.{kind}", count=len(names), names=names)
            for kind, names in told.items()
        ] or [say("exchange.bestiary.intake.empty")]


def take_in(data: bytes, *, dry_run: bool = False) -> Intake:
    """Adds an exported bestiary's sheets to the saved ones: all of them, or if one is unsound, none."""
    arrivals, intake = saved_file.decode(data).creatures, Intake([], [], [])
    if len(arrivals) > MOST_IMPORTED:
        raise Refusal("exchange.bestiary.too-many", most=MOST_IMPORTED)
    for fields in arrivals:
        _fitted(preset("wounds" if fields.con is None else "pools"), fields, True, ())
    with nullcontext(saved_file.read()) if dry_run else saved_file.changing() as kept:
        for fields in arrivals:
            old = _put(kept.creatures, [fields])
            (intake.added if not old else intake.same if old == [fields] else intake.replaced).append(
                fields.name
            )
            kept.dropped.extend([old] if old and old != [fields] else [])
        if len(intake.replaced) > saved_file.MOST_DROPPED:
            raise Refusal("exchange.bestiary.too-many-replaced", most=saved_file.MOST_DROPPED)
    return intake


def _among(sheets: list[Recruit], typed: str, if_none: str) -> str:
    names = list({fold(each.name): each.name for each in sheets}.values())
    if not names:
        raise Refusal(f"exchange.bestiary.{if_none}")
    return names[_choose(typed, [(each,) for each in names])]


def _rivals(one: Recruit, other: Recruit) -> bool:
    """A name has one sheet in each edition."""
    return (one.con is None) == (other.con is None) and _folded(one.name) == _folded(other.name)


def _put(creatures: list[Recruit], sheets: list[Recruit]) -> list[Recruit]:
    """Returns those that they replace."""
    replaced = [each for each in creatures if any(_rivals(each, sheet) for sheet in sheets)]
    creatures[:] = [each for each in creatures if each not in replaced] + sheets
    return replaced


def _is_native(rules: Rules, fields: Recruit) -> bool:
    return getattr(fields, score_field(rules)) is not None


@lru_cache(maxsize=1)
def _our_rows() -> dict[str, Any]:
    return tomllib.loads(_OURS.read_text("utf-8"))


def _ours(rules: Rules, lang: str) -> Iterator[Creature]:
    for key, row in _our_rows().items():
        named, say = convert(row["name"], Named), Language(lang)
        weapons = tuple(
            Weapon(
                each[lang],
                each["skill"],
                each[rules.edition],
                each["type"],
                each.get("hands", "either"),
                each.get("effect"),
            )
            for each in row.get("weapons", ())
        )
        fields = Recruit(
            name=say.value(named), npc=True, weapons=weapons, **row["sheet"], **row[rules.edition]
        )
        yield _fitted(rules, fields, False, (named.fr, named.en, key, *named.aliases))._replace(
            band=row["band"][rules.edition]
        )


def _fitted(rules: Rules, fields: Recruit, saved: bool, labels: tuple[str, ...]) -> Creature:
    notes: list[Refusal] = []
    changes: dict[str, Any] = {"count": None, "ste" if score_field(rules) == "con" else "con": None}
    if not _is_native(rules, fields) and (fields.con or fields.ste):
        fields = converted(rules, fields)
        notes.append(Refusal("exchange.bestiary.converted", factor=STE_PER_CON))
    for key in ("armour", "body", *PIECES):
        if (wanted := getattr(fields, key)) not in (None, BARE, *choices(rules, key)):
            changes[key] = None
            notes.append(Refusal(f"exchange.bestiary.no-{'piece' if key in PIECES else key}", wanted=wanted))
    weapons = list(fields.weapons or ())
    for rank, weapon in enumerate(weapons):
        if weapon.effect and weapon.effect not in rules.effects:
            weapons[rank] = replace(weapon, effect=None)
            notes.append(Refusal("exchange.bestiary.no-effect", wanted=weapon.effect))
    with located("exchange.bestiary.at-creature", name=fields.name):
        (sheet,) = recruit(rules, replace(fields, weapons=tuple(weapons), **changes))
    return Creature(as_recruit(rules, sheet), sheet, notes, saved, labels)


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
