"""The GM's screen."""

from collections.abc import Iterable
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import Redirect, ServerSentEvent

from balafre.rules.ruleset.model import Location
from balafre.text.narration import Narrator
from balafre.views.difference import compare
from balafre.views.log import line_of, lines_of
from balafre.views.status import Status
from balafre.web import playing
from balafre.web.forms import Form, command_of
from balafre.web.pages import language_of, page
from balafre.web.server import events
from balafre.web.server.access import AnyRequest, table_of

LOG_PAGE = 25
_LONGEST_LOG = 2_000


def query_of(request: AnyRequest) -> Form:
    return Form(request.scope["query_string"])


def _groups(cast: dict[int, Status]) -> dict[str, dict[int, Status]]:
    groups: dict[str, dict[int, Status]] = {"players": {}, "npcs": {}, "minors": {}}
    for key, status in cast.items():
        groups["minors" if status.sheet.minor else "npcs" if status.sheet.npc else "players"][key] = status
    return groups


def _most_urgent(cast: dict[int, Status]) -> list[int]:
    """The first to die; and the first of the players' characters, whom a dying foe must not hide."""
    countdowns = {key: status.dies_in for key, status in cast.items() if status.dies_in is not None}
    dying = sorted(countdowns, key=countdowns.__getitem__)
    return list(dict.fromkeys(dying[:1] + [key for key in dying if not cast[key].sheet.npc][:1]))


def locations_of(statuses: Iterable[Status]) -> dict[str, Location]:
    """Those that all of these characters have, minors aside."""
    bodies = [status.body.locations for status in statuses if status.parts]
    return {key: at for body in bodies[:1] for key, at in body.items() if all(key in each for each in bodies)}


def _screen(request: AnyRequest, template: str) -> Response[str]:
    query = query_of(request)
    length = min(max(query.whole("log") or 0, LOG_PAGE), _LONGEST_LOG)
    with table_of(request).current.reading() as (store, views):
        state, cast = views.state, views.statuses
        lines = list(lines_of(store, map(store.entry, range(state.head, 0, -1)[:length])))
    chosen = [key for key in dict.fromkeys(query.ids("who")) if key in cast] or list(cast)[:1]
    # The first is the one on show, and it takes a body to pick a location on.
    chosen.sort(key=lambda key: cast[key].sheet.minor)
    return page(
        request,
        template,
        state=state,
        rules=state.rules,
        cast=cast,
        groups=_groups(cast),
        chosen=chosen,
        urgent=_most_urgent(cast),
        locations=locations_of(cast[key] for key in chosen),
        lines=lines,
        older=length + 2 * LOG_PAGE if length < min(state.head, _LONGEST_LOG) else None,
        narrator=Narrator(language_of(request), state.rules),
    )


@get("/", sync_to_thread=True)
def screen(request: AnyRequest) -> Response[Any]:
    return (
        _screen(request, "gm.html") if table_of(request).campaign else Redirect("/campaigns", status_code=303)
    )


@get("/gm/view")
async def view(request: AnyRequest) -> Response[str]:
    return await table_of(request).in_turn(_screen, request, "gm-view.html")


@get(["/gm/events", "/api/events"])
async def changes(request: AnyRequest) -> ServerSentEvent:
    table = table_of(request)
    return events.stream(table, lambda: table.current.version())


@post("/gm/do", sync_to_thread=True, status_code=200)
def do(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    return playing.play(request, form, lambda state: command_of(form, state))


@post("/gm/preview", sync_to_thread=True, status_code=200)
def preview(request: AnyRequest, body: RawBody) -> Response[str]:
    form = Form(body)
    journal = playing.campaign_for(request, form).writer
    with journal.reading():
        entry, before, after = journal.preview(command_of(form, journal.state), form.whole("seed"))
        line = line_of(journal, entry)
    differences = compare(before, after) if entry.kind in ("amend", "void") else None
    narrator = Narrator(language_of(request), after.rules)
    return page(
        request, "preview.html", line=line, narrator=narrator, differences=differences, head=before.head
    )


ROUTES = [screen, view, changes, do, preview]
