"""TOML documents written by users, checked against a msgspec type so that a fault names its key."""

import re
import tomllib
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import inspect

from balafre.base import limits
from balafre.base.files import decode
from balafre.base.names import Named, fold, nearest, tidy, words
from balafre.base.numbers import parse_number, parse_whole, within
from balafre.base.refusal import Refusal, located

T = TypeVar("T")

_VALUE = Named(fr="valeur", en="value")
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)
_UNSET = {"off", "none", "unset", "non", "aucun", "aucune", "desactive", "desactivee", "jamais", "never", ""}
BOOLEANS = dict.fromkeys(("true", "yes", "oui"), True) | dict.fromkeys(("false", "no", "non"), False)
_LARGEST = 10**9
# tomllib takes a kilobyte for each part of a dotted key, and time as the square of their number.
_MOST_DOTS = 50_000
_DEEP_KEY = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}"""


class _Decimal(str):
    """A TOML float kept as written, since 0.1 is not a tenth in binary."""


def parse_toml(data: bytes) -> dict[str, Any]:
    # A word processor's no-break spaces mean nothing else than spaces in these files.
    text = decode(data).replace("\u00a0", " ").replace("\u202f", " ")
    # No one writes these: keys that are too costly to read, and numbers too long to print.
    if text.count(".") > _MOST_DOTS or re.search(_DEEP_KEY, text) or re.search(r"\b0[xob]\w{100}", text):
        raise Refusal("toml-unreadable")
    try:
        return tomllib.loads(text, parse_float=lambda written: _Decimal(written.replace("_", "")))
    except tomllib.TOMLDecodeError as error:
        raise _syntax_refusal(text, str(error)) from None
    except (RecursionError, ValueError):
        raise Refusal("toml-unreadable") from None


def _syntax_refusal(text: str, message: str) -> Refusal:
    lines = text.split("\n")
    found = re.search(r"at line (\d+)", message)
    number = min(int(found[1]), len(lines)) if found else len(text.rstrip().split("\n"))
    line = lines[number - 1].strip()[:1_000]
    code, unquoted = "toml-syntax", re.sub(r""""[^"]*"|'[^']*'|[“«][^”»]*[”»]|#.*""", '""', line[:300])
    if "twice" in message or "overwrite" in message or "Duplicate" in message:
        code = "toml-twice"
    elif line.startswith("```"):
        code = "toml-fence"
    elif accented := re.search(r"(?:^|[\[.{,])\s*([\w -]*[^\W\x00-\x7f][\w -]*?)\s*[=.\]]", unquoted):
        return Refusal("at-line", line=number, cause=_bad_id(accented[1]))
    elif spaced := re.search(r"(?:^|[\[.{,])\s*([^\W\d][\w-]*(?: [\w-]+)+)\s*[=.\]]", unquoted):
        return Refusal("at-line", line=number, cause=_bad_id(spaced[1]))
    elif percent := re.search(r"=\s*(-?\d+)\s*%", unquoted):
        return Refusal("at-line", line=number, cause=Refusal("toml-percent", number=percent[1], text=line))
    elif re.search(r"(^|[=\[,{])\s*[“”„«»‘’]", line):
        code = "toml-curly-quotes"
    elif re.search(r"=\s*-?\d+,\d", line):
        code = "toml-decimal-comma"
    elif re.search(r"=\s*(\[[\d\s,]*)?\b0\d", line):
        code = "exchange.rules.leading-zero"
    elif re.search(r"=\s*(?!true\b|false\b)([^\W\d]|\d+\s*[dD/%-])", line):
        code = "toml-unquoted"
    return Refusal("at-line", line=number, cause=Refusal(code, text=line))


def _bad_id(typed: str) -> Refusal:
    return Refusal("toml-id", typed=typed, id="-".join(words(typed)))


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; `false` in place of a table removes it."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(merged.get(key), Mapping) and isinstance(value, Mapping):
            merged[key] = merge(merged[key], value)
        elif isinstance(merged.get(key), Mapping) and value is False:
            del merged[key]
        else:
            merged[key] = value
    return merged


def conform(data: object, kind: type[T], key: str = "") -> T:
    """Build `kind` from parsed TOML or typed text. Bounds of a `Fraction` go in `Meta(extra=…)`."""
    return cast(T, conform_to(data, _type_info(kind), key))


def means_unset(typed: object) -> bool:
    return isinstance(typed, str) and fold(typed) in _UNSET


