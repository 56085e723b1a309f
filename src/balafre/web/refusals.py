"""What a refusal or a failure looks like to whoever asked: its status, and a page or JSON."""

import logging
import re
from typing import Any

from litestar import Response
from litestar.exceptions import HTTPException

from balafre.base.refusal import Refusal
from balafre.campaign.storage import database
from balafre.web.pages import fragment, html, language_of
from balafre.web.server.access import AnyRequest, is_gm
from balafre.web.server.rates import LARGEST_FROM_A_PLAYER

# These are the fault of an upload where there is one, and otherwise of the open campaign's file.
_OF_ANY_FILE = ("not-a-campaign", "campaign-too-new", "file-is-folder", "file-exists")
_STATUSES = {
    "web.error.no-token": 401,
    "table.error.no-seat": 401,
    "table.error.forbidden": 403,
    "web.error.gm-from-afar": 403,
    "web.error.not-found": 404,
    "table.error.proposal-gone": 404,
    "web.error.withdrawn": 409,
    "web.error.marker-moved": 409,
    "web.error.too-large": 413,
    "web.error.too-fast": 429,
    **dict.fromkeys(
        ("stale-entry", "stale-turn", "stale-check", "web.error.other-campaign", "table.error.no-campaign"),
        409,
    ),
    **dict.fromkeys((*database.FAULTS, "campaign-closed"), 503),
}
# A refusal may point to an option or a command, in brackets. A page has neither.
_FOR_THE_TERMINAL = re.compile(r"\s\((--[\w-]+|renew|enter)\)")
_HTTP_CAUSES = {404: "not-found", 405: "not-found", 413: "too-large"}


def on_refusal(request: AnyRequest, refusal: Refusal) -> Response[Any]:
    status = _STATUSES.get(refusal.root.code, 422)
    if status == 503 and not is_gm(request):
        # The GM's paths are none of a player's business.
        refusal = Refusal("web.error.unavailable")
    elif refusal.root.code in _OF_ANY_FILE and request.scope["path"].startswith("/campaigns/"):
        status = 422
    return _error(request, refusal, status)


def on_failure(request: AnyRequest, error: Exception) -> Response[Any]:
    if isinstance(error, HTTPException) and error.status_code < 500:
        response = _error(
            request,
            Refusal(f"web.error.{_HTTP_CAUSES.get(error.status_code, 'malformed')}"),
            error.status_code,
        )
        response.headers.update(error.headers or {})
        return response
    logging.getLogger("balafre").error("Unexpected failure", exc_info=error)
    return _error(request, Refusal("web.error.internal"), 500)


def _error(request: AnyRequest, refusal: Refusal, status: int) -> Response[Any]:
    message, code = language_of(request).refusal(refusal), refusal.root.code.rpartition(".")[2]
    if status == 413 and not is_gm(request):
        message = language_of(request)("web.access.too-large", kilobytes=LARGEST_FROM_A_PLAYER // 1_000)
    if not (for_a_program := request.scope["path"].startswith("/api/")):
        message = _FOR_THE_TERMINAL.sub("", message)
    if "text/html" in request.headers.get("accept", "") and not for_a_program:
        return html(
            fragment(request, "shared/error.html", message=message, code=code, home=is_gm(request)), status
        )
    return Response({"error": {"code": code, "message": message}}, status_code=status)
