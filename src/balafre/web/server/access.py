"""Who is asking. A link carries a token once; from then on an HttpOnly cookie does."""

import asyncio
from typing import Any

from litestar import Request, get
from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie
from litestar.response import Redirect

from balafre.base.refusal import Refusal
from balafre.table.digests import digest
from balafre.table.player import Player
from balafre.table.seats import no_seat, same_token
from balafre.web.server import gm_token
from balafre.web.server.server_state import ServerState
from balafre.web.server.table import Table

Connection = ASGIConnection[Any, Any, Any, Any]
AnyRequest = Request[Any, Any, Any]

# A cookie is named after its token, since browsers share cookies between the ports of one machine.
_GM_COOKIE = "balafre_gm_"
_SEAT_COOKIE = "balafre_seat_"
_YEAR = 365 * 24 * 3600
_MOST_COOKIES = 40
_REFUSAL_SECONDS = 0.02
_NO_TOKEN = Refusal("web.error.no-token")


def table_of(connection: Connection) -> Table:
    table: Table = connection.app.state.table
    return table


def server_of(connection: Connection) -> ServerState:
    server: ServerState = connection.app.state.server
    return server


def _token(connection: Connection, cookie: str) -> str:
    scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else connection.cookies.get(cookie, "")


def _cookies(connection: Connection, kind: str) -> list[str]:
    return [token for name, token in connection.cookies.items() if name.startswith(kind)][-_MOST_COOKIES:]


def _has_gm_token(connection: Connection) -> bool:
    token = table_of(connection).gm_token
    return same_token(_token(connection, _GM_COOKIE + digest(token)), token)


def is_gm(connection: Connection) -> bool:
    return _has_gm_token(connection) and server_of(connection).network.admits_gm(connection.headers)


def seat_token(connection: Connection) -> str:
    route = connection.path_params
    return route.get("token") or _token(connection, _SEAT_COOKIE + route.get("seat", ""))


def held_tokens(connection: Connection) -> list[str]:
    """Those of every player's link that this browser has followed."""
    return _cookies(connection, _SEAT_COOKIE)


def player_of(connection: Connection) -> Player:
    table, server = table_of(connection), server_of(connection)
    if not (token := seat_token(connection)):
        # A page that was opened in another browser has left its cookie behind.
        raise Refusal("web.access.scan-again", cause=_NO_TOKEN) if connection.path_params else _NO_TOKEN
    try:
        if table.campaign is None:
            raise no_seat(token)
        return Player.holding(table.campaign, token, not server.preferences.balafre_rolls)
    except Refusal:
        if same_token(token, table.gm_token) and not server.network.admits_gm(connection.headers):
            raise Refusal("web.error.gm-from-afar") from None
        if gm_token.was_replaced(token):
            raise Refusal("web.access.replaced", cause=_NO_TOKEN) from None
        raise


async def gm_only(connection: Connection, _handler: object) -> None:
    if is_gm(connection):
        return
    if _has_gm_token(connection):
        raise Refusal("web.error.gm-from-afar")
    if connection.headers.get("authorization"):
        await asyncio.to_thread(player_of, connection)
        raise Refusal("table.error.forbidden")
    if any(map(gm_token.was_replaced, _cookies(connection, _GM_COOKIE))):
        raise Refusal("web.access.replaced", cause=_NO_TOKEN)
    raise _NO_TOKEN


async def within_rate(connection: Connection, _handler: object) -> None:
    """A refusal comes a little late, so that a program that loops on it leaves the table alone."""
    if is_gm(connection):
        return
    server, scope = server_of(connection), connection.scope
    posting = server.proposing if scope["path"].endswith("/proposals") else server.sending
    allowance = server.reading if scope.get("method") == "GET" else posting
    if (delay := allowance.spend(digest(seat_token(connection)))) is None:
        await asyncio.sleep(_REFUSAL_SECONDS)
        raise Refusal("web.error.too-fast")
    if delay:
        await asyncio.sleep(delay)


def _cookie(connection: Connection, kind: str, token: str, path: str, kept: bool = True) -> Cookie:
    return Cookie(
        key=kind + digest(token),
        value=token if kept else "",
        path=path,
        httponly=True,
        secure=server_of(connection).network.is_secure(connection.headers.get("host", "")),
        samesite="lax",
        max_age=_YEAR if kept else 0,
    )


def gm_cookie(connection: Connection, token: str, kept: bool = True) -> Cookie:
    return _cookie(connection, _GM_COOKIE, token, "/", kept)


@get("/join/{token:str}", sync_to_thread=True)
def join(request: AnyRequest) -> Redirect:
    """Each seat has its own address and cookie, so one phone can hold two characters."""
    token, network = seat_token(request), server_of(request).network
    if same_token(token, table_of(request).gm_token) and network.admits_gm(request.headers):
        return Redirect("/", status_code=303, cookies=[gm_cookie(request, token)])
    cookie = _cookie(request, _SEAT_COOKIE, token, "/p")
    return Redirect(f"/p/{player_of(request).seat.name}", status_code=303, cookies=[cookie])
