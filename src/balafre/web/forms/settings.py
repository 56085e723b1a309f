"""The settings of an edition, as fields of a form."""

from collections.abc import Iterator
from typing import get_args

from msgspec import structs

from balafre.base.refusal import Refusal, located
from balafre.campaign import commands as c
from balafre.rules.ruleset.model import Rules, Settings
from balafre.text.language import CODES, Language
from balafre.text.rulebook import setting_text
from balafre.web.forms.form import Form
from balafre.web.rules.placing import applies
from balafre.web.rules.shape import shape_at


def settings_of(form: Form) -> dict[str, c.Number]:
    if not (keys := form.changed_under("set")):
        raise Refusal("web.error.same-settings")
    return {key: _checked(key, form.text(f"set.{key}")) for key in keys}


def _checked(key: str, typed: str | None) -> str:
    """A refusal names the field as the page does, rather than by its key."""
    if shape := shape_at(("settings",)).parts.get(key):
        label = {code: Language(code)(f"rule.setting.{key}.label") for code in CODES}
        with located("web.error.at-field", field=label):
            if typed is None and not shape.is_optional:
                raise Refusal("web.rules.fault.needed")
            try:
                shape.parse(typed)
            except Refusal as refusal:
                raise refusal.root from None
    return typed or "off"


def setting_fields(say: Language, rules: Rules) -> Iterator[tuple[str, str | None, dict[str, str]]]:
    """Each setting's key, its value as a field shows it, and its choices if it is not a number."""
    for field in structs.fields(Settings):
        if not applies(("settings", field.name), rules.edition):
            continue
        value = getattr(rules.settings, field.name)
        if isinstance(value, str):
            choices = {each: setting_text(say, field.name, each) for each in get_args(field.type)}
            yield field.name, value, choices
        else:
            yield field.name, None if value is None else say.number(value), {}
