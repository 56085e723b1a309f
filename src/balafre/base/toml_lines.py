"""Which line of a TOML document holds which key, since the parser does not say."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

_LONGEST = 2_000
_MOST = 5_000


class Statement(NamedTuple):
    """A `[table]`, or a `key = value` that fits on its line, even one behind a `#`.

    `path` is its whole key, of which the first `depth` parts are the table that it stands under.
    """

    line: int
    text: str
    path: tuple[str, ...]
    depth: int
    value: Any
    is_comment: bool


def statements(text: str) -> Iterator[Statement]:
    table: tuple[str, ...] = ()
    for number, line in enumerate(text.split("\n", _MOST)[:_MOST], 1):
        code = re.sub(r"^\s*#(?!#)", "", line).strip()
        is_comment, is_table = code != line.strip(), code.startswith("[")
        if not code or len(code) > _LONGEST or code.count(".") > 50 or (is_comment and is_table):
            continue
        try:
            value = tomllib.loads(code, parse_float=str)
            keys = tomllib.loads(code if is_table else f"{code.partition('=')[0]} = 0")
        except (ValueError, RecursionError):
            continue
        path: tuple[str, ...] = ()
        while isinstance(keys, dict) and keys:
            path += (name := next(iter(keys)),)
            keys, value = keys[name], value[name]
        if is_table:
            table, path = path, ()
        if path or is_table:
            yield Statement(number, code, table + path, len(table), value, is_comment)


def holding(text: str, key: str) -> Statement | None:
    """The line that comes closest to a dotted key: its own, that of its row, or else of its table."""
    wanted = tuple(re.sub(r"\[\d+]", "", key).split("."))
    live = (each for each in statements(text) if not each.is_comment)
    near = [each for each in live if each.path[: len(wanted)] == wanted[: len(each.path)]]
    return max(near, key=lambda each: min(len(each.path), len(wanted)), default=None)
