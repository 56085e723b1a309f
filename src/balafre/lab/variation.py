"""One scenario for each value of something: a setting, a key of the rules, or a field of some fighters."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.names import choose, fold, nearest, pick
from balafre.base.numbers import parse_whole, within
from balafre.base.refusal import Refusal, located
from balafre.base.toml_files import conform, unknown_key
from balafre.lab import budgets, rule_keys
from balafre.lab.scenario import Scenario, group_of, ready
from balafre.lab.scenario_file import rules_named
from balafre.rules import health, sheets
from balafre.rules.aftermath import settle
from balafre.rules.character import Character
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.overrule import change_rules, change_sheet
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules, Settings
from balafre.rules.sheets import Recruit
from balafre.rules.terms import EDITIONS, FIELDS

# Its other fields change nothing to a fight, or are no single value.
IDLE_FIELDS = ("name", "npc", "hidden", "ally", "encounter", "gender", "memo")
VARIED = (*(key for key in SHEET_FIELDS if key not in (*IDLE_FIELDS, "weapons")), "count")
# These are varied on every weapon that a fighter has.
_OF_A_WEAPON = ("skill", "damage", "type")


class Sweep(NamedTuple):
    """`key` is spelt out: `bleeding`, `rules`, `health.check_die`, `Brigand.count`."""

    key: str
    variants: dict[str, Scenario]


class Crossing(NamedTuple):
    """Two sweeps at once."""

    keys: tuple[str, str]
    variants: dict[tuple[str, str], Scenario]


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
    """`key` is a setting, `rules`, a key of a rules file or `WHO.FIELD`. Files are looked for in `folder`."""
    spelt, varied = _variation(scenario, key, folder)
    found = {}
    for value in values:
        with located("at-option", option=f"{key}={value}"):
            found[value] = ready(varied(value))
    return Sweep(spelt, found)


def cross(scenario: Scenario, axes: Sequence[tuple[str, Sequence[str]]], folder: Path | None) -> Crossing:
    """Each of the two `axes` is a key and its values."""
    (first, xs), (second, ys) = axes
    if len(xs) * len(ys) > budgets.GRID:
        raise Refusal("lab.error.grid", columns=len(xs), rows=len(ys), most=budgets.GRID)
    keys = (_variation(scenario, first, folder)[0], _variation(scenario, second, folder)[0])
    if keys[0] == keys[1]:
        raise Refusal("lab.error.same-key", key=keys[0])
    # Other rules would undo a change to these, and a count may leave nobody for the other key to name.
    swapped = keys[1] == "rules" or (keys[0].endswith(".count") and not keys[1].endswith(".count"))
    outer, inner = reversed(axes) if swapped else axes
    found = {
        (later, earlier) if swapped else (earlier, later): variant
        for earlier, partly in sweep(scenario, *outer, folder).variants.items()
        for later, variant in sweep(partly, *inner, folder).variants.items()
    }
    return Crossing(keys, {(x, y): found[x, y] for x in xs for y in ys})


def _variation(scenario: Scenario, key: str, folder: Path | None) -> tuple[str, Callable[[str], Scenario]]:
    """The key spelt out, and what makes the scenario for one of its values."""
    who, dot, typed = key.rpartition(".")
    rules, path = scenario.rules, rule_keys.spelt_out(key)
    if not dot or path == f"settings.{typed.strip().lower()}":
        if (setting := _setting(typed)) == "rules":
            return setting, lambda value: under(scenario, rules_named(value, folder))
        return setting, lambda value: under(scenario, with_settings(rules, {setting: value}))
    try:
        field = _field(typed)
        label, names = _named(scenario, who)
    except Refusal:
        if (section := path.partition(".")[0]) in rule_keys.SECTIONS:
            return path, lambda value: under(scenario, rule_keys.with_key(rules, path, value))
        if "." in who or nearest(section, rule_keys.SECTIONS, cutoff=0.8):
            raise unknown_key(section, section, list(rule_keys.SECTIONS)) from None
        raise
    if field == "count":
        copies = copies_named(scenario, who)
        return f"{label}.{field}", lambda value: counted(scenario, copies, parse_whole(value))
    return f"{label}.{field}", lambda value: _revised(scenario, names, field, value)


def _field(typed: str) -> str:
    """A prefix of `shield` means it, and not the shield's arm."""
    try:
        return pick(typed, {each: FIELDS[each] for each in VARIED if each != "shield_arm"}, FIELDS["field"])
    except Refusal:
        return pick(typed, {each: FIELDS[each] for each in VARIED}, FIELDS["field"])


