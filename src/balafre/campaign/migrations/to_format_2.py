"""From format 1, which did not keep who had left. `format_1_corrections` retells its corrections."""

from collections.abc import Iterable, Iterator

from balafre.base.names import fold
from balafre.campaign.migrations.raw import Json, Step, kind, part

_Names = dict[str, str | None]


def _with_departures(entries: Iterable[Json]) -> Iterator[Json]:
    """The entries by which a name leaves or is given again gain `departed`."""
    departed: _Names = {}
    removed: set[str] = set()
    changes: dict[int, tuple[_Names, _Names]] = {}
    for entry in entries:
        if kind(entry) == "undo":
            after, before = changes.get(entry["target"], ({}, {}))
        elif kind(entry) == "redo":
            before, after = changes.get(entry["target"], ({}, {}))
        else:
            was, now = part(entry, "before", "cast"), part(entry, "after", "cast")
            removed |= now.keys() if kind(entry) == "remove" else set()
            # A correction takes someone away too, but one whose arrival it voids has never left.
            gone = (was[key]["sheet"]["name"] for key in removed & now.keys() if was.get(key))
            named: _Names = {fold(name): name for name in gone}
            named |= {fold(each["sheet"]["name"]): None for each in now.values() if each}
            after = {key: name for key, name in sorted(named.items()) if departed.get(key) != name}
            before = {key: departed.get(key) for key in after}
            if after:
                changes[entry["id"]] = before, after
        departed |= after
        if after:
            entry["before"]["departed"], entry["after"]["departed"] = before, after
        yield entry


STEP = Step(lambda rules: rules, _with_departures)
