"""Players' links, and the network that they lead to."""

from typing import Any

import segno
from litestar import Response, get, post
from litestar.params import RawBody
from markupsafe import Markup

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.web.forms import Form
from balafre.web.pages import language_of, page
from balafre.web.playing import campaign_for
from balafre.web.routes.gm import query_of
from balafre.web.server.access import AnyRequest, table_of
from balafre.web.server.addresses import lan_addresses
from balafre.web.server.table import Table


@get("/gm/dialog/players", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    table, key = table_of(request), query_of(request).whole("who")
    with table.current.reading() as (_, views):
        return page(request, "dialogs/players.html", cast=views.statuses, key=key, **_links(table, key))


def _links(table: Table, key: int | None) -> dict[str, Any]:
    tokens = invites.tokens(table.current.reader)
    link = table.origin + invites.join_path(tokens[key]) if key in tokens else None
    code = segno.make(link, micro=False).svg_inline(border=3, omitsize=True, light="#fff") if link else ""
    return {
        "invited": tokens.keys(),
        "link": link,
        "code": Markup(code),
        "lan": table.lan,
        "reachable": bool(lan_addresses()),
    }


@post("/gm/invite", sync_to_thread=True, status_code=200)
def invite(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    journal, key = campaign_for(request, form).writer, form.whole("who")
    if key is None or (key != invites.SHARED_SCREEN and key not in journal.state.cast):
        raise Refusal("web.error.gone")
    if form.flag("revoke"):
        invites.revoke(journal, key)
        table_of(request).ring()
        return {"dialog": "players", "sentences": [language_of(request)("web.players.revoked")]}
    invites.invite(journal, key)
    return {"dialog": f"players?who={key}"}


@post("/gm/network", status_code=200)
async def network(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """What `--lan` does, for a GM who has no terminal."""
    table, form = table_of(request), Form(body)
    key = form.whole("who")
    if table.rebind:
        await table.rebind(form.flag("lan"))
    return {"dialog": "players" if key is None else f"players?who={key}"}


ROUTES = [dialog, invite, network]
