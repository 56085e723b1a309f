"""The installed table's application: it adds phones, the API, the lab, and its own files."""

import mimetypes
from pathlib import Path

from litestar import Litestar, Router
from litestar.static_files import create_static_files_router

from balafre.render.templating import STATIC
from balafre.web.core_app import core_application
from balafre.web.lab import routes as lab
from balafre.web.routes import api, links, openapi, players, proposals, quitting, receipts
from balafre.web.server import access
from balafre.web.server.server_state import ServerState
from balafre.web.server.table import Table

# Otherwise Windows's registry decides, and a script that it calls plain text does not run.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def application(table: Table, server: ServerState | None = None) -> Litestar:
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # These check their own token, which may be a player's.
    for_anyone = [*players.ROUTES, *receipts.PLAYERS_ROUTES, *api.ROUTES, access.join]
    return core_application(
        table,
        server,
        for_the_gm=[route for module in (links, proposals, quitting, lab) for route in module.ROUTES],
        unguarded=[
            Router("/", route_handlers=for_anyone, guards=[access.within_rate]),
            # These hold nothing of any campaign.
            openapi.openapi,
            create_static_files_router("/static", [Path(__file__).parent / "static", STATIC]),
        ],
    )
