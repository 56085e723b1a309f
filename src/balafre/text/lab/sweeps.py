"""What a comparison varies, as it is typed and as it is shown, in either language."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from balafre.base.names import Named, pick
from balafre.base.refusal import Refusal
from balafre.lab.scenario import Scenario
from balafre.lab.variation import LABELS, VARIED, Crossing, Sweep, cross, parse_values, sweep
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import HUMAN, Rules, Settings
from balafre.rules.sheets import SWITCHES, choices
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


def _field_of(key: str) -> str | None:
    """The fighter's field that a key is, unless it is a setting or a key of the rules."""
    who, _, field = key.rpartition(".")
    return field if who and field in VARIED and who.partition(".")[0] not in ("armours", "effects") else None


def varied_name(say: Language, key: str) -> str:
    if field := _field_of(key):
        return say("lab.report.whose", who=key.rpartition(".")[0], field=LABELS[field])
    if "." in key:
        return key
    return capital(say.value(FIELDS["rules"])) if key == "rules" else say(f"rule.setting.{key}.label")


def varied_choices(rules: Rules, field: str) -> dict[str, Named]:
    """The values that a fighter's field can take, if they can be listed."""
    if field in SWITCHES:
        return {"no": Named(fr="non", en="no"), "yes": Named(fr="oui", en="yes")}
    if field == "aim":
        bodies = (rules.bodies[key] for key in reversed(dict.fromkeys((HUMAN, *rules.bodies))))
        places = {key: place for body in bodies for key, place in body.locations.items()}
        return {"none": NONE} | rules.bodies[HUMAN].locations | places
    if field == "effect":
        return {"none": NONE, **rules.effects}
    if field in SHEET_FIELDS and SHEET_FIELDS[field].kind == "choice":
        return ({"none": NONE} if SHEET_FIELDS[field].takes_none else {}) | dict(choices(rules, field))
    return {}


def varied_value(say: Language, rules: Rules, key: str, typed: str) -> str:
    """A value as it was typed, or its name in this language if it has one."""
    if key in Settings.__struct_fields__:
        return rulebook.setting_text(say, key, getattr(with_settings(rules, {key: typed}).settings, key))
    with suppress(Refusal):
        listed = varied_choices(rules, _field_of(key) or "") or {"none": NONE}
        return say.value(listed[pick(typed, listed, FIELDS["field"])])
    return say.value(typed)
