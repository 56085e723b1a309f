"""Stopping the table from its own page."""

from typing import Any

from litestar import Response, get, post
from litestar.response import Redirect

from balafre.web.pages import page
from balafre.web.server.access import AnyRequest, server_of

# The table waits for the last page to be fetched, then for what that page loads.
_PAGE_SECONDS = 4.0
_STYLES_SECONDS = 1.0


@get("/gm/dialog/quit", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    return page(request, "quitting/quit.html")


@post("/gm/quit", status_code=200)
async def quit_table(request: AnyRequest) -> dict[str, Any]:
    if stop_in := server_of(request).stop_in:
        stop_in(_PAGE_SECONDS)
    return {"go": "/closed"}


@get("/closed")
async def closed(request: AnyRequest) -> Response[Any]:
    server = server_of(request)
    if not (server.quitting and server.stop_in):
        # The tab was left open, and the table has been started again since.
        return Redirect("/", status_code=303)
    server.stop_in(_STYLES_SECONDS)
    return page(request, "quitting/closed.html")


ROUTES = [dialog, quit_table, closed]
