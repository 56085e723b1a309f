"""The GM's screen."""

from collections.abc import Iterable
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import Redirect, Stream

from balafre.rules.ruleset.model import WEAPON_TYPES, Location
from balafre.text.narration import Narrator
from balafre.views.log import lines_of
from balafre.views.status import Status
from balafre.web import playing
from balafre.web.forms import Form, command_of
from balafre.web.gm import weapon_chips
from balafre.web.gm.blow_preview import blow_preview, in_the_forms_words
from balafre.web.gm.due import checks_due
from balafre.web.gm.lineup import lineup_of, most_urgent
from balafre.web.gm.selection import selection_of
from balafre.web.pages import language_of, page, query_of
from balafre.web.players import judging
from balafre.web.routes import proposals
from balafre.web.server import streams
from balafre.web.server.access import AnyRequest, table_of

LOG_PAGE = 25
_LONGEST_LOG = 2_000


def locations_of(statuses: Iterable[Status]) -> dict[str, Location]:
    """Those that all of these characters have, minors aside."""
    bodies = [status.body.locations for status in statuses if status.parts]
    return {key: at for body in bodies[:1] for key, at in body.items() if all(key in each for each in bodies)}


def _screen(request: AnyRequest, template: str) -> Response[str]:
    query, campaign = query_of(request), table_of(request).current
    length = min(max(query.whole("log") or 0, LOG_PAGE), _LONGEST_LOG)
    with campaign.reading() as (store, views):
        state, cast = views.state, views.statuses
        lineup = lineup_of(state, cast)
        lines = list(lines_of(store, map(store.entry, range(state.head, 0, -1)[:length])))
        weapons = weapon_chips.proposed_weapons(store, state.head, {key: cast[key] for key in lineup.fit})
        due = checks_due(store, state, cast)
    selection = selection_of(query.ids("who"), lineup, cast)
    return page(
        request,
        template,
        state=state,
        rules=state.rules,
        cast=cast,
        lineup=lineup,
        selection=selection,
        urgent=most_urgent(lineup, cast),
        due=due,
        backup_faults=table_of(request).backup_faults,
        weapons=weapons,
        weapon_types=WEAPON_TYPES,
        proposals=proposals.waiting_html(request),
        locations=locations_of(selection.statuses),
        lines=lines,
        older=length + 2 * LOG_PAGE if length < min(state.head, _LONGEST_LOG) else None,
        narrator=Narrator(language_of(request), state.rules),
    )


@get("/", sync_to_thread=True)
def screen(request: AnyRequest) -> Response[Any]:
    return (
        _screen(request, "gm/page.html")
        if table_of(request).campaign
        else Redirect("/campaigns", status_code=303)
    )


@get("/gm/view")
async def view(request: AnyRequest) -> Response[str]:
    return await table_of(request).in_turn(_screen, request, "gm/view.html")


@get(["/gm/events", "/api/events"])
async def changes(request: AnyRequest) -> Stream:
    return streams.for_gm(request)


@post("/gm/do", sync_to_thread=True, status_code=200)
def do(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    with in_the_forms_words(), judging.changing(request, form):
        return playing.play(request, form, lambda state: command_of(form, state))


@post("/gm/preview", sync_to_thread=True, status_code=200)
def preview(request: AnyRequest, body: RawBody) -> Response[str]:
    form = Form(body)
    journal = playing.campaign_for(request, form).writer
    return page(request, "gm/preview.html", **blow_preview(language_of(request), journal, form))


ROUTES = [screen, view, changes, do, preview]
