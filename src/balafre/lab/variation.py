"""One scenario for each value of something: a setting, the rules, or a field of some fighters."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.names import choose, fold, pick
from balafre.base.numbers import parse_whole, within
from balafre.base.refusal import Refusal, located
from balafre.base.toml_files import conform, unknown_key
from balafre.lab import budgets
from balafre.lab.scenario import Scenario, Side, ready, rules_named
from balafre.rules import sheets
from balafre.rules.aftermath import settle
from balafre.rules.character import Character
from balafre.rules.overrule import change_sheet
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules, Settings
from balafre.rules.sheets import Recruit
from balafre.rules.terms import EDITIONS, FIELDS

# What else a sheet holds changes nothing to a fight.
VARIED = tuple(field for field in Recruit.__struct_fields__ if field not in ("name", "npc", "hidden"))
_BOOLEANS = {"true": True, "yes": True, "oui": True, "false": False, "no": False, "non": False}


class Sweep(NamedTuple):
    """`key` is spelt out: `bleeding`, `rules`, `Brigand.count`."""

    key: str
    variants: dict[str, Scenario]


def group_of(name: str) -> str:
    """`Brigand 2` is one of the `Brigand`."""
    return re.sub(r" [0-9]+$", "", name)


def parse_values(typed: str) -> list[str]:
    """`a,b,c`, `1..8` or `10..40..5`. Semicolons may separate them, which frees the decimal comma."""
    values: list[str] = []
    for item in typed.replace("…", "..").split(";" if ";" in typed else ","):
        if found := re.fullmatch(r"\s*(-?\d+)\s*\.\.\s*(-?\d+)\s*(?:\.\.\s*(0*[1-9]\d*)\s*)?", item):
            low, high, stride = (parse_whole(each) for each in found.groups("1"))
            if low > high:
                raise Refusal("range-backwards", low=low, high=high)
            values += map(str, range(low, high + 1, stride)[: budgets.VARIANTS + 1])
        elif item.strip():
            values.append(item.strip())
    values = list(dict.fromkeys(values))
    if not 2 <= len(values) <= budgets.VARIANTS:
        raise Refusal("lab.error.values", typed=typed, most=budgets.VARIANTS)
    return values


def sweep(scenario: Scenario, key: str, values: Iterable[str], folder: Path | None) -> Sweep:
    """`key` is a setting, `rules`, or `WHO.FIELD`. Rules files are looked for in `folder`."""
    who, dot, typed = key.rpartition(".")
    field = pick(typed, {each: FIELDS[each] for each in VARIED}, FIELDS["field"]) if dot else _setting(key)
    label, names = _named(scenario, who) if dot else ("", [])
    if field == "count":
        if len(groups := list(dict.fromkeys(map(group_of, names)))) > 1:
            raise Refusal("lab.error.mixed", choices=groups)
        names = [each.name for each in scenario.fighters if group_of(each.name) == groups[0]]

    def varied(value: str) -> Scenario:
        if field == "rules":
            return under(scenario, rules_named(value, folder))
        if not dot:
            return under(scenario, with_settings(scenario.rules, {field: value}))
        if field == "count":
            return _counted(scenario, names, parse_whole(value))
        return _revised(scenario, names, field, value)

    found = {}
    for value in values:
        with located("at-option", option=f"{key}={value}"):
            found[value] = ready(varied(value))
    return Sweep(f"{label}{dot}{field}", found)


def _setting(key: str) -> str:
    setting = key.strip().lower().replace("-", "_")
    if fold(key) in ("rules", "regles"):
        return "rules"
    if setting in VARIED:
        raise Refusal("lab.error.whose", key=setting)
    if setting not in Settings.__struct_fields__:
        raise unknown_key(key, setting, [*Settings.__struct_fields__, "rules"])
    return setting


def _named(scenario: Scenario, typed: str) -> tuple[str, list[str]]:
    """The fighters meant by a name, the name that copies share, or a side's."""
    choices: dict[str, tuple[str, list[str]]] = {}
    for fighter in scenario.fighters:
        for label in dict.fromkeys((group_of(fighter.name), fighter.name)):
            choices.setdefault(fold(label), (label, []))[1].append(fighter.name)
    for side in scenario.sides:
        choices.setdefault(fold(side.name), (side.name, [fighter.name for fighter in side.fighters]))
    labels = {key: label for key, (label, _) in choices.items()}
    # A prefix that fits a group fits its copies too, and means the group.
    if fold(typed) not in labels:
        labels = {key: label for key, label in labels.items() if group_of(label) == label}
    return choices[
        choose(typed, {key: [label] for key, label in labels.items()}, labels, FIELDS["character"])
    ]


def _each(scenario: Scenario, change: Callable[[Character], list[Character]]) -> Scenario:
    sides = (
        Side(side.name, tuple(settle(scenario.rules, new) for old in side.fighters for new in change(old)))
        for side in scenario.sides
    )
    return replace(scenario, sides=tuple(sides))


def under(scenario: Scenario, rules: Rules) -> Scenario:
    if rules.edition != scenario.rules.edition:
        raise Refusal("lab.error.edition", edition=EDITIONS[scenario.rules.edition])
    for fighter in scenario.fighters:
        sheets.must_fit(rules, fighter)
    return _each(replace(scenario, rules=rules), lambda fighter: [fighter])


def _revised(scenario: Scenario, names: list[str], field: str, typed: str) -> Scenario:
    value = _BOOLEANS.get(fold(typed), typed) if field == "minor" else typed
    fields = conform({"name": "?", field: value}, Recruit)
    cleared = {field: None} if asdict(fields)[field] is None and field in sheets.CLEARABLE else {}
    if not cleared and asdict(fields)[field] is None:
        raise Refusal("not-a-number", typed=typed)

    def revise(fighter: Character) -> list[Character]:
        if fighter.name not in names:
            return [fighter]
        sheet = replace(sheets.revise(scenario.rules, fighter.sheet, fields), **cleared)
        return [change_sheet(scenario.rules, fighter, sheet)[0]]

    return _each(scenario, revise)


def _counted(scenario: Scenario, names: list[str], count: int) -> Scenario:
    """The first of the group stay as they are; those added are unhurt copies of the last."""
    others = [fighter.name for fighter in scenario.fighters if fighter.name not in names]
    homes = [side for side in scenario.sides if any(fighter.name in names for fighter in side.fighters)]
    if len(homes) > 1:
        raise Refusal("lab.error.two-homes", name=group_of(names[0]))
    least = 1 if len(homes[0].fighters) == len(names) else 0
    within(FIELDS["count"], count, least, limits.CHARACTERS - len(others))
    numbered = (f"{group_of(names[0])} {number}" for number in range(2, 2 * limits.CHARACTERS))
    added = [name for name in numbered if name not in names][: max(0, count - len(names))]

    def recount(fighter: Character) -> list[Character]:
        kept = [] if fighter.name in names[count:] else [fighter]
        copies = added if fighter.name == names[-1] else []
        return kept + [Character(replace(fighter.sheet, name=name)) for name in copies]

    return _each(scenario, recount)
