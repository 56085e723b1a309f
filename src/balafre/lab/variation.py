"""One scenario for each value of something: a setting, a key of the rules, or a field of some fighters."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import Named, fold, nearest, pick
from balafre.base.numbers import parse_whole, within
from balafre.base.refusal import Refusal, located
from balafre.base.toml_files import BOOLEANS, conform, unknown_key
from balafre.lab import budgets
from balafre.lab.scenario import Scenario, aiming, group_of, named, ready
from balafre.lab.scenario_file import rules_named
from balafre.rules import health, sheets
from balafre.rules.aftermath import settle
from balafre.rules.character import NO_WEAPON, Character, Sheet
from balafre.rules.fields import OWN_WEAPON, SHEET_FIELDS
from balafre.rules.new_rules import change_rules
from balafre.rules.overrule import change_sheet
from balafre.rules.ruleset import keys
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules, Settings
from balafre.rules.sheets import Recruit
from balafre.rules.terms import EDITIONS, FIELDS, NONE

# Its other fields change nothing to a fight, or are no single value.
IDLE_FIELDS = ("name", "npc", "hidden", "ally", "encounter", "gender", "memo")
VARIED = (*(key for key in SHEET_FIELDS if key not in (*IDLE_FIELDS, "weapons")), "effect", "aim", "count")
# These are varied on every weapon that a fighter has.
_OF_A_WEAPON = (*OWN_WEAPON, "effect")
LABELS = FIELDS | {"aim": Named(fr="visée", en="aim", aliases=("viser", "vise"))}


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
    spelt = (_variation(scenario, first, folder)[0], _variation(scenario, second, folder)[0])
    if spelt[0] == spelt[1]:
        raise Refusal("lab.error.same-key", key=spelt[0])
    # Other rules would undo a change to these, and a count may leave nobody for the other key to name.
    swapped = spelt[1] == "rules" or (spelt[0].endswith(".count") and not spelt[1].endswith(".count"))
    outer, inner = reversed(axes) if swapped else axes
    found = {
        (later, earlier) if swapped else (earlier, later): variant
        for earlier, partly in sweep(scenario, *outer, folder).variants.items()
        for later, variant in sweep(partly, *inner, folder).variants.items()
    }
    return Crossing(spelt, {(x, y): found[x, y] for x in xs for y in ys})


def _variation(scenario: Scenario, key: str, folder: Path | None) -> tuple[str, Callable[[str], Scenario]]:
    """The key spelt out, and what makes the scenario for one of its values."""
    who, dot, typed = key.rpartition(".")
    rules, path = scenario.rules, keys.spelt_out(key)
    if not dot or path == f"settings.{typed.strip().lower()}":
        if (setting := _setting(typed)) == "rules":
            return setting, lambda value: under(scenario, rules_named(value, folder))
        return setting, lambda value: under(scenario, with_settings(rules, {setting: value}))
    try:
        field = pick(typed, {each: LABELS[each] for each in VARIED}, FIELDS["field"])
        label, names = named(scenario, who)
    except Refusal:
        if (section := path.partition(".")[0]) in keys.SECTIONS:
            return path, lambda value: under(scenario, with_settings(rules, {path: value}))
        if "." in who or nearest(section, keys.SECTIONS, cutoff=0.8):
            raise unknown_key(section, section, list(keys.SECTIONS)) from None
        raise
    if field == "count":
        copies = copies_named(scenario, who)
        return f"{label}.{field}", lambda value: counted(scenario, copies, parse_whole(value))
    if field == "aim":
        return f"{label}.{field}", lambda value: aiming(scenario, names, value)
    return f"{label}.{field}", lambda value: _revised(scenario, names, field, value)


def copies_named(scenario: Scenario, typed: str) -> list[str]:
    """All the copies of the one kind of fighter that is meant."""
    groups = list(dict.fromkeys(map(group_of, named(scenario, typed)[1])))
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
    return _each(replace(scenario, rules=rules), lambda each: [change_rules(scenario.rules, rules, each)[0]])


def _revised(scenario: Scenario, names: list[str], field: str, typed: str) -> Scenario:
    change = _on_every_weapon if field in _OF_A_WEAPON else _on_the_sheet

    def revise(fighter: Character) -> list[Character]:
        if fighter.name not in names:
            return [fighter]
        return [change_sheet(scenario.rules, fighter, change(scenario.rules, fighter.sheet, field, typed))[0]]

    return _each(scenario, revise)


def _typed_fields(field: str, typed: str) -> Recruit:
    """Without that field if the value is a word for none."""
    if field == "takes":
        unset = fold(typed) in map(fold, (NONE.fr, NONE.en, *NONE.aliases))
        return Recruit(name="?", takes=None if unset else dict(sheets.parse_takes(typed)))
    value = BOOLEANS.get(fold(typed), typed) if field in sheets.SWITCHES else typed
    return conform({"name": "?", field: value}, Recruit)


def _on_the_sheet(rules: Rules, sheet: Sheet, field: str, typed: str) -> Sheet:
    if getattr(fields := _typed_fields(field, typed), field) is not None:
        return sheets.revise(rules, sheet, fields)
    if field not in sheets.CLEARABLE:
        raise Refusal("not-a-number", typed=typed)
    return sheets.cleared(sheet, [field])


def _on_every_weapon(rules: Rules, sheet: Sheet, field: str, typed: str) -> Sheet:
    value = typed if field == "effect" else getattr(_typed_fields(field, typed), field)
    held = (replace(each, **{field: value}) for each in sheet.weapons or (NO_WEAPON,))
    return replace(sheet, weapons=sheets.check_field(rules, "weapons", tuple(held)))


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

    recounted, aim = _each(scenario, recount), homes[0].aims.get(names[-1])
    return aiming(recounted, added, aim) if aim else recounted
