"""Who is asking. A link carries a token once; from then on an HttpOnly cookie does."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from litestar import Request, get
from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie
from litestar.response import Redirect

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.state import State
from balafre.web.server.open_campaign import Reading, digest
from balafre.web.server.server_state import ServerState
from balafre.web.server.table import Table

Connection = ASGIConnection[Any, Any, Any, Any]
AnyRequest = Request[Any, Any, Any]

# A cookie is named after its token, since browsers share cookies between the ports of one machine.
# Those of version 0.1.0 have the bare name.
_GM_COOKIE = "balafre_gm"
_SEAT_COOKIE = "balafre_seat"
_YEAR = 365 * 24 * 3600
_MOST_SEATS = 40
_REFUSAL_SECONDS = 0.02


class Seat(NamedTuple):
    """A player's place at the table; or the shared screen's, whose `character` is `SHARED_SCREEN`."""

    character: int
    token: str

    @property
    def path(self) -> str:
        """Each seat has its own address and cookie, so one phone can hold two characters."""
        return f"/p/{digest(self.token)}"


_SEATING: ContextVar[tuple[dict[int, Seat], Reading] | None] = ContextVar("seating", default=None)


def table_of(connection: Connection) -> Table:
    table: Table = connection.app.state.table
    return table


def host_of(connection: Connection) -> ServerState:
    host: ServerState = connection.app.state.host
    return host


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def _token(connection: Connection, cookie: str, suffix: str) -> str:
    scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return bearer.strip()
    return connection.cookies.get(f"{cookie}_{suffix}") or connection.cookies.get(cookie, "")


def is_gm(connection: Connection) -> bool:
    token = table_of(connection).gm_token
    return _same(_token(connection, _GM_COOKIE, digest(token)), token)


def seat_token(connection: Connection) -> str:
    route = connection.path_params
    return route.get("token") or _token(connection, _SEAT_COOKIE, route.get("seat", ""))


def held_tokens(connection: Connection) -> list[str]:
    """Those of every link that this browser has followed."""
    held = [token for name, token in connection.cookies.items() if name.startswith(f"{_SEAT_COOKIE}_")]
    return held[-_MOST_SEATS:]


def _can_be_played(state: State, key: int) -> bool:
    """A link shows nothing of someone who has left the cast, or whom the GM has made a hidden NPC."""
    if (character := state.cast.get(key)) is None:
        return key == invites.SHARED_SCREEN
    return not (character.sheet.npc and character.sheet.hidden)


def live_seats(state: State, tokens: dict[int, str]) -> dict[int, Seat]:
    return {key: Seat(key, token) for key, token in tokens.items() if _can_be_played(state, key)}


def seat_among(seats: dict[int, Seat], token: str) -> Seat:
    for seat in seats.values():
        if _same(token, seat.token):
            return seat
    if not token:
        raise Refusal("web.error.no-token")
    # Whether its character is away, hidden or in another campaign, the phone is told the same.
    why = "revoked" if invites.is_revoked(token) else "wait"
    raise Refusal(f"web.seat.{why}", cause=Refusal("web.error.no-seat"))


@contextmanager
def seating(table: Table) -> Iterator[tuple[dict[int, Seat], Reading]]:
    """One reading for the seats and whatever they are shown, so that neither can outlive the other.

    One inside another is part of it.
    """
    if outer := _SEATING.get():
        yield outer
        return
    if (campaign := table.campaign) is None:
        raise Refusal("web.seat.wait", cause=Refusal("web.error.no-seat"))
    with campaign.reading() as reading:
        seated = live_seats(reading.views.state, invites.tokens(campaign.reader)), reading
        entered = _SEATING.set(seated)
        try:
            yield seated
        finally:
            _SEATING.reset(entered)


def seat_for(table: Table, token: str) -> Seat:
    if not token:
        raise Refusal("web.error.no-token")
    with seating(table) as (seats, _):
        return seat_among(seats, token)


def seat_of(connection: Connection) -> Seat:
    return seat_for(table_of(connection), seat_token(connection))


async def gm_only(connection: Connection, _handler: object) -> None:
    if not is_gm(connection):
        if connection.headers.get("authorization"):
            await asyncio.to_thread(seat_of, connection)
            raise Refusal("web.error.forbidden")
        raise Refusal("web.error.no-token")


async def within_rate(connection: Connection, _handler: object) -> None:
    """A refusal comes a little late, so that a program that loops on it leaves the table alone."""
    if is_gm(connection):
        return
    host, scope = host_of(connection), connection.scope
    posting = host.proposing if scope["path"].endswith("/proposals") else host.sending
    delay = (host.reading if scope.get("method") == "GET" else posting).spend(digest(seat_token(connection)))
    if delay is None:
        await asyncio.sleep(_REFUSAL_SECONDS)
        raise Refusal("web.error.too-fast")
    if delay:
        await asyncio.sleep(delay)


def _cookie(connection: Connection, name: str, token: str, path: str, kept: bool = True) -> Cookie:
    return Cookie(
        key=f"{name}_{digest(token)}",
        value=token if kept else "",
        path=path,
        httponly=True,
        secure=host_of(connection).network.is_secure(connection.headers.get("host", "")),
        samesite="lax",
        max_age=_YEAR if kept else 0,
    )


def gm_cookie(connection: Connection, token: str, kept: bool = True) -> Cookie:
    return _cookie(connection, _GM_COOKIE, token, "/", kept)


def seat_cookie(connection: Connection, token: str, kept: bool = True) -> Cookie:
    return _cookie(connection, _SEAT_COOKIE, token, "/p", kept)


@get("/join/{token:str}", sync_to_thread=True)
def join(request: AnyRequest) -> Redirect:
    table, token = table_of(request), seat_token(request)
    if _same(token, table.gm_token):
        return Redirect("/", status_code=303, cookies=[gm_cookie(request, token)])
    return Redirect(seat_for(table, token).path, status_code=303, cookies=[seat_cookie(request, token)])