def conform_to(value: object, kind: inspect.Type, key: str) -> object:
    if isinstance(kind, inspect.UnionType):
        members = [each for each in kind.types if not isinstance(each, inspect.NoneType)]
        # Where a number may also be text, such as "1/2", text takes both.
        only = next((each for each in members if isinstance(each, inspect.StrType)), members[0])
        unset = means_unset(value) and not isinstance(only, inspect.StrType)
        refused = value is False and not isinstance(only, inspect.BoolType)
        return None if value is None or unset or refused else conform_to(value, only, key)
    if isinstance(kind, inspect.StructType):
        return _struct(_table(value, key), kind, key)
    if isinstance(kind, inspect.DictType):
        table = _table(value, key)
        for name in table:
            conform_to(name, kind.key_type, _join(key, name))
        return {name: conform_to(each, kind.value_type, _join(key, name)) for name, each in table.items()}
    if isinstance(kind, inspect.VarTupleType):
        items = _list(value, key)
        return tuple(conform_to(each, kind.item_type, f"{key}[{n}]") for n, each in enumerate(items, 1))
    if isinstance(kind, inspect.TupleType):
        return tuple(conform_to(each, kind.item_types[0], key) for each in _span(value, key))
    with located("at-key", key=key):
        return _scalar(value, kind)


def _struct(table: Mapping[str, object], kind: inspect.StructType, key: str) -> object:
    fields = {field.encode_name: field for field in kind.fields}
    for name in table:
        if name not in fields:
            raise unknown_key(_join(key, name), name, list(fields))
    for name, field in fields.items():
        if field.required and name not in table:
            raise Refusal("key-missing", key=_join(key, name))
    values = {fields[n].name: conform_to(value, fields[n].type, _join(key, n)) for n, value in table.items()}
    return kind.cls(**values)


def unknown_key(key: str, name: str, known: list[str]) -> Refusal:
    close = nearest(name.lower(), known)
    if close:
        return Refusal("key-unknown-near", key=key, nearest=close)
    return Refusal("key-unknown", key=key, choices=known)


def _scalar(value: object, kind: inspect.Type) -> object:
    if isinstance(kind, inspect.BoolType):
        if (said := BOOLEANS.get(fold(str(value)))) is None:
            raise Refusal("expected-boolean", typed=str(value))
        return said
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Refusal("expected-text" if isinstance(kind, inspect.StrType) else "expected-value")
    if isinstance(value, int):
        within(_VALUE, value, -_LARGEST, _LARGEST)
    text = str(value)
    if isinstance(kind, inspect.StrType):
        if kind.pattern and not re.fullmatch(kind.pattern, text):
            raise Refusal("bad-id", typed=text)
        return tidy(text, _VALUE, kind.max_length or limits.NOTE_LENGTH)
    if isinstance(kind, inspect.LiteralType):
        return _literal(text, [str(each) for each in kind.values])
    if isinstance(kind, inspect.IntType):
        whole = parse_whole(text)
        low, high = -_LARGEST if kind.ge is None else kind.ge, _LARGEST if kind.le is None else kind.le
        within(_VALUE, whole, low, high)
        return whole
    bounds = (kind.extra if isinstance(kind, inspect.Metadata) else None) or {}
    number: Fraction = parse_number(text)
    within(_VALUE, number, bounds.get("low", -_LARGEST), bounds.get("high", _LARGEST))
    return number


def _literal(text: str, choices: list[str]) -> str:
    for choice in choices:
        if fold(choice) == fold(text):
            return choice
    raise Refusal("not-a-choice", typed=text, choices=choices)


def _table(value: object, key: str) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise Refusal("at-key", key=key, cause=Refusal("expected-table"))
    return value


def _list(value: object, key: str) -> list[object]:
    if not isinstance(value, list | tuple):
        raise Refusal("at-key", key=key, cause=Refusal("expected-list"))
    return list(value)


def _span(value: object, key: str) -> list[object]:
    """The only fixed tuples are ranges: `[1, 7]`, `"1-7"` or a lone `7`. As on the dice, `00` is 100."""
    ends: list[object] = []
    if isinstance(value, list | tuple):
        ends = list(value)
    elif isinstance(value, str | int):
        ends = ["100" if end.strip() == "00" else end for end in re.split("[-–—]", str(value))]
    if len(ends) not in (1, 2):
        raise Refusal("at-key", key=key, cause=Refusal("expected-range"))
    return [ends[0], ends[-1]]


def _join(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name