def copies_named(scenario: Scenario, typed: str) -> list[str]:
    """All the copies of the one kind of fighter that is meant."""
    groups = list(dict.fromkeys(map(group_of, _named(scenario, typed)[1])))
    if len(groups) > 1:
        raise Refusal("lab.error.mixed", choices=groups)
    return [each.name for each in scenario.fighters if group_of(each.name) == groups[0]]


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
        replace(
            side, fighters=tuple(settle(scenario.rules, new) for old in side.fighters for new in change(old))
        )
        for side in scenario.sides
    )
    return replace(scenario, sides=tuple(sides))


def under(scenario: Scenario, rules: Rules) -> Scenario:
    if rules == scenario.rules:
        return scenario
    if rules.edition != scenario.rules.edition:
        raise Refusal("lab.error.edition", edition=EDITIONS[scenario.rules.edition])
    for fighter in scenario.fighters:
        sheets.must_fit(rules, fighter)
    return _each(replace(scenario, rules=rules), lambda each: [change_rules(scenario.rules, rules, each)[0]])


def _revised(scenario: Scenario, names: list[str], field: str, typed: str) -> Scenario:
    value = rule_keys.BOOLEANS.get(fold(typed), typed) if field in sheets.SWITCHES else typed
    fields = conform({"name": "?", field: value}, Recruit)
    cleared = {field: None} if asdict(fields)[field] is None and field in sheets.CLEARABLE else {}
    if not cleared and asdict(fields)[field] is None:
        raise Refusal("not-a-number", typed=typed)

    def revise(fighter: Character) -> list[Character]:
        if fighter.name not in names:
            return [fighter]
        sheet = replace(sheets.revise(scenario.rules, fighter.sheet, fields), **cleared)
        if field in _OF_A_WEAPON:
            held = (replace(each, **{field: getattr(sheet, field)}) for each in sheet.weapons)
            sheet = replace(sheet, weapons=tuple(held))
        return [change_sheet(scenario.rules, fighter, sheet)[0]]

    return _each(scenario, revise)


def counted(scenario: Scenario, names: list[str], count: int) -> Scenario:
    """Only the conscious count. The first stay as they are; those added are unhurt copies of the last."""
    awake = {each.name for each in scenario.fighters if health.state(scenario.rules, each) == "conscious"}
    kept = [name for name in names if name in awake][:count]
    others = [fighter.name for fighter in scenario.fighters if fighter.name not in names]
    homes = [side for side in scenario.sides if any(fighter.name in names for fighter in side.fighters)]
    if len(homes) > 1:
        raise Refusal("lab.error.two-homes", name=group_of(names[0]))
    least = 1 if len(homes[0].fighters) == len(names) else 0
    within(FIELDS["count"], count, least, limits.CHARACTERS - len(others))
    taken = {fold(name) for name in (*names, *others)}
    numbered = (f"{group_of(names[0])} {number}" for number in range(2, 2 + count + len(taken)))
    added = [name for name in numbered if fold(name) not in taken][: count - len(kept)]

    def recount(fighter: Character) -> list[Character]:
        stays = [fighter] if fighter.name in kept or fighter.name not in names else []
        copies = added if fighter.name == names[-1] else []
        return stays + [Character(replace(fighter.sheet, name=name)) for name in copies]

    return _each(scenario, recount)
