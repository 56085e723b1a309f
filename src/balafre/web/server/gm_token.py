"""The GM's token. It is kept in the data folder, so that open screens survive a restart."""

import os
import re
import secrets
from contextlib import suppress

from balafre.base.files import os_refusal
from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.storage.folder import data_folder, made_data_folder

_NAME = "gm-token"


def saved() -> str | None:
    with suppress(OSError, ValueError):
        if found := re.match(r"[\w-]{32}", (data_folder() / _NAME).read_text("ascii")):
            return found[0]
    return None


def _save(token: str) -> None:
    path = made_data_folder() / _NAME
    try:
        with open(
            path, "w", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            file.write(token)
    except OSError as error:
        raise os_refusal(error, path) from None


def renewed(old: str | None = None) -> str:
    """Refused if it cannot be saved: the old one would come back at the next start."""
    _save(token := secrets.token_urlsafe(24))
    if old:
        invites.remember_as_revoked(f"gm:{old}")
    return token


def was_replaced(token: str) -> bool:
    return invites.is_revoked(f"gm:{token}")


def current() -> str:
    """Where none can be saved, one that lasts until the table stops."""
    try:
        return saved() or renewed()
    except Refusal:
        return secrets.token_urlsafe(24)
