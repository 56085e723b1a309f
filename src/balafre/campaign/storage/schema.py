"""The tables of a campaign's file, and the number of its format, which its export shares."""

import sqlite3

FORMAT = 3

_TABLES = (
    "TABLE snapshots (name TEXT PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL)",
    """TABLE entries (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, target INTEGER, request TEXT,
    crc INTEGER NOT NULL, body BLOB NOT NULL
)""",
    "UNIQUE INDEX entries_by_request ON entries (request) WHERE request IS NOT NULL",
    "INDEX entries_by_target ON entries (target) WHERE target IS NOT NULL",
    "TABLE mentions (character INTEGER, entry INTEGER, PRIMARY KEY (character, entry)) WITHOUT ROWID",
    "TABLE invites (character INTEGER PRIMARY KEY, token TEXT NOT NULL)",
    "TRIGGER entries_stay BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'the journal only grows'); END",
    "TRIGGER entries_hold BEFORE UPDATE OF id ON entries BEGIN SELECT RAISE(ABORT, 'ids are for good'); END",
)
_SINCE_FORMAT_3 = {
    "proposals": """TABLE proposals (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, sender INTEGER NOT NULL,
    fate TEXT NOT NULL, request TEXT UNIQUE, verdict TEXT UNIQUE, body BLOB NOT NULL
)""",
    "proposals_by_sender": "INDEX proposals_by_sender ON proposals (sender, number)",
    "proposals_waiting": "INDEX proposals_waiting ON proposals (number) WHERE fate = 'waiting'",
}


def create(connection: sqlite3.Connection) -> None:
    """In an empty database."""
    for definition in (*_TABLES, *_SINCE_FORMAT_3.values()):
        connection.execute(f"CREATE {definition}")
    stamp(connection)


def add_tables_of_format_3(connection: sqlite3.Connection) -> None:
    """An import or a salvage already has them, since it fills a new file with its old entries."""
    present = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    for name, definition in _SINCE_FORMAT_3.items():
        if name not in present:
            connection.execute(f"CREATE {definition}")


def stamp(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA user_version={FORMAT}")
