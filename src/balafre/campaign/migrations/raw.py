"""What the steps of an upgrade work on: stored JSON as it is, so that today's structs are free to differ."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

Json = dict[str, Any]


class Step(NamedTuple):
    """From one format to the next: for the rules that a campaign began with, and for its whole journal.

    `entries` takes and gives them oldest first, and may change those that it is given. No outcome changes.
    """

    rules: Callable[[Json], Json]
    entries: Callable[[Iterable[Json]], Iterator[Json]]


def kind(entry: Json) -> str:
    return str(entry["command"]["kind"])


def part(entry: Json, side: str, key: str) -> Json:
    """One part of the entry's change, `before` or `after` it; empty if that does not change."""
    found: Json = entry.get(side, {}).get(key, {})
    return found


def changes(entry: Json) -> Iterator[Json]:
    """Every change that it holds: its own two, and those of the entries that it retells."""
    for each in (entry, *(told["entry"] for told in entry.get("retold", {}).values())):
        yield from (each[side] for side in ("before", "after") if side in each)
