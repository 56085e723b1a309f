"""The tables of a campaign's file, and the number of its format, which its export shares."""

import sqlite3

FORMAT = 3

# New ones go last: a salvage counts on the older tables starting on the same pages in every campaign.
_DEFINITIONS = """
CREATE TABLE IF NOT EXISTS snapshots (name TEXT PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL)

CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, target INTEGER, request TEXT,
    crc INTEGER NOT NULL, body BLOB NOT NULL
)

CREATE UNIQUE INDEX IF NOT EXISTS entries_by_request ON entries (request) WHERE request IS NOT NULL

CREATE INDEX IF NOT EXISTS entries_by_target ON entries (target) WHERE target IS NOT NULL

CREATE TABLE IF NOT EXISTS mentions
(character INTEGER, entry INTEGER, PRIMARY KEY (character, entry)) WITHOUT ROWID

CREATE TABLE IF NOT EXISTS invites (character INTEGER PRIMARY KEY, token TEXT NOT NULL)

CREATE TRIGGER IF NOT EXISTS entries_stay BEFORE DELETE ON entries
BEGIN SELECT RAISE(ABORT, 'the journal only grows'); END

CREATE TRIGGER IF NOT EXISTS entries_hold BEFORE UPDATE OF id ON entries
BEGIN SELECT RAISE(ABORT, 'ids are for good'); END

CREATE TABLE IF NOT EXISTS proposals (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, sender INTEGER NOT NULL,
    fate TEXT NOT NULL, request TEXT UNIQUE, verdict TEXT UNIQUE, body BLOB NOT NULL
)

CREATE INDEX IF NOT EXISTS proposals_by_sender ON proposals (sender, number)

CREATE INDEX IF NOT EXISTS proposals_waiting ON proposals (number) WHERE fate = 'waiting'
"""


def create(connection: sqlite3.Connection) -> None:
    """Whatever the database lacks: everything if it is empty, or what came after its format."""
    # One at a time, since a script would end the transaction of an upgrade.
    for definition in _DEFINITIONS.split("\n\n"):
        connection.execute(definition)
    stamp(connection)


def stamp(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA user_version={FORMAT}")
