"""The tokens behind players' links. They live beside the journal, not in it: no undo or export has them.

An older copy of the campaign still holds a token revoked since, so the data folder remembers those.
"""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.journal import Journal
from balafre.campaign.storage.folder import data_folder

SHARED_SCREEN = 0


def _revocation(token: str, home: Path) -> Path:
    return home / "revoked" / hashlib.sha256(token.encode()).hexdigest()


def is_revoked(token: str) -> bool:
    return token.isascii() and os.path.lexists(_revocation(token, data_folder()))


def tokens(journal: Journal) -> dict[int, str]:
    with journal.reading() as store:
        held, home = store.tokens(), data_folder()
    return {key: token for key, token in held.items() if not os.path.lexists(_revocation(token, home))}


def invite(journal: Journal, character: int) -> str:
    """The character's token, the same until it is revoked."""
    with journal.writing() as store:
        if (token := tokens(journal).get(character)) is None:
            store.set_token(character, token := secrets.token_urlsafe(16))
        return token


def revoke(journal: Journal, character: int) -> None:
    with journal.writing() as store:
        if token := store.tokens().get(character):
            store.set_token(character, None)
            remember_as_revoked(token)


def remember_as_revoked(token: str) -> None:
    """A data folder that cannot be written must not keep the link alive where it was kept."""
    with suppress(OSError, Refusal):
        path = _revocation(token, data_folder())
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, b"", overwrite=True)


def join_path(token: str) -> str:
    return f"/join/{token}"
