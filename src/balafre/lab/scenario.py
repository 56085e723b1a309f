"""Who fights whom, under which rules: from a scenario file, or from a campaign's cast."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.files import read_bytes
from balafre.base.names import fold
from balafre.base.refusal import Refusal, located
from balafre.base.toml_files import conform, parse_toml
from balafre.lab import probes
from balafre.rules import checks, sheets
from balafre.rules.aftermath import settle
from balafre.rules.attack import unfit
from balafre.rules.character import Character
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.loading import load_rules, preset
from balafre.rules.ruleset.model import Rules, Settings
from balafre.rules.sheets import Recruit
from balafre.rules.terms import CHECKS, FIELDS


class Side(Struct, frozen=True):
    name: str
    fighters: tuple[Character, ...]


class Scenario(Struct, frozen=True):
    rules: Rules
    sides: tuple[Side, ...]

    @property
    def fighters(self) -> list[Character]:
        return [fighter for side in self.sides for fighter in side.fighters]


class _SideTable(Struct):
    name: str
    fighters: tuple[Recruit, ...]


class _Document(Struct):
    sides: tuple[_SideTable, ...]
    rules: str | None = None
    settings: Settings = Settings()


def rules_named(source: str, folder: Path | None) -> Rules:
    """Without a `folder`, only the rules that come with Balafre."""
    if "\0" in source or (folder is None and re.search(r"[./\\]", source)):
        raise Refusal("lab.error.rules-file", typed=source)
    return load_rules(source, folder or Path())


def load_scenario(path: Path) -> Scenario:
    data = read_bytes(path)
    with located("in-file", path=path):
        return parse_scenario(data, path.parent)


def parse_scenario(data: bytes, folder: Path | None, default: Rules | None = None) -> Scenario:
    """With no `rules` key, the fighters' scores tell the edition; `default` serves if it is of that one."""
    written = parse_toml(data)
    document = conform(written, _Document)
    if document.rules is not None:
        with located("at-key", key="rules"):
            rules = rules_named(document.rules, folder)
    else:
        by_ste = any(each.ste is not None for side in document.sides for each in side.fighters)
        rules = preset("wounds" if by_ste else "pools")
        rules = default if default and default.edition == rules.edition else rules
    given = {key: getattr(document.settings, key) for key in written.get("settings", ())}
    rules = replace(rules, settings=replace(rules.settings, **given))
    if len(document.sides) < 2:
        raise Refusal("at-key", key="sides", cause=Refusal("lab.error.two-sides"))
    if sum(each.count or 1 for side in document.sides for each in side.fighters) > limits.CHARACTERS:
        raise Refusal("at-key", key="sides", cause=Refusal("lab.error.crowd", most=limits.CHARACTERS))
    sides: list[Side] = []
    side_names, names = set[str](), set[str]()
    for number, side in enumerate(document.sides, 1):
        with located("at-key", key=f"sides[{number}].name"):
            name = _claim(side_names, sheets.check_field(rules, "name", side.name))
        if not side.fighters:
            raise Refusal("at-key", key=f"sides[{number}].fighters", cause=Refusal("nobody"))
        fighters = [
            fighter
            for rank, fields in enumerate(side.fighters, 1)
            for fighter in _enlist(rules, fields, f"sides[{number}].fighters[{rank}]", names)
        ]
        sides.append(Side(name, tuple(fighters)))
    return ready(Scenario(rules, tuple(sides)))


def _claim(taken: set[str], name: str) -> str:
    if fold(name) in taken:
        raise Refusal("lab.error.name-twice", name=name)
    taken.add(fold(name))
    return name


def _enlist(rules: Rules, fields: Recruit, key: str, names: set[str]) -> list[Character]:
    given = {field: value for field, value in asdict(fields).items() if value is not None}
    for field, value in given.items():
        with located("at-key", key=f"{key}.{field}"):
            sheets.check_field(rules, field, value)
    for field in (sheets.score_field(rules), "skill", "damage"):
        if field not in given:
            raise Refusal("key-missing", key=f"{key}.{field}")
    with located("at-key", key=f"{key}.name"):
        made = sheets.recruit(rules, fields)
        for sheet in made:
            _claim(names, sheet.name)
    return [settle(rules, Character(sheet)) for sheet in made]


def from_cast(rules: Rules, cast: Iterable[Character], players: str, npcs: str) -> Scenario:
    """Player characters against NPCs, as they stand. The dead are left out."""
    living = [character for character in cast if not character.dead]
    sides = (
        Side(players, tuple(each for each in living if not each.sheet.npc)),
        Side(npcs, tuple(each for each in living if each.sheet.npc)),
    )
    for side, code in zip(sides, ("lab.error.no-players", "lab.error.no-npcs"), strict=True):
        if all(unfit(rules, fighter) for fighter in side.fighters):
            raise Refusal(code)
    return ready(Scenario(rules, sides))


def ready(scenario: Scenario) -> Scenario:
    """Refuse a fight that the table could not play without asking the GM, with all that it would ask."""
    lacking: dict[str, list[str]] = {}
    for side in scenario.sides:
        enemies = [each for other in scenario.sides if other is not side for each in other.fighters]
        worn = {(each.sheet.armour, *each.wear.items()): each for each in enemies}
        for fighter in side.fighters:
            for field in _lacks(scenario.rules, fighter, worn.values()):
                lacking.setdefault(field, []).append(fighter.name)
    if lacking:
        labels: Mapping[str, object] = FIELDS | CHECKS
        gaps = [
            Refusal("lab.error.gap", what=labels[field], key=field, names=names)
            for field, names in lacking.items()
        ]
        raise Refusal("lab.error.incomplete", gaps=gaps)
    return scenario


def _lacks(rules: Rules, fighter: Character, enemies: Iterable[Character]) -> Iterator[str]:
    sheet = fighter.sheet
    yield from dict.fromkeys(check.kind for check in fighter.checks if checks.target(fighter, check) is None)
    if unfit(rules, fighter):
        return
    yield from (field for field in ("skill", "damage") if getattr(sheet, field) is None)
    if sheet.type is None:
        damage = parse_dice(sheet.damage or str(limits.DAMAGE))
        if any(probes.needs_type(rules, enemy, damage, rolled=True) for enemy in enemies):
            yield "type"
