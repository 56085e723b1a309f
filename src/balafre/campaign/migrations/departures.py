"""Who had left, for entries of format 1, which did not keep it."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from balafre.base.names import fold
from balafre.campaign.state import Change, Entry
from balafre.campaign.storage.store import Store


def record_departures(store: Store) -> None:
    """Give each entry's change the `departed` that today's handlers would have set."""
    if "remove" not in store.kinds(0):
        return
    recent = store.snapshot("recent")
    for entry in _with_departures(store.entries()):
        store.rewrite(entry)
        if entry.id <= recent.head:
            recent = recent.changed(Change(departed=entry.after.departed))
    store.save_snapshot("recent", recent)


def _with_departures(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Of a whole journal, oldest first, the entries by which a name leaves or is given again."""
    departed: dict[str, str | None] = {}
    removed: set[int] = set()
    changes: dict[int, tuple[dict[str, str | None], dict[str, str | None]]] = {}
    for entry in entries:
        if entry.kind == "undo":
            after, before = changes.get(entry.target, ({}, {}))
        elif entry.kind == "redo":
            before, after = changes.get(entry.target, ({}, {}))
        else:
            removed |= entry.after.cast.keys() if entry.kind == "remove" else set()
            # A correction takes someone away too, but one whose arrival it voids has never left.
            gone = (entry.before.cast.get(key) for key in removed & entry.after.cast.keys())
            named: dict[str, str | None] = {fold(each.name): each.name for each in gone if each}
            named |= {fold(each.name): None for each in entry.after.cast.values() if each}
            after = {key: name for key, name in sorted(named.items()) if departed.get(key) != name}
            before = {key: departed.get(key) for key in after}
            if after:
                changes[entry.id] = before, after
        departed |= after
        if after:
            yield replace(
                entry,
                before=replace(entry.before, departed=before),
                after=replace(entry.after, departed=after),
            )
