"""The settings of an edition, as fields of a form."""

from collections.abc import Iterator
from typing import get_args

from msgspec import structs

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.rules.ruleset.model import Rules, Settings
from balafre.text.language import Language
from balafre.text.rulebook import setting_text
from balafre.web.forms.form import Form

_WOUNDS_ONLY = ("merging", "suffocation_turns")


def settings_of(form: Form) -> dict[str, c.Number]:
    if not (keys := form.changed_under("set")):
        raise Refusal("web.error.same-settings")
    return {key: form.text(f"set.{key}") or "off" for key in keys}


def setting_fields(say: Language, rules: Rules) -> Iterator[tuple[str, str | None, dict[str, str]]]:
    """Each setting's key, its value as a field shows it, and its choices if it is not a number."""
    for field in structs.fields(Settings):
        if rules.edition == "pools" and field.name in _WOUNDS_ONLY:
            continue
        value = getattr(rules.settings, field.name)
        if isinstance(value, str):
            choices = {each: setting_text(say, field.name, each) for each in get_args(field.type)}
            yield field.name, value, choices
        else:
            yield field.name, None if value is None else say.number(value), {}
