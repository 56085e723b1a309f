"""The tokens behind players' links. They live beside the journal, not in it: no undo or export has them."""

import secrets

from balafre.campaign.journal import Journal

SHARED_SCREEN = 0


def tokens(journal: Journal) -> dict[int, str]:
    with journal.reading() as store:
        return dict(store.connection.execute("SELECT character, token FROM invites").fetchall())


def invite(journal: Journal, character: int) -> str:
    """The character's token, the same until it is revoked."""
    with journal.writing() as store:
        store.connection.execute(
            "INSERT OR IGNORE INTO invites VALUES (?, ?)", (character, secrets.token_urlsafe(16))
        )
        return tokens(journal)[character]


def revoke(journal: Journal, character: int) -> None:
    with journal.writing() as store:
        store.connection.execute("DELETE FROM invites WHERE character = ?", (character,))


def join_path(token: str) -> str:
    return f"/join/{token}"
