"""What every table serves, be it installed or in a browser: the GM's pages and the shared screen."""

from collections.abc import Sequence

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.types import ControllerRouterHandler, Guard

from balafre.base.refusal import Refusal
from balafre.web import refusals
from balafre.web.routes import (
    bestiary,
    campaigns,
    corrections,
    dialogs,
    files,
    gm,
    receipts,
    rules,
    shared_screen,
    story,
)
from balafre.web.server import access, replies
from balafre.web.server.plain_forms import plain_forms
from balafre.web.server.receipts import with_receipts
from balafre.web.server.server_state import ServerState
from balafre.web.server.table import Table

# Routes that take a file set a limit of their own.
LARGEST_BODY = 256_000
_FOR_THE_GM = (gm, dialogs, corrections, receipts, bestiary, campaigns, story, rules, files, shared_screen)


def core_application(
    table: Table,
    server: ServerState | None = None,
    *,
    for_the_gm: Sequence[ControllerRouterHandler] = (),
    guards: Sequence[Guard] = (),
    unguarded: Sequence[ControllerRouterHandler] = (),
) -> Litestar:
    guarded = [*(route for module in _FOR_THE_GM for route in module.ROUTES), *for_the_gm]
    return Litestar(
        [Router("/", route_handlers=guarded, guards=[access.gm_only, *guards]), *unguarded],
        middleware=[replies.unless_unchanged, plain_forms, with_receipts],
        before_send=[replies.sign],
        state=State({"table": table, "server": server or ServerState()}),
        exception_handlers={Refusal: refusals.on_refusal, Exception: refusals.on_failure},
        request_max_body_size=LARGEST_BODY,
        openapi_config=None,
        logging_config=None,
    )
