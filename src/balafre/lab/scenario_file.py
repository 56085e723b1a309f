"""A scenario as a TOML file holds it."""

import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.files import read_bytes
from balafre.base.names import fold
from balafre.base.refusal import Refusal, located
from balafre.base.toml_files import conform, parse_toml
from balafre.lab.melee import Side
from balafre.lab.scenario import Scenario, aiming, fleeing, ready
from balafre.rules import sheets
from balafre.rules.aftermath import settle
from balafre.rules.character import Character
from balafre.rules.ruleset.loading import load_rules, preset
from balafre.rules.ruleset.model import Rules, Settings
from balafre.rules.sheets import Recruit


class _Fighter(Recruit, frozen=True, kw_only=True):
    # Read as text, which keeps a half or a third exact.
    takes: dict[str, str] | None = None  # type: ignore[assignment]
    aim: str | None = None


class _SideTable(Struct):
    name: str
    fighters: tuple[_Fighter, ...]
    flee: int | None = None
    aim: str | None = None


class _Document(Struct):
    sides: tuple[_SideTable, ...]
    rules: str | None = None
    settings: Settings = Settings()
    tend: bool = False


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
    aims: list[tuple[str, list[Character], str]] = []
    side_names, names = set[str](), set[str]()
    for number, side in enumerate(document.sides, 1):
        with located("at-key", key=f"sides[{number}].name"):
            name = _claim(side_names, sheets.check_field(rules, "name", side.name))
        if not side.fighters:
            raise Refusal("at-key", key=f"sides[{number}].fighters", cause=Refusal("nobody"))
        fighters: list[Character] = []
        for rank, fields in enumerate(side.fighters, 1):
            key = f"sides[{number}].fighters[{rank}]"
            fighters += (made := _enlist(rules, fields, key, names))
            if aim := fields.aim or side.aim:
                aims.append((f"{key}.aim" if fields.aim else f"sides[{number}].aim", made, aim))
        with located("at-key", key=f"sides[{number}].flee"):
            sides.append(fleeing(Side(name, tuple(fighters)), side.flee))
    scenario = Scenario(rules, tuple(sides), document.tend)
    for key, made, aim in aims:
        with located("at-key", key=key):
            scenario = aiming(scenario, [each.name for each in made], aim)
    return ready(scenario)


def _claim(taken: set[str], name: str) -> str:
    if fold(name) in taken:
        raise Refusal("lab.error.name-twice", name=name)
    taken.add(fold(name))
    return name


def _enlist(rules: Rules, fields: Recruit, key: str, names: set[str]) -> list[Character]:
    given = {field: value for field, value in asdict(fields).items() if value is not None and field != "aim"}
    for field, value in given.items():
        with located("at-key", key=f"{key}.{field}"):
            sheets.check_field(rules, field, value)
    for field in (sheets.score_field(rules), *(() if fields.weapons else ("skill", "damage"))):
        if field not in given:
            raise Refusal("key-missing", key=f"{key}.{field}")
    with located("at-key", key=f"{key}.name"):
        made = sheets.recruit(rules, fields)
        for sheet in made:
            _claim(names, sheet.name)
    return [settle(rules, Character(sheet)) for sheet in made]
