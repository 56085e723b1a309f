"""Entries and snapshots as rows. Each carries a checksum, so damage is noticed rather than believed."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import msgspec

from balafre.base.numbers import decode_fraction, encode_fraction
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Redo, Undo
from balafre.campaign.state import Cursor, Entry, State, Transition

T = TypeVar("T")

# How `Entry.time` is written, in UTC.
TIME = "%Y-%m-%dT%H:%M:%SZ"
_SNAPSHOT_EVERY = 32
_PAGE = 200
_LAST = 2**62


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=encode_fraction)


def storable(value: msgspec.Struct) -> bytes:
    """The value as it is stored, once that is known to read back."""
    try:
        body = encode(value)
        msgspec.json.decode(body, type=type(value), dec_hook=decode_fraction)
    except (msgspec.MsgspecError, ValueError, OverflowError) as error:
        raise Refusal("not-storable", detail=str(error)) from None
    return body


def _slots(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


class Marks(NamedTuple):
    """What later entries have done to an entry."""

    undone: bool = False
    voided_by: int = 0
    amended_by: tuple[int, ...] = ()


class Store:
    """Use it inside `Journal.reading()` or `Journal.writing()`."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.connection = connection
        self.path = path
        self._marked: dict[int, Marks] = {}
        self._marked_at: tuple[int, int | None] = (0, None)

    def _one(self, query: str, *values: object) -> Any:
        row = self.connection.execute(query, values).fetchone()
        return row[0] if row else None

    def damaged(self, detail: str) -> Refusal:
        return Refusal("campaign-damaged", path=self.path, detail=detail)

    def _checked(self, body: object, crc: int) -> bytes:
        if not isinstance(body, bytes) or crc32(body) != crc:
            raise self.damaged("checksum")
        return body

    def _decode(self, body: object, crc: int, kind: type[T]) -> T:
        return self.parse(self._checked(body, crc), kind)

    def parse(self, body: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(body, type=kind, dec_hook=decode_fraction)
        except msgspec.MsgspecError as error:
            raise self.damaged(str(error)) from None

    def snapshot(self, name: str) -> State:
        """`origin` is the state before any entry; `recent` only spares reading them all."""
        return self.parse(self.snapshot_body(name), State)

    def snapshot_body(self, name: str) -> bytes:
        row = self.connection.execute("SELECT body, crc FROM snapshots WHERE name = ?", (name,)).fetchone()
        if row is None:
            raise self.damaged(name)
        return self._checked(*row)

    def save_snapshot(self, name: str, state: State) -> None:
        body = storable(state)
        self.connection.execute("REPLACE INTO snapshots VALUES (?, ?, ?)", (name, body, crc32(body)))

    def head(self) -> int:
        return int(self._one("SELECT max(id) FROM entries") or 0)

    def fingerprint(self, entry: int) -> int | None:
        """Tells this history from another one that is as long."""
        query = (
            "SELECT crc FROM entries WHERE id = ?" if entry else "SELECT crc FROM snapshots WHERE name = ?"
        )
        crc: int | None = self._one(query, entry or "origin")
        return crc

    def tip(self) -> tuple[int, int | None]:
        """The last entry and its fingerprint: the same in two files only if they hold the same history."""
        return (head := self.head()), self.fingerprint(head)

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.connection.execute(query, values)]

    def kinds(self, after: int, last: int = _LAST) -> set[str]:
        """Those of the entries that follow one, up to the `last`."""
        return set(self._column("SELECT DISTINCT kind FROM entries WHERE id > ? AND id <= ?", after, last))

    def numbers_of(self, *kinds: str) -> list[int]:
        """The entries of those kinds, oldest first."""
        return self._column(f"SELECT id FROM entries WHERE kind IN ({_slots(kinds)}) ORDER BY id", *kinds)

    def bearing_on(self, kinds: Sequence[str], first: int, last: int) -> list[int]:
        """The entries of those kinds, and those that undo or redo one, newest first."""
        query = f"""
            SELECT later.id FROM entries AS later LEFT JOIN entries AS aimed ON aimed.id = later.target
            WHERE later.id BETWEEN ? AND ?
                AND (later.kind IN ({_slots(kinds)}) OR aimed.kind IN ({_slots(kinds)}))
            ORDER BY later.id DESC"""
        return self._column(query, first, last, *kinds, *kinds)

    def root_of(self, number: int) -> int:
        """The entry that a correction bears on in the end, since it may void another."""
        while target := self._one("SELECT target FROM entries WHERE id = ?", number):
            number = target
        return number

    def latest(self, kind: str, count: int, after: int = 0) -> list[Entry]:
        """The last entries of that kind, newest first."""
        query = "SELECT body, crc FROM entries WHERE id > ? AND kind = ? ORDER BY id DESC LIMIT ?"
        rows = self.connection.execute(query, (after, kind, count)).fetchall()
        return [self._decode(body, crc, Entry) for body, crc in rows]

    def tokens(self) -> dict[int, str]:
        """Those of players' links, by character, revoked or not: `invites` knows which still hold."""
        return dict(self.connection.execute("SELECT character, token FROM invites").fetchall())

    def set_token(self, character: int, token: str | None) -> None:
        self.connection.execute("DELETE FROM invites WHERE character = ?", (character,))
        if token:
            self.connection.execute("INSERT INTO invites VALUES (?, ?)", (character, token))

    def advance(self, state: State, last: int = _LAST) -> State:
        query = "SELECT body, crc FROM entries WHERE id > ? AND id <= ? ORDER BY id"
        for body, crc in self.connection.execute(query, (state.head, last)):
            effect = self._decode(body, crc, Transition)
            if effect.id != state.head + 1:
                raise self.damaged(f"entry {state.head + 1}")
            state = state.after(effect)
        return state

    def present(self, known: State | None = None) -> State:
        """The state after the last entry. `known` is an earlier one of this history, which spares work."""
        head = self.head()
        if known is None or known.head + _SNAPSHOT_EVERY < head:
            known = self.snapshot("recent")
        if known.head > head:
            raise self.damaged(f"entry {known.head}")
        return known if known.head == head else self.advance(known)

    def append(self, entry: Entry, state: State, request: str | None = None) -> None:
        """`state` is the one that follows the entry."""
        body = storable(entry)
        row = (entry.id, entry.kind, entry.target or None, request, crc32(body), body)
        self.connection.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)
        if not isinstance(entry.command, Undo | Redo):
            mentions = [(key, entry.id) for key in entry.after.cast]
            self.connection.executemany("INSERT INTO mentions VALUES (?, ?)", mentions)
        if entry.id % _SNAPSHOT_EVERY == 0:
            self.save_snapshot("recent", state)

    def rewrite(self, entry: Entry) -> None:
        """For an upgrade alone, which may add to an entry but never change its outcome."""
        body = storable(entry)
        query = "UPDATE entries SET crc = ?1, body = ?2 WHERE id = ?3 AND body != ?2"
        self.connection.execute(query, (crc32(body), body, entry.id))

    def entry(self, number: int) -> Entry:
        return self.parse(self.body(number), Entry)

    def body(self, number: int) -> bytes:
        """An entry as it is stored, in the format of the file."""
        query = "SELECT body, crc FROM entries WHERE id = ?"
        row = self.connection.execute(query, (number,)).fetchone() if 0 < number < _LAST else None
        if row is None:
            head = self.head()
            raise Refusal("no-such-entry" if head else "no-entries", entry=number, last=head)
        return self._checked(*row)

    def cursor_before(self, number: int) -> Cursor:
        return self.entry(number - 1).cursor if number > 1 else Cursor()

    def requested(self, request: str) -> Entry | None:
        number = self._one("SELECT id FROM entries WHERE request = ?", request)
        return self.entry(number) if number else None

    def request_of(self, number: int) -> str | None:
        request = self._one("SELECT request FROM entries WHERE id = ?", number)
        return request if isinstance(request, str) else None

    def entries(self, first: int = 1, last: int = _LAST, *, newest_first: bool = False) -> Iterator[Entry]:
        """A page at a time, so that no statement stays open when the caller stops early."""
        order = "DESC" if newest_first else "ASC"
        query = (
            f"SELECT id, body, crc FROM entries WHERE id BETWEEN ? AND ? ORDER BY id {order} LIMIT {_PAGE}"
        )
        while rows := self.connection.execute(query, (first, last)).fetchall():
            for _, body, crc in rows:
                yield self._decode(body, crc, Entry)
            first, last = (first, rows[-1][0] - 1) if newest_first else (rows[-1][0] + 1, last)

    def mentioning(self, character: int, before: int = _LAST, count: int = _PAGE) -> list[int]:
        """The entries that changed a character, newest first."""
        query = "SELECT entry FROM mentions WHERE character = ? AND entry < ? ORDER BY entry DESC LIMIT ?"
        return self._column(query, character, before, count)

    def count_mentions(self, character: int, before: int, unless: str) -> int:
        """How many earlier entries changed a character, but for those of one kind."""
        query = """
            SELECT count(*) FROM mentions JOIN entries ON id = entry
            WHERE character = ? AND entry < ? AND kind != ?"""
        return int(self._one(query, character, before, unless))

    def marks(self, number: int) -> Marks:
        if not self._aimed_at(number):
            return Marks()
        if (tip := self.tip()) != self._marked_at:
            self._marked, self._marked_at = {}, tip
        # A correction counts unless it is undone or voided, by one that may be voided in turn, without limit.
        pending, aimed = [number], dict[int, list[tuple[int, str]]]()
        while pending:
            if (each := pending.pop()) not in self._marked:
                aimed[each] = self._aimed_at(each)
                pending += [later for later, kind in aimed[each] if kind not in ("undo", "redo")]
        for each in sorted(aimed, reverse=True):
            self._marked[each] = self._marks_from(aimed[each])
        return self._marked[number]

    def _aimed_at(self, number: int) -> list[tuple[int, str]]:
        query = "SELECT id, kind FROM entries WHERE target = ?1 AND id > ?1 ORDER BY id"
        return self.connection.execute(query, (number,)).fetchall()

    def _marks_from(self, aimed: list[tuple[int, str]]) -> Marks:
        marks = Marks()
        for later, kind in aimed:
            if kind in ("undo", "redo"):
                marks = marks._replace(undone=kind == "undo")
            elif (own := self._marked[later]).undone or own.voided_by:
                continue
            elif kind == "void":
                marks = marks._replace(voided_by=later)
            else:
                marks = marks._replace(amended_by=(*marks.amended_by, later))
        return marks

    def whole_size(self) -> int:
        """The file's size in bytes. SQLite would fill the missing end of a last page with zeros."""
        size = int(self._one("PRAGMA page_count") * self._one("PRAGMA page_size"))
        if self.path.stat().st_size < size:
            raise self.damaged("truncated")
        return size

    def verify(self) -> None:
        """Read the whole file."""
        if (verdict := self._one("PRAGMA quick_check(1)")) != "ok":
            raise self.damaged(str(verdict))
        for table in ("snapshots", "entries"):
            for body, crc in self.connection.execute(f"SELECT body, crc FROM {table}"):
                self._checked(body, crc)
        if self._one("SELECT count(*) FROM entries") != self.head():
            raise self.damaged("missing entries")
