"""What a link leads to: a player's page or the shared screen."""

from functools import partial
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import ServerSentEvent

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer
from balafre.render import paper
from balafre.table.player import SeatView
from balafre.text.steps import StepNarrator
from balafre.web.forms import Form, answer_of
from balafre.web.pages import download, fragment, html, language_of
from balafre.web.players import forms, pages
from balafre.web.server.access import AnyRequest, held_tokens, player_of, table_of
from balafre.web.server.rates import LARGEST_FROM_A_PLAYER

_post = partial(post, sync_to_thread=True, status_code=200, request_max_body_size=LARGEST_FROM_A_PLAYER)


def _seen(request: AnyRequest) -> SeatView:
    return player_of(request).view(held_tokens(request))


@get("/p/{seat:str}", sync_to_thread=True)
def own_page(request: AnyRequest) -> Response[str]:
    return pages.whole(request, _seen)


@get("/p/{seat:str}/view")
async def view(request: AnyRequest) -> Response[str]:
    return await pages.view_alone(request, _seen)


@get("/p/{seat:str}/events", sync_to_thread=True)
def changes(request: AnyRequest) -> ServerSentEvent:
    return pages.stream(request, _seen, player_of(request).seat.token)


@get("/p/{seat:str}/steps/{checksum:str}", sync_to_thread=True)
def steps(request: AnyRequest) -> Response[str]:
    """Only of the story that they are shown."""
    story = player_of(request).view().shared.story
    for felt in (felt for episode in story for felt in episode.felt):
        if str(felt.checksum) == request.path_params["checksum"]:
            narrator = StepNarrator(language_of(request), felt.rules)
            return html(fragment(request, "players/steps.html", felt=felt, narrator=narrator))
    raise Refusal("web.error.not-found")


@get("/p/{seat:str}/sheet", sync_to_thread=True)
def sheet(request: AnyRequest) -> Response[bytes]:
    """To print, and take home."""
    player = player_of(request)
    with player.campaign.reading() as (_, views):
        own, seen = views.state.cast.get(player.seat.character), player.view().shared
    if own is None:
        raise Refusal("table.error.forbidden")
    page = paper.own_sheet(language_of(request), seen.rules, own, seen.scars)
    return download(page.encode(), f"{own.name}.html", "text/html")


@_post("/p/{seat:str}/check")
def check(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    player, form = player_of(request), Form(body)
    entry = player.answer(lambda name: Answer(name, answer_of(form)), form.text("request"), form.expect)
    narrator = StepNarrator(language_of(request), table_of(request).current.reader.state.rules)
    return {"sentences": narrator.brief(entry.steps, entry.names)}


@_post("/p/{seat:str}/proposals")
def propose(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    player, form = player_of(request), Form(body)
    if proposal := form.text("withdraw"):
        player.withdraw(proposal, form.text("request"))
        return {}
    if proposal := form.text("read"):
        player.mark_read(proposal, form.text("fate") or "")
        return {}
    return {"id": player.propose(partial(forms.proposed, form), form.text("request"), picked=True).id}


ROUTES = [own_page, view, changes, steps, sheet, check, propose]
