"""Whether this browser can be trusted with a campaign. One that cannot plays only the demonstration."""

from pathlib import Path
from typing import Any

from litestar import post

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage.folder import data_folder
from balafre.render.hosting import HOSTING
from balafre.web.server.access import Connection

_CREATING = ("/campaigns/new", "/campaigns/import")


class Keeping:
    """`storage` is what `viewer.js` found: `installed`, `fleeting`, or `tab`.

    Chromium lets no page tell a private window from a tab, so the GM is asked. Their answer is stored beside
    the campaigns, and so lasts exactly as long as those would.
    """

    storage = "fleeting"

    def meet(self, storage: str) -> None:
        self.storage = storage
        HOSTING.keeps_campaigns = storage == "installed" or (storage == "tab" and _answer().exists())


KEEPING = Keeping()


def _answer() -> Path:
    return data_folder() / "not-private"


async def guard(connection: Connection, _handler: object) -> None:
    if connection.scope["path"] in _CREATING and not HOSTING.keeps_campaigns:
        raise Refusal("site.keeping.refused")


@post("/site/not-private", status_code=200)
async def not_private() -> dict[str, Any]:
    write_bytes(_answer(), b"", overwrite=True)
    return {"go": "/campaigns"}


ROUTES = [not_private]
