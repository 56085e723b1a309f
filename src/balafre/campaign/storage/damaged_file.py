"""Reading whatever is still sound in a damaged campaign. It is done on a copy in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, json

from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database, proposals, schema, unfinished_write
from balafre.campaign.storage.store import Store

# In SQLite's header: its length; the number of pages, with the list of free ones; the `user_version`.
_HEADER, _PAGE_COUNT, _FORMAT = 100, slice(28, 40), slice(60, 64)
# The first byte of a page that holds rows of a table.
_LEAF = 13
# How many entries in a row may be unreadable, past the last that is known to have been there.
_LONGEST_GAP = 1_000
_DAMAGE = (Refusal, sqlite3.Error, UnicodeDecodeError, DecodeError)


class SoundParts(NamedTuple):
    """`last` is the last entry known to have existed. Unless `complete`, there may have been later ones.

    Snapshots and entries are as they were stored, in a `format` that is `None` if its header is damaged.
    `answered` has the proposals that no longer wait, with the requests that made and settled each.
    """

    snapshots: dict[str, bytes]
    entries: dict[int, bytes]
    requests: dict[int, str]
    tokens: dict[int, str]
    answered: list[tuple[proposals.Proposal, str | None, str | None]]
    last: int
    complete: bool
    format: int | None = None


def read(path: Path) -> SoundParts:
    unfinished_write.settle(path)
    try:
        with backups.looking_into(path) as store:
            store.verify()
            whole = _read(Store(database.copy_in_memory(store.connection), path))
            return whole._replace(format=database.format_of(store.connection))
    except Refusal as refusal:
        if refusal.code not in ("campaign-damaged", "not-a-campaign") or not path.is_file():
            raise
    with database.guarded(path):
        image = path.read_bytes()
    images = _mended(image)
    found = [_read(Store(database.from_bytes(each), path)) for each in images]
    best = max(found, key=lambda each: len(each.entries) + len(each.snapshots))
    stated = known if 1 <= (known := int.from_bytes(image[_FORMAT])) <= schema.FORMAT else None
    entries = dict(best.entries)
    if not best.complete or len(entries) < best.last:
        for body in _in_leaves(images[-1], path):
            entry = json.decode(body)
            # A page that is no longer used may hold a correction as it was before an upgrade.
            if "retold" in entry or stated == 1 or entry["command"]["kind"] not in ("amend", "void"):
                entries.setdefault(entry["id"], body)
    return best._replace(
        entries=dict(sorted(entries.items())), last=max([best.last, *entries]), format=stated
    )


def _in_leaves(image: bytes, path: Path) -> Iterator[bytes]:
    """The pages that lead to an entry may be lost while its own is sound: each is made the table's root."""
    with closing(connection := database.from_bytes(image)):
        store, size = Store(connection, path), connection.execute("PRAGMA page_size").fetchone()[0]
        for page in (rank + 1 for rank, first in enumerate(image[::size]) if first == _LEAF):
            with suppress(*_DAMAGE):
                connection.execute("PRAGMA writable_schema=ON")
                connection.execute("UPDATE sqlite_master SET rootpage = ? WHERE name = 'entries'", (page,))
                connection.executescript("PRAGMA writable_schema=RESET; PRAGMA writable_schema=ON")
                for (number,) in connection.execute("SELECT id FROM entries NOT INDEXED").fetchall():
                    with suppress(*_DAMAGE):
                        yield store.body(number)


def _mended(image: bytes) -> list[bytes]:
    """With a sound header; and with a sound first page, whose schema is the same in every campaign."""
    with closing(database.blank()) as blank:
        size = blank.execute("PRAGMA page_size").fetchone()[0]
        first = bytearray(blank.serialize()[:size])
    # SQLite then goes by the length of the file.
    first[_PAGE_COUNT] = bytes(len(first[_PAGE_COUNT]))
    padded = image.ljust((len(image) // size + 1) * size, b"\0")
    return [bytes(first[:length]) + padded[length:] for length in (_HEADER, size)]


def _read(store: Store) -> SoundParts:
    with closing(store.connection):
        # SQLite then puts up with a schema that is partly wrong.
        store.connection.execute("PRAGMA writable_schema=ON")
        snapshots, tokens, head = dict[str, bytes](), dict[int, str](), None
        for name in ("origin", "recent"):
            with suppress(*_DAMAGE):
                snapshots[name] = store.snapshot_body(name)
        with suppress(*_DAMAGE):
            tokens = {key: token for key, token in store.tokens().items() if isinstance(token, str)}
        with suppress(*_DAMAGE):
            head = store.head()
        last = max([0, *(json.decode(body)["head"] for body in snapshots.values())])
        entries, requests, number = dict[int, bytes](), dict[int, str](), 0
        while (number := number + 1) <= last + _LONGEST_GAP:
            with suppress(*_DAMAGE):
                if json.decode(body := store.body(number))["id"] == number:
                    entries[number], last = body, max(last, number)
                    if request := store.request_of(number):
                        requests[number] = request
        # An id has no checksum: one that is out of all proportion is damage.
        complete = head is not None and last <= head <= last + _LONGEST_GAP
        last = head if head and complete else last
        return SoundParts(snapshots, entries, requests, tokens, [*_answered(store)], last, complete)


def _answered(store: Store) -> Iterator[tuple[proposals.Proposal, str | None, str | None]]:
    query = "SELECT body, request, verdict FROM proposals WHERE fate != 'waiting' ORDER BY number"
    with suppress(*_DAMAGE, TypeError):
        for body, request, verdict in store.connection.execute(query):
            yield json.decode(body, type=proposals.Proposal), request, verdict
