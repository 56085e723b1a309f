"""A player's page and the shared screen: whole, as their view alone, and as a stream of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from litestar import Response
from litestar.response import ServerSentEvent
from markupsafe import Markup

from balafre.campaign.invites import SHARED_SCREEN
from balafre.table.digests import digest
from balafre.table.permissions import locations
from balafre.table.player import SeatView
from balafre.text.steps import StepNarrator
from balafre.web.pages import fragment, html, language_of, templates
from balafre.web.server import streams
from balafre.web.server.access import AnyRequest, table_of

Viewer = Callable[[AnyRequest], SeatView]


def _kind(view: SeatView) -> str:
    return "screen" if view.seat.character == SHARED_SCREEN else "player"


def _written(request: AnyRequest, view: SeatView) -> str:
    """A view is a macro: a template would do its imports again for each phone, after each blow."""
    say = language_of(request)
    module: Any = templates(say.code).get_template(f"players/{_kind(view)}-view.html").module
    return str(module.view(view, partial(StepNarrator, say), locations, digest))


def whole(request: AnyRequest, view_of: Viewer) -> Response[str]:
    view = view_of(request)
    return html(fragment(request, f"players/{_kind(view)}.html", seen=view, view=Markup(_written(request, view))))


async def view_alone(request: AnyRequest, view_of: Viewer) -> Response[str]:
    return html(await table_of(request).in_turn(lambda: _written(request, view_of(request))))


def stream(request: AnyRequest, view_of: Viewer, link: str | None = None) -> ServerSentEvent:
    shown, written = None, ""

    def current() -> str:
        nonlocal shown, written
        if (view := view_of(request)) != shown:
            shown, written = view, _written(request, view)
        return written

    return streams.follow(request, current, link)
