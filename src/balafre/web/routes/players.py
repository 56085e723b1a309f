"""A player's page and the shared screen. Their templates receive an `Audience`, never the campaign."""

from functools import partial
from typing import Any, NamedTuple

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import Stream

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer
from balafre.campaign.invites import SHARED_SCREEN
from balafre.campaign.journal import Expect
from balafre.campaign.state import State
from balafre.text.narration import Narrator
from balafre.web.cache.views import Audience
from balafre.web.forms import Form, answer_of
from balafre.web.pages import fragment, html, language_of
from balafre.web.playing import request_id
from balafre.web.server import streams
from balafre.web.server.access import (
    AnyRequest,
    Seat,
    seat_among,
    seat_for,
    seat_of,
    seating,
    table_of,
)
from balafre.web.server.open_campaign import digest
from balafre.web.server.table import Table


class Sight(NamedTuple):
    seat: Seat
    audience: Audience
    state: State


def sight_of(table: Table, token: str) -> Sight:
    with seating(table) as (seats, (store, views)):
        seat = seat_among(seats, token)
        key = seat.character
        audience = views.shared_screen() if key == SHARED_SCREEN else views.player(store, key)
        return Sight(seat, audience, views.state)


def _render(request: AnyRequest, whole: bool) -> Response[str]:
    seat, audience, state = sight_of(table_of(request), seat_of(request).token)
    name = "screen" if seat.character == SHARED_SCREEN else "player"
    values = {
        "audience": audience,
        "base": seat.path,
        "narrator": Narrator(language_of(request), state.rules),
    }
    return html(fragment(request, f"{name}.html" if whole else f"{name}-view.html", **values))


@get("/p/{seat:str}", sync_to_thread=True)
def own_page(request: AnyRequest) -> Response[str]:
    return _render(request, whole=True)


@get("/p/{seat:str}/view")
async def view(request: AnyRequest) -> Response[str]:
    return await table_of(request).in_turn(partial(_render, request, whole=False))


@get("/p/{seat:str}/events", sync_to_thread=True)
def changes(request: AnyRequest) -> Stream:
    table, token = table_of(request), seat_of(request).token
    return streams.follow(request, lambda: sight_of(table, token).audience, token)


def answer_check(
    table: Table, seat: Seat, answer: str | int, request: str | None, checks: int | None
) -> None:
    """The one thing that a player can do. The dice are the server's."""
    if seat.character == SHARED_SCREEN:
        raise Refusal("web.error.forbidden")
    journal = table.current.writer
    with journal.writing():
        if (character := journal.state.cast.get(seat_for(table, seat.token).character)) is None:
            raise Refusal("web.error.no-seat")
        journal.play(
            Answer(character.name, answer),
            None,
            request_id(digest(seat.token), request),
            Expect(checks=checks),
        )
    table.ring()


@post("/p/{seat:str}/check", sync_to_thread=True, status_code=200)
def check(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    table, seat, form = table_of(request), seat_of(request), Form(body)
    answer_check(table, seat, answer_of(form), form.text("request"), form.whole("checks"))
    _, audience, state = sight_of(table, seat.token)
    narrator = Narrator(language_of(request), state.rules)
    return {"sentences": narrator.brief(audience.story[0].steps, {0: audience.shown[0].name})}


ROUTES = [own_page, view, changes, check]
