"""The keys of a rules file, read from the model: what each holds, and setting one as it was typed."""

from collections.abc import Container
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct, inspect, to_builtins
from msgspec.structs import asdict

from balafre.base.names import words
from balafre.base.numbers import encode_fraction
from balafre.base.refusal import Refusal
from balafre.base.toml_files import means_unset, unknown_key
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import EDITIONS

SECTIONS = tuple(key for key in Rules.__struct_fields__ if key not in ("edition", "name", "altered"))
Kind = Literal["whole", "number", "switch", "choice", "text", "range", "list", "table", "rows"]


class Key(NamedTuple):
    """A `table` has the fields in `choices`. So have `rows`, or else any ids if it is empty.

    `low` and `high` bound a number, or both ends of a range. An `optional` value can be unset.
    """

    kind: Kind
    low: int | Fraction | None = None
    high: int | Fraction | None = None
    choices: tuple[str, ...] = ()
    optional: bool = False


@cache
def _model() -> inspect.Type:
    return inspect.type_info(Rules)


def type_at(key: str) -> inspect.Type:
    """Whether or not any rules have the rows on the way."""
    kind, parts = _model(), key.split(".")
    for rank, part in enumerate(parts, 1):
        inner = (
            {field.name: field.type for field in kind.fields} if isinstance(kind, inspect.StructType) else {}
        )
        if isinstance(kind, inspect.DictType):
            inner = dict.fromkeys(_described(kind).choices or (part,), kind.value_type)
        if part not in inner:
            raise unknown_key(".".join(parts[:rank]), part, list(inner) or [".".join(parts[: rank - 1])])
        kind = inner[part]
    return kind


def describe(key: str) -> Key:
    """
    >>> describe("armours.bronze.pd")
    Key(kind='whole', low=1, high=10000, choices=(), optional=True)
    >>> describe("bodies.human.locations.head.zone").choices
    ('head', 'limb', 'trunk')
    """
    return _described(type_at(key))


def _described(kind: inspect.Type) -> Key:
    match kind:
        case inspect.UnionType(types=types):
            only = next(each for each in types if not isinstance(each, inspect.NoneType))
            return _described(only)._replace(optional=True)
        case inspect.StructType(fields=fields):
            return Key("table", choices=tuple(field.name for field in fields))
        case inspect.DictType(key_type=ids):
            return Key("rows", choices=_described(ids).choices)
        case inspect.TupleType(item_types=ends):
            return _described(ends[0])._replace(kind="range")
        case inspect.LiteralType(values=values):
            return Key("choice", choices=tuple(map(str, values)))
        case inspect.IntType(ge=low, le=high):
            return Key("whole", low, high)
        case inspect.Metadata(extra={"low": low, "high": high}):
            return Key("number", low, high)
    others: dict[type, Kind] = {inspect.BoolType: "switch", inspect.VarTupleType: "list"}
    return Key(others.get(type(kind), "text"))


def children(node: object) -> dict[str, object]:
    """What a table of the rules holds, defaults included; nothing for a single value."""
    return asdict(node) if isinstance(node, Struct) else node if isinstance(node, dict) else {}


def values(node: object, key: str = "") -> dict[str, object]:
    """Every single value under some rules, or under the part of them at `key`, by its dotted key."""
    if not isinstance(node, Struct | dict):
        return {key: node}
    below = (values(inner, f"{key}.{name}".lstrip(".")) for name, inner in children(node).items())
    return {name: value for found in below for name, value in found.items()}


def spelt_out(key: str) -> str:
    return ".".join(part.strip().lower() for part in key.split("."))


def as_document(rules: Rules) -> dict[str, Any]:
    """As plain tables, to be changed and given to `loading.from_document`."""
    document: dict[str, Any] = to_builtins(rules, enc_hook=encode_fraction)
    return document


def put(document: dict[str, Any], key: str, typed: object) -> None:
    """Set one value. Its row must be there, unless the model names it, as it does a grade of wound."""
    *path, last = parts = key.split(".")
    if parts[0] not in ("name", *SECTIONS):
        raise unknown_key(parts[0], parts[0], list(SECTIONS))
    if parts[0] in EDITIONS and parts[0] != document["edition"]:
        raise Refusal("other-edition", what=parts[0])
    described, table = describe(key), document
    for rank, part in enumerate(parts if described.kind in ("table", "rows") else path):
        if part not in table and rank and not describe(".".join(parts[:rank])).choices:
            raise unknown_key(".".join(parts[: rank + 1]), part, list(table))
        table = table.setdefault(part, {})
    if described.kind in ("table", "rows"):
        raise Refusal(
            "whole-table", key=key, choices=[f"{key}.{name}" for name in described.choices or table]
        )
    table[last] = None if described.optional and means_unset(typed) else typed


def new_id(name: str, taken: Container[str]) -> str:
    """An id for a new row, from the name that it was given.

    >>> new_id("Écailles de dragon", {"ecailles-de-dragon"})
    'ecailles-de-dragon-2'
    """
    kept = (
        "".join(letter for letter in word if letter.isascii() and letter.isalnum()) for word in words(name)
    )
    stem = "-".join(filter(None, kept))[:32]
    stem = stem if stem[:1].isalpha() else f"row-{stem}".rstrip("-")
    return next(key for n in range(1, 10_000) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)
