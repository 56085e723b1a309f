"""The GM's screen."""

from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import Redirect, ServerSentEvent

from balafre.campaign.storage import folder
from balafre.rules.ruleset.model import WEAPON_TYPES
from balafre.web import playing
from balafre.web.forms import Form, command_of
from balafre.web.gm.blow_preview import blow_preview, in_the_forms_words
from balafre.web.gm.pieces import without_known
from balafre.web.gm.screen import screen_of
from balafre.web.pages import html, language_of, page, query_of
from balafre.web.routes import proposals
from balafre.web.server import streams
from balafre.web.server.access import AnyRequest, table_of


def _screen(request: AnyRequest, template: str, **more: object) -> Response[str]:
    table, query = table_of(request), query_of(request)
    with table.current.reading() as (store, views):
        values = screen_of(language_of(request), store, views, query)
    proposed = proposals.waiting_html(request)
    whole = page(request, template, **values, **more, proposals=proposed, backup_faults=table.backup_faults)
    return html(without_known(whole.content, (query.text("known") or "").split(".")))


@get("/", sync_to_thread=True)
def screen(request: AnyRequest) -> Response[Any]:
    if not (campaign := table_of(request).campaign):
        return Redirect("/campaigns", status_code=303)
    demonstration = campaign.path.parent.name == folder.DEMO
    return _screen(request, "gm/page.html", weapon_types=WEAPON_TYPES, demonstration=demonstration)


@get("/gm/view")
async def view(request: AnyRequest) -> Response[str]:
    return await table_of(request).in_turn(_screen, request, "gm/view.html")


@get(["/gm/events", "/api/events"])
async def changes(request: AnyRequest) -> ServerSentEvent:
    return streams.for_gm(request)


@post("/gm/do", sync_to_thread=True, status_code=200)
def do(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    with in_the_forms_words():
        return playing.play(request, form, lambda state: command_of(form, state))


@post("/gm/preview", sync_to_thread=True, status_code=200)
def preview(request: AnyRequest, body: RawBody) -> Response[str]:
    form = Form(body)
    journal = playing.campaign_for(request, form).writer
    return page(request, "gm/preview.html", **blow_preview(language_of(request), journal, form))


ROUTES = [screen, view, changes, do, preview]
