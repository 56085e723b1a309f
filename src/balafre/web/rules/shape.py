"""The rules' model as forms need it, in its own order and with its defaults: a new key needs no new form."""

from collections.abc import Iterator
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from msgspec import NODEFAULT, Struct, inspect, structs

from balafre.base.names import Named
from balafre.base.toml_files import conform_to
from balafre.rules.ruleset.model import Rules

Kind = Literal["group", "table", "switch", "choice", "range", "list", "text", "number"]
# The parts of a dotted key.
Key = tuple[str, ...]


class Shape:
    """A `group` has the `parts` that the model names. A `table` has rows that the GM names, all alike."""

    def __init__(self, declared: Any, default: object = NODEFAULT) -> None:
        self._declared, self.default = declared, default
        bare = declared
        self.is_optional = get_origin(bare) in (Union, UnionType)
        if self.is_optional:
            bare = next(each for each in get_args(bare) if each is not NoneType)
        if get_origin(bare) is Annotated:
            bare = get_args(bare)[0]
        origin, arguments = get_origin(bare), get_args(bare)
        self.parts: dict[str, Shape] = {}
        self.choices: tuple[str, ...] = arguments if origin is Literal else ()
        self.is_named = isinstance(bare, type) and issubclass(bare, Named)
        # Its parts are all alike, such as one for each zone.
        self.is_uniform = origin is dict
        self.kind: Kind = "number"
        if isinstance(bare, type) and issubclass(bare, Struct):
            self.kind = "group"
            self.parts = {each.name: Shape(each.type, each.default) for each in structs.fields(bare)}
        elif origin is dict and get_origin(arguments[0]) is Literal:
            self.kind = "group"
            self.parts = {name: Shape(arguments[1]) for name in get_args(arguments[0])}
        elif origin is dict:
            self.kind, self.row = "table", Shape(arguments[1])
        elif origin is tuple:
            self.kind = "list" if arguments[-1] is Ellipsis else "range"
        elif self.choices:
            self.kind = "choice"
        elif bare in (bool, str):
            self.kind = "switch" if bare is bool else "text"

    @cached_property
    def _type(self) -> inspect.Type:
        return inspect.type_info(self._declared)

    def parse(self, value: object) -> Any:
        """As a rules file's value is read, and refused."""
        return conform_to(value, self._type, "")

    @property
    def is_value(self) -> bool:
        return self.kind not in ("group", "table")

    @property
    def is_required(self) -> bool:
        return self.default is NODEFAULT and not self.is_optional and self.kind != "switch"

    def __getitem__(self, name: str) -> "Shape":
        return self.row if self.kind == "table" else self.parts[name]

    def values(self) -> Iterator[Key]:
        """The keys of all that it holds outside any table."""
        if self.is_value:
            yield ()
        for name, part in self.parts.items():
            yield from ((name, *rest) for rest in part.values())


@cache
def _of_rules() -> Shape:
    shape = Shape(Rules)
    del shape.parts["altered"]
    return shape


def shape_at(key: Key) -> Shape:
    """Raises `KeyError` if the rules have no such key."""
    shape = _of_rules()
    for name in key:
        shape = shape[name]
    return shape


def dotted(key: Key) -> str:
    return ".".join(key)
