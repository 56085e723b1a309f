"""Bringing a campaign from an older format to today's: the same steps for its file, export and salvage."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from msgspec import Raw, json
from msgspec.structs import replace

from balafre.base.numbers import decode_fraction
from balafre.campaign.migrations.raw import Json, Step
from balafre.campaign.state import Entry, State
from balafre.campaign.storage import older_file, schema
from balafre.campaign.storage.campaign_file import Connected
from balafre.campaign.storage.store import Store
from balafre.rules.ruleset.model import Rules


def steps_from(found: int) -> list[Step]:
    """`to_format_N.STEP` leads to format N. They are imported only by a campaign that needs them."""
    newer = range(found + 1, schema.FORMAT + 1)
    return [import_module(f"{__package__}.to_format_{number}").STEP for number in newer]


def rules_of_today(body: bytes | Raw, found: int) -> Rules:
    """Those that a campaign of format `found` began with."""
    rules = json.decode(body)
    for step in steps_from(found):
        rules = step.rules(rules)
    return json.decode(json.encode(rules), type=Rules, dec_hook=decode_fraction)


def entries_of_today(bodies: Iterable[bytes | Raw], found: int) -> Iterator[Entry]:
    """A whole journal of format `found`, oldest first. Once it is in a store, `complete` that."""
    from balafre.campaign.history.corrected_entry import decode, encode

    if steps := steps_from(found):
        entries: Iterable[Json] = map(json.decode, bodies)
        for step in steps:
            entries = step.entries(entries)
        bodies = map(json.encode, entries)
    for body in bodies:
        entry = json.decode(body, type=Entry, dec_hook=decode_fraction)
        # As they would have been stored, whatever a step or an editor has done to their layout.
        yield replace(entry, retold={number: encode(decode(raw)) for number, raw in entry.retold.items()})


def complete(store: Store, found: int) -> None:
    """The one part that resolves entries again, and so comes last, on today's structs."""
    if found == 1:
        from balafre.campaign.migrations.format_1_corrections import retell

        retell(store)


def upgrade(store: Store, found: int) -> None:
    """In place, and inside a transaction, which makes it all or nothing."""
    schema.create(store.connection)
    rules = store.parse(store.snapshot_body("origin"), dict[str, Raw])["rules"]
    store.save_snapshot("origin", state := State(rules_of_today(rules, found)))
    for entry in entries_of_today(map(store.body, range(1, store.head() + 1)), found):
        store.rewrite(entry)
        state = state.after(entry)
    store.save_snapshot("recent", state)
    complete(store, found)


def connect(path: Path, in_place: bool) -> Connected:
    return older_file.connect(path, in_place, upgrade)
