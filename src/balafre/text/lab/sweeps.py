"""What a comparison varies, as it is typed and as it is shown, in either language."""

from pathlib import Path

from balafre.base.refusal import Refusal
from balafre.lab.scenario import Scenario
from balafre.lab.variation import Sweep, parse_values, sweep
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules, Settings
from balafre.rules.sheets import check_field
from balafre.rules.terms import FIELDS, NONE
from balafre.text import rulebook
from balafre.text.language import Language, capital
from balafre.text.settings import setting_ids


def typed_sweep(scenario: Scenario, key: str, values: str, folder: Path | None) -> Sweep:
    pairs = [(key, value) if "." in key else setting_ids(key, value) for value in parse_values(values)]
    return sweep(scenario, pairs[0][0], [value for _, value in pairs], folder)


def varied_name(say: Language, key: str) -> str:
    who, _, field = key.rpartition(".")
    if who:
        return say("lab.report.whose", who=who, field=FIELDS[field])
    return capital(say.value(FIELDS["rules"])) if field == "rules" else say(f"rule.setting.{field}.label")


def varied_value(say: Language, rules: Rules, key: str, typed: str) -> str:
    """A value as it was typed, or its name in this language if it has one."""
    try:
        if key in Settings.__struct_fields__:
            return rulebook.setting_text(say, key, getattr(with_settings(rules, {key: typed}).settings, key))
        field = key.rpartition(".")[2]
        if field == "type":
            return say.value(check_field(rules, field, typed), "type")
        if field in ("armour", "body"):
            named = rules.armours if field == "armour" else rules.bodies
            return say.value(named.get(check_field(rules, field, typed), NONE))
    except Refusal:
        # A word for "none".
        return say.value(NONE)
    return say.value(typed)
