"""A player's page and the shared screen."""

from functools import partial
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import Stream
from markupsafe import Markup

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Attack, Command
from balafre.campaign.invites import SHARED_SCREEN
from balafre.text.steps import StepNarrator
from balafre.web.forms import Form, answer_of, care_of
from balafre.web.pages import fragment, html, language_of, templates
from balafre.web.players import acting
from balafre.web.players.permissions import locations
from balafre.web.players.sight import SeatView, sight_of
from balafre.web.server import streams
from balafre.web.server.access import AnyRequest, seat_of, seat_token, table_of
from balafre.web.server.open_campaign import digest
from balafre.web.server.rates import LARGEST_FROM_A_PLAYER


def _kind(sight: SeatView) -> str:
    return "screen" if sight.seat.character == SHARED_SCREEN else "player"


def _written(request: AnyRequest, sight: SeatView | None = None) -> str:
    """A view is a macro: a template would do its imports again for each phone, after each blow."""
    sight, say = sight or sight_of(request, seat_token(request)), language_of(request)
    module: Any = templates(say.code).get_template(f"players/{_kind(sight)}-view.html").module
    return str(module.view(sight, partial(StepNarrator, say), locations, digest))


@get("/p/{seat:str}", sync_to_thread=True)
def own_page(request: AnyRequest) -> Response[str]:
    sight = sight_of(request, seat_token(request))
    return html(
        fragment(request, f"players/{_kind(sight)}.html", sight=sight, view=Markup(_written(request, sight)))
    )


@get("/p/{seat:str}/view")
async def view(request: AnyRequest) -> Response[str]:
    return html(await table_of(request).in_turn(_written, request))


@get("/p/{seat:str}/events", sync_to_thread=True)
def changes(request: AnyRequest) -> Stream:
    token, shown, written = seat_of(request).token, None, ""

    def current() -> str:
        nonlocal shown, written
        if (sight := sight_of(request, token)) != shown:
            shown, written = sight, _written(request, sight)
        return written

    return streams.follow(request, current, token)


@post(
    "/p/{seat:str}/check", sync_to_thread=True, status_code=200, request_max_body_size=LARGEST_FROM_A_PLAYER
)
def check(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    seat, form = seat_of(request), Form(body)
    entry = acting.answer(
        request, seat, lambda name: Answer(name, answer_of(form)), form.text("request"), form.expect
    )
    narrator = StepNarrator(language_of(request), table_of(request).current.reader.state.rules)
    return {"sentences": narrator.brief(entry.steps, entry.names)}


def _proposed(form: Form, own: str) -> Command:
    """A phone names its target as it shows them: ids would count those who are hidden."""
    if not (target := form.text("target")):
        raise Refusal("web.error.no-target")
    if form.text("kind") != "attack":
        return care_of(form, target)
    roll, damage, at = form.text("roll"), form.text("damage"), form.text("at")
    return Attack(own, target, roll=roll, damage=damage, at=at, weapon=form.text("weapon"))


@post(
    "/p/{seat:str}/proposals",
    sync_to_thread=True,
    status_code=200,
    request_max_body_size=LARGEST_FROM_A_PLAYER,
)
def propose(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    seat, form = seat_of(request), Form(body)
    if form.flag("withdraw"):
        acting.withdraw(request, seat, form.text("withdraw"))
        return {}
    return {"id": acting.propose(request, seat, partial(_proposed, form), form.text("request"), picked=True)}


ROUTES = [own_page, view, changes, check, propose]
