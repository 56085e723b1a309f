"""Links for players, the shared screen and the GM; and the network that they lead to."""

import asyncio
from typing import Any

import segno
from litestar import Response, get, post
from litestar.params import RawBody
from markupsafe import Markup

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.table import judging
from balafre.web.forms import Form
from balafre.web.pages import language_of, page, query_of
from balafre.web.playing import campaign_for
from balafre.web.server import gm_token
from balafre.web.server.access import AnyRequest, gm_cookie, server_of, table_of
from balafre.web.server.addresses import adapters
from balafre.web.server.network import public_origin

# Stands for the GM where a character's id would.
_GM = -1
_COOKIE_SECONDS = 0.5


@get("/gm/dialog/players", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    table, server, query = table_of(request), server_of(request), query_of(request)
    campaign, key = table.current, query.whole("who")
    with campaign.reading() as (_, views):
        sheets = {each: character.sheet for each, character in views.state.cast.items()}
        tokens = invites.tokens(campaign.reader) | {_GM: table.gm_token}
    origin = server.network.gm_origin if key == _GM else server.network.origin
    link = origin + invites.join_path(tokens[key]) if key in tokens else None
    code = segno.make(link, micro=False).svg_inline(border=3, omitsize=True, light="#fff") if link else ""
    return page(
        request,
        "dialogs/players.html",
        sheets=sheets,
        invited=tokens.keys(),
        key=key if link else None,
        gm=_GM,
        link=link,
        code=Markup(code),
        network=server.network,
        adapters=adapters(),
        preferences=server.preferences,
        unfolded=query.text("open"),
    )


def _again(form: Form, unfolded: str = "") -> dict[str, Any]:
    """The dialog as it was, with the link that it showed."""
    key = form.whole("who")
    return {"dialog": f"players?who={'' if key is None else key}&open={unfolded}"}


@post("/gm/invite", sync_to_thread=True, status_code=200)
def invite(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    campaign, key = campaign_for(request, form), form.whole("who")
    if key is None or (key != invites.SHARED_SCREEN and key not in campaign.writer.state.cast):
        raise Refusal("web.error.gone")
    if form.flag("revoke"):
        judging.revoke(campaign, key)
        return {"dialog": "players", "sentences": [language_of(request)("web.players.revoked")]}
    invites.invite(campaign.writer, key)
    return _again(form)


@post("/gm/network", status_code=200)
async def network(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """What `--lan` does, for a GM who has no terminal."""
    form = Form(body)
    if rebind := server_of(request).rebind:
        await rebind(form.flag("lan"))
    return _again(form)


@post("/gm/address", sync_to_thread=True, status_code=200)
def address(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form, server = Form(body), server_of(request)
    if (chosen := form.text("address")) not in [adapter.address for adapter in adapters()]:
        raise Refusal("web.error.no-address")
    server.network.chosen = server.preferences.address = chosen
    server.preferences.save()
    return _again(form, "help")


@post("/gm/public", sync_to_thread=True, status_code=200)
def public(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """What `--public-url` and `--public-gm` do. The offer on the GM's screen leads to no dialog."""
    form, server = Form(body), server_of(request)
    if form.flag("gm"):
        server.network.public_gm = form.text("gm") == "allow"
    else:
        server.use_public(None if form.flag("stop") else public_origin(form.text("url") or ""))
    table_of(request).on_change()
    return {} if form.flag("offered") else _again(form, "remote")


@post("/gm/rolls", sync_to_thread=True, status_code=200)
def rolls(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form, preferences = Form(body), server_of(request).preferences
    preferences.balafre_rolls = form.flag("balafre")
    preferences.save()
    table_of(request).on_change()
    return _again(form)


@post("/gm/token", status_code=200)
async def token(request: AnyRequest) -> Response[dict[str, Any]]:
    """Every other screen of the GM's is shut out at once, and told once this one has its new cookie."""
    table = table_of(request)
    old, table.gm_token = table.gm_token, gm_token.renewed(table.gm_token)
    asyncio.get_running_loop().call_later(_COOKIE_SECONDS, table.on_change)
    reply = {"dialog": f"players?who={_GM}", "sentences": [language_of(request)("web.players.replaced")]}
    return Response(reply, cookies=[gm_cookie(request, table.gm_token), gm_cookie(request, old, kept=False)])


ROUTES = [dialog, invite, network, address, public, rolls, token]
