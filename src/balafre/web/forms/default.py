"""The reader of any form whose fields are named as its command's.

`who` holds the ids of the characters that the command is about, and `who.<field>` those of any other
field that names characters.
"""

from functools import cache
from typing import get_args

from msgspec import inspect

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Command, parse_command
from balafre.campaign.state import State
from balafre.rules.terms import FIELDS
from balafre.web.forms.form import Form

STRUCTS = {str(struct.__struct_config__.tag): struct for struct in get_args(Command)}
_ONE, _SEVERAL = ("name", "target"), ("names", "targets")


@cache
def _fields(kind: str) -> dict[str, inspect.Field]:
    if kind not in STRUCTS:
        raise Refusal("web.error.malformed")
    described = inspect.type_info(STRUCTS[kind])
    assert isinstance(described, inspect.StructType)
    return {field.encode_name: field for field in described.fields}


def _types(field: inspect.Field) -> set[type[inspect.Type]]:
    options = field.type.types if isinstance(field.type, inspect.UnionType) else (field.type,)
    return {type(option) for option in options} - {inspect.NoneType}


def _value(form: Form, state: State, name: str, field: inspect.Field) -> object:
    types = _types(field)
    several = inspect.VarTupleType in types
    if form.flag(f"who.{name}"):
        return form.names(state, f"who.{name}") if several else form.name(state, f"who.{name}")
    if not form.flag(name):
        return None
    if types == {inspect.BoolType}:
        return form.text(name) != "off"
    if types == {inspect.IntType}:
        return form.whole(name)
    return form.all(name) if several else form.text(name)


def _subjects(form: Form, state: State, fields: dict[str, inspect.Field]) -> dict[str, object]:
    """A command that takes either one name or several is given one where it can be."""
    one, several = (next((name for name in names if name in fields), None) for names in (_ONE, _SEVERAL))
    names = form.names(state)
    if several and (len(names) > 1 or not one or form.flag(one)):
        return {several: names} if names else {}
    return {one: form.name(state)} if one and names else {}


def read(form: Form, state: State, kind: str | None = None) -> Command:
    kind = kind or form.text("kind") or ""
    fields = _fields(kind)
    given = {name: _value(form, state, name, field) for name, field in fields.items()}
    given = {name: value for name, value in given.items() if value is not None}
    given |= _subjects(form, state, fields)
    for name, field in fields.items():
        if field.required and name not in given:
            if name in _ONE + _SEVERAL:
                raise Refusal("nobody")
            raise Refusal("web.error.missing", field=FIELDS.get(name, name))
    return parse_command({"kind": kind, **given})
