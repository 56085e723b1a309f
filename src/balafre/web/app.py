"""The application: every route, and who may use it."""

import mimetypes
from pathlib import Path

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.static_files import create_static_files_router

from balafre.base.refusal import Refusal
from balafre.render.templating import STATIC
from balafre.web import refusals
from balafre.web.lab import routes as lab
from balafre.web.routes import (
    api,
    bestiary,
    campaigns,
    corrections,
    dialogs,
    files,
    gm,
    links,
    openapi,
    players,
    proposals,
    quitting,
    receipts,
    rules,
    story,
)
from balafre.web.server import access
from balafre.web.server.plain_forms import plain_forms
from balafre.web.server.receipts import once
from balafre.web.server.server_state import ServerState
from balafre.web.server.table import Table

# Routes that take a file set a limit of their own.
LARGEST_BODY = 256_000
# Otherwise Windows's registry decides, and a script that it calls plain text does not run.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FOR_THE_GM = (
    gm,
    dialogs,
    corrections,
    links,
    proposals,
    quitting,
    receipts,
    bestiary,
    campaigns,
    story,
    rules,
    files,
    lab,
)


def application(table: Table, host: ServerState | None = None) -> Litestar:
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    for_the_gm = [route for module in _FOR_THE_GM for route in module.ROUTES]
    return Litestar(
        [
            Router("/", route_handlers=for_the_gm, guards=[access.gm_only]),
            # These check their own token, which may be a player's.
            Router(
                "/",
                route_handlers=[*players.ROUTES, *receipts.PLAYERS_ROUTES, *api.ROUTES, access.join],
                guards=[access.within_rate],
            ),
            # These hold nothing of any campaign.
            openapi.openapi,
            create_static_files_router("/static", [Path(__file__).parent / "static", STATIC]),
        ],
        middleware=[plain_forms, once],
        state=State({"table": table, "host": host or ServerState()}),
        exception_handlers={Refusal: refusals.on_refusal, Exception: refusals.on_failure},
        request_max_body_size=LARGEST_BODY,
        openapi_config=None,
        logging_config=None,
    )
