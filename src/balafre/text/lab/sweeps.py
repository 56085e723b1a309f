"""What a comparison varies, as it is typed and as it is shown, in either language."""

from collections.abc import Sequence
from pathlib import Path

from balafre.base.refusal import Refusal
from balafre.lab.scenario import Scenario
from balafre.lab.variation import VARIED, Crossing, Sweep, cross, parse_values, sweep
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules, Settings
from balafre.rules.sheets import check_field, choices
from balafre.rules.terms import FIELDS, NONE
from balafre.text import rulebook
from balafre.text.language import Language, capital
from balafre.text.settings import setting_ids


def _axis(key: str, values: str) -> tuple[str, list[str]]:
    pairs = [(key, value) if "." in key else setting_ids(key, value) for value in parse_values(values)]
    return pairs[0][0], list(dict.fromkeys(value for _, value in pairs))


def typed_sweep(
    scenario: Scenario, varied: Sequence[tuple[str, str]], folder: Path | None
) -> Sweep | Crossing:
    """`varied` has one or two keys, each with its values."""
    if len(varied) not in (1, 2):
        raise Refusal("lab.error.one-vary")
    axes = [_axis(*each) for each in varied]
    return cross(scenario, axes, folder) if axes[1:] else sweep(scenario, *axes[0], folder)


def varied_name(say: Language, key: str) -> str:
    who, _, field = key.rpartition(".")
    if who and (field not in VARIED or who.startswith("armours.")):
        return key
    if who:
        return say("lab.report.whose", who=who, field=FIELDS[field])
    return capital(say.value(FIELDS["rules"])) if field == "rules" else say(f"rule.setting.{field}.label")


def varied_value(say: Language, rules: Rules, key: str, typed: str) -> str:
    """A value as it was typed, or its name in this language if it has one."""
    try:
        if key in Settings.__struct_fields__:
            return rulebook.setting_text(say, key, getattr(with_settings(rules, {key: typed}).settings, key))
        field = key.rpartition(".")[2]
        if field in VARIED and field in SHEET_FIELDS and SHEET_FIELDS[field].kind == "choice":
            return say.value(choices(rules, field).get(check_field(rules, field, typed), NONE))
    except Refusal:
        # A word for "none".
        return say.value(NONE)
    return say.value(typed)
