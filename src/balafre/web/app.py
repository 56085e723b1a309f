"""The application: every route, and who may use it."""

from pathlib import Path

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.static_files import create_static_files_router

from balafre.base.refusal import Refusal
from balafre.render.templating import STATIC
from balafre.web import pages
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
    rules,
    story,
)
from balafre.web.server import access
from balafre.web.server.plain_forms import plain_forms
from balafre.web.server.table import Table

# Routes that take a file set a limit of their own.
LARGEST_BODY = 256_000


def application(table: Table) -> Litestar:
    modules = (gm, dialogs, corrections, links, bestiary, campaigns, story, rules, files, lab)
    for_the_gm = [route for module in modules for route in module.ROUTES]
    return Litestar(
        [
            Router("/", route_handlers=for_the_gm, guards=[access.gm_only]),
            # These check their own token, which may be a player's.
            *players.ROUTES,
            *api.ROUTES,
            access.join,
            # These hold nothing of any campaign.
            openapi.openapi,
            create_static_files_router("/static", [Path(__file__).parent / "static", STATIC]),
        ],
        middleware=[plain_forms],
        state=State({"table": table}),
        exception_handlers={Refusal: pages.on_refusal, Exception: pages.on_failure},
        request_max_body_size=LARGEST_BODY,
        openapi_config=None,
        logging_config=None,
    )
