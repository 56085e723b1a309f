"""Who is asking. A link carries a token once; from then on an HttpOnly cookie does."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from litestar import Request, get
from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie
from litestar.response import Redirect

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.storage.folder import made_data_folder
from balafre.web.server.open_campaign import Reading, digest
from balafre.web.server.table import Table

Connection = ASGIConnection[Any, Any, Any, Any]
AnyRequest = Request[Any, Any, Any]

_GM_COOKIE = "balafre_gm"
_SEAT_COOKIE = "balafre_seat"
_YEAR = 365 * 24 * 3600


class Seat(NamedTuple):
    """A player's place at the table; or the shared screen's, whose `character` is `SHARED_SCREEN`."""

    character: int
    token: str

    @property
    def path(self) -> str:
        """Each seat has its own address and cookie, so one phone can hold two characters."""
        return f"/p/{digest(self.token)}"


def gm_token() -> str:
    """Kept in the data folder, so that open screens survive a restart. Deleting it revokes it."""
    token = secrets.token_urlsafe(24)
    with suppress(OSError, ValueError, Refusal):
        path = made_data_folder() / "gm-token"
        with open(
            path, "a+", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            if not file.tell():
                file.write(token)
            file.seek(0)
            kept = file.read(len(token))
            return kept if len(kept) == len(token) else token
    return token


def table_of(connection: Connection) -> Table:
    table: Table = connection.app.state.table
    return table


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def _token(connection: Connection, cookie: str) -> str:
    scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else connection.cookies.get(cookie, "")


def is_gm(connection: Connection) -> bool:
    return _same(_token(connection, _GM_COOKIE), table_of(connection).gm_token)


@contextmanager
def seated(table: Table, token: str) -> Iterator[tuple[Seat, Reading]]:
    """One reading for the seat and whatever it is shown, so that neither can outlive the other.

    A link to someone who has left the cast is as dead as a revoked one.
    """
    if (campaign := table.campaign) and token:
        with campaign.reading() as reading:
            present = {invites.SHARED_SCREEN, *reading.views.state.cast}
            for character, known in invites.tokens(campaign.reader).items():
                if _same(token, known) and character in present:
                    yield Seat(character, known), reading
                    return
    raise Refusal("web.error.no-seat" if token else "web.error.no-token")


def seat_for(table: Table, token: str) -> Seat:
    with seated(table, token) as (seat, _):
        return seat


def seat_token(connection: Connection) -> str:
    return _token(connection, _SEAT_COOKIE)


def seat_of(connection: Connection) -> Seat:
    return seat_for(table_of(connection), seat_token(connection))


def gm_only(connection: Connection, _handler: object) -> None:
    if not is_gm(connection):
        if connection.headers.get("authorization"):
            seat_of(connection)
            raise Refusal("web.error.forbidden")
        raise Refusal("web.error.no-token")


@get("/join/{token:str}", sync_to_thread=True)
def join(request: AnyRequest) -> Redirect:
    table, token = table_of(request), request.path_params["token"]
    name, path = (
        (_GM_COOKIE, "/") if _same(token, table.gm_token) else (_SEAT_COOKIE, seat_for(table, token).path)
    )
    cookie = Cookie(key=name, value=token, path=path, httponly=True, samesite="lax", max_age=_YEAR)
    return Redirect(path, status_code=303, cookies=[cookie])
