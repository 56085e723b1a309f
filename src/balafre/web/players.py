"""A player's page and the shared screen. Their templates receive an `Audience`, never the campaign."""

from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import ServerSentEvent

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer
from balafre.campaign.invites import SHARED_SCREEN
from balafre.campaign.journal import Expect
from balafre.text.narration import Narrator
from balafre.web import events
from balafre.web.access import AnyRequest, Seat, seat_for, seat_of, table_of
from balafre.web.forms import Form, answer_of
from balafre.web.moment import Audience
from balafre.web.pages import fragment, html, language_of
from balafre.web.playing import request_id
from balafre.web.table import Table, digest


def audience_of(table: Table, token: str) -> Audience:
    """The seat is looked up in the same reading as its view, so neither can outlive the other."""
    if table.campaign is None:
        raise Refusal("web.error.no-seat")
    with table.campaign.reading() as (store, moment):
        key = seat_for(table, token).character
        return moment.shared_screen() if key == SHARED_SCREEN else moment.player(store, key)


def _render(request: AnyRequest, whole: bool) -> Response[str]:
    table, seat, say = table_of(request), seat_of(request), language_of(request)
    audience, rules = audience_of(table, seat.token), table.current.reader.state.rules
    name = "screen" if seat.character == SHARED_SCREEN else "player"
    values = {"audience": audience, "base": seat.path, "narrator": Narrator(say, rules)}
    return html(fragment(request, f"{name}.html" if whole else f"{name}-view.html", **values))


@get("/p/{seat:str}", sync_to_thread=True)
def own_page(request: AnyRequest) -> Response[str]:
    return _render(request, whole=True)


@get("/p/{seat:str}/view", sync_to_thread=True)
def view(request: AnyRequest) -> Response[str]:
    return _render(request, whole=False)


@get("/p/{seat:str}/events", sync_to_thread=True)
def changes(request: AnyRequest) -> ServerSentEvent:
    table, token = table_of(request), seat_of(request).token
    return events.stream(table, lambda: audience_of(table, token))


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
    audience = audience_of(table, seat.token)
    narrator = Narrator(language_of(request), table.current.reader.state.rules)
    return {"sentences": narrator.brief(audience.story[0].steps, {0: audience.shown[0].name})}


ROUTES = [own_page, view, changes, check]
