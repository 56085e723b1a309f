"""Rendering for one viewer, in their language; and what a refusal looks like to them."""

import logging
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment
from litestar import MediaType, Response
from litestar.exceptions import HTTPException

from balafre.base.refusal import Refusal
from balafre.campaign.storage import database
from balafre.render.templating import environment
from balafre.rules.fields import in_group
from balafre.rules.sheets import choices
from balafre.text.language import CODES, Language
from balafre.web.cache.fragments import FragmentCache
from balafre.web.forms import setting_fields
from balafre.web.server.access import AnyRequest, is_gm, table_of
from balafre.web.server.rates import LARGEST_FROM_A_PLAYER

TEMPLATES = Path(__file__).parent / "templates"

# These are the fault of an upload where there is one, and otherwise of the open campaign's file.
_OF_ANY_FILE = ("not-a-campaign", "campaign-too-new", "file-is-folder", "file-exists")
_STATUSES = {
    "web.error.no-token": 401,
    "web.error.no-seat": 401,
    "web.error.forbidden": 403,
    "web.error.not-found": 404,
    "web.error.proposal-gone": 404,
    "web.error.withdrawn": 409,
    "web.error.marker-moved": 409,
    "web.error.too-large": 413,
    "web.error.too-fast": 429,
    **dict.fromkeys(
        ("stale-entry", "stale-turn", "stale-check", "web.error.other-campaign", "web.error.no-campaign"), 409
    ),
    **dict.fromkeys((*database.FAULTS, "campaign-closed"), 503),
}
_HTTP_CAUSES = {404: "not-found", 405: "not-found", 413: "too-large"}


@cache
def speaker(code: str) -> Language:
    return Language(code, typeset=True)


@cache
def templates(code: str) -> Environment:
    made = environment(speaker(code), TEMPLATES)
    made.globals.update(
        setting_fields=setting_fields,
        fields_in=in_group,
        choices_for=choices,
        cached=FragmentCache(),
    )
    return made


def language_of(request: AnyRequest) -> Language:
    """The viewer's own choice, then their browser's, then the server's."""
    accepted = [wish.strip()[:2].lower() for wish in request.headers.get("accept-language", "").split(",")]
    wishes = (request.query_params.get("lang"), request.cookies.get("balafre_lang"), *accepted)
    return speaker(next((wish for wish in wishes if wish in CODES), table_of(request).language))


def fragment(request: AnyRequest, template: str, /, **values: object) -> str:
    theme = request.cookies.get("balafre_theme")
    found = templates(language_of(request).code).get_template(template)
    return found.render(theme=theme if theme in ("light", "dark") else "", **values)


def html(text: str, status: int = 200) -> Response[str]:
    return Response(text, media_type=MediaType.HTML, status_code=status)


def page(request: AnyRequest, template: str, /, **values: object) -> Response[str]:
    """For the GM's pages and their fragments, which all know the campaign's name."""
    campaign = table_of(request).campaign
    known = {
        "campaign_name": campaign.name if campaign else "",
        "campaign_key": campaign.key if campaign else "",
    }
    return html(fragment(request, template, here=request.scope["path"], **known, **values))


def download(data: bytes, name: str, media_type: str) -> Response[bytes]:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"content-disposition": disposition})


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
        message = language_of(request)("web.seat.too-large", kilobytes=LARGEST_FROM_A_PLAYER // 1_000)
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/"):
        return html(fragment(request, "error.html", message=message, code=code, home=is_gm(request)), status)
    return Response({"error": {"code": code, "message": message}}, status_code=status)
