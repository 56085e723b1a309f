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
from balafre.text.language import Language
from balafre.text.steps import StepNarrator
from balafre.web.pages import fragment, html, language_of, templates
from balafre.web.server import streams
from balafre.web.server.access import AnyRequest, table_of

Viewer = Callable[[AnyRequest], SeatView]


def _kind(view: SeatView) -> str:
    return "screen" if view.seat.character == SHARED_SCREEN else "player"


def written(say: Language, view: SeatView) -> str:
    """A view is a macro: a template would do its imports again for each phone, after each blow."""
    module: Any = templates(say.code).get_template(f"players/{_kind(view)}-view.html").module
    return str(module.view(view, partial(StepNarrator, say), locations, digest))


def whole(request: AnyRequest, view_of: Viewer) -> Response[str]:
    view = view_of(request)
    return html(
        fragment(
            request,
            f"players/{_kind(view)}.html",
            seen=view,
            view=Markup(written(language_of(request), view)),
        )
    )


async def view_alone(request: AnyRequest, view_of: Viewer) -> Response[str]:
    return html(await table_of(request).in_turn(lambda: written(language_of(request), view_of(request))))


def stream(request: AnyRequest, view_of: Viewer, link: str | None = None) -> ServerSentEvent:
    shown, text = None, ""

    def current() -> str:
        nonlocal shown, text
        if (view := view_of(request)) != shown:
            shown, text = view, written(language_of(request), view)
        return text

    return streams.follow(request, current, link)
