"""The campaigns that the table can open, and where a new one goes."""

import re
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from balafre.base.names import fold, tidy
from balafre.base.refusal import Refusal
from balafre.campaign.journal import Journal
from balafre.campaign.state import State
from balafre.campaign.storage import backups, folder
from balafre.rules.terms import FIELDS
from balafre.web.server.open_campaign import key_of
from balafre.web.server.table import Table

LONGEST_NAME = 60


class ListedCampaign(NamedTuple):
    """`state` is why the campaign cannot be opened, if it cannot. `backups` are dates, by key."""

    key: str
    name: str
    modified: datetime | None
    state: State | Refusal
    backups: dict[str, datetime]


def paths(table: Table) -> dict[str, Path]:
    """Forms name a campaign by a key from this list, never by a path."""
    named = [table.named] if table.named and table.named.exists() else []
    return {key_of(path): path for path in (*named, *folder.campaigns())}


def listed(key: str, path: Path) -> ListedCampaign:
    copies = {key_of(backup): made for backup, made in backups.of(path).items()}
    try:
        with closing(Journal.open(path)) as journal:
            return ListedCampaign(
                key, path.stem, datetime.fromtimestamp(path.stat().st_mtime), journal.state, copies
            )
    except Refusal as refusal:
        return ListedCampaign(key, path.stem, None, refusal, copies)


def awaited(table: Table) -> Path | None:
    """The file named on the command line, while it is still to be created."""
    return table.named if table.named and not table.named.exists() else None


def new_path(table: Table, typed: str | None) -> Path:
    if named := awaited(table):
        return named
    if typed is None and not folder.default_campaign().exists():
        return folder.default_campaign()
    name = re.sub(r'[<>:"/\\|?*]', "-", tidy(typed or "", FIELDS["name"], LONGEST_NAME)).strip(". ")
    if not fold(name):
        raise Refusal("name-empty")
    if any(fold(path.stem) == fold(name) for path in folder.campaigns()):
        raise Refusal("web.error.campaign-exists", name=name)
    return folder.made_data_folder() / f"{name}{folder.SUFFIX}"
