"""Taking the campaign's file out of the browser, which is the only copy until then."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
from litestar import Response, get

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, folder
from balafre.campaign.storage.store import Store
from balafre.table.open_campaign import OpenCampaign
from balafre.web.pages import page
from balafre.web.server.access import AnyRequest

# After either, the GM holds a file with everything in it.
WITH_A_FILE = ("/gm/export/backup", "/campaigns/import")


class _Copy(msgspec.Struct):
    time: datetime
    head: int
    fingerprint: int | None


class Taken(NamedTuple):
    """`missing` counts the entries that the last copy lacks: they are `overdue` after their evening."""

    time: datetime | None
    missing: int
    overdue: bool


def _record() -> Path:
    return folder.data_folder() / "taken.json"


def _copies() -> dict[str, _Copy]:
    if not _record().exists():
        return {}
    return msgspec.json.decode(_record().read_bytes(), type=dict[str, _Copy])


def _key(store: Store) -> str:
    """A campaign is known by how it begins, which no renaming changes."""
    return str(store.fingerprint(min(1, store.head())))


def note(campaign: OpenCampaign) -> None:
    with campaign.reading() as (store, _):
        copy = {_key(store): _Copy(datetime.now().astimezone(), *store.tip())}
    write_bytes(_record(), msgspec.json.encode(_copies() | copy), overwrite=True)


def of(campaign: OpenCampaign | None) -> Taken | None:
    """None for the demonstration, and for a file that cannot be read."""
    if campaign is None or folder.is_demo(campaign.path):
        return None
    with suppress(Refusal), campaign.reading() as (store, _):
        copy = _copies().get(_key(store))
        # After a restore, the copy may be of another history.
        held = copy.head if copy and store.fingerprint(copy.head) == copy.fingerprint else 0
        missing, tonight = store.head() - held, backups.evening_of(datetime.now().astimezone())
        oldest = datetime.fromisoformat(store.entry(held + 1).time).astimezone() if missing else None
        return Taken(
            copy.time if copy else None, missing, bool(oldest and backups.evening_of(oldest) < tonight)
        )
    return None


@get("/gm/dialog/evening")
async def dialog(request: AnyRequest) -> Response[str]:
    return page(request, "site/evening.html")


ROUTES = [dialog]
