"""Looking back: the fight as charts and stories, the table at any entry, and what might have been."""

from collections.abc import Iterator, Mapping
from math import ceil

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base import limits
from balafre.campaign.history.fight_history import Timeline, corrected_table
from balafre.campaign.history.what_if import what_if
from balafre.campaign.stage import fight_is_on
from balafre.render.hp_chart import hp_chart
from balafre.rules.ruleset.loading import parse_rules
from balafre.rules.ruleset.model import Rules
from balafre.table.views import CachedViews
from balafre.text.changes import changes
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.log import line_of
from balafre.views.story import Point, Story, stories_of
from balafre.web.forms import Form, setting_fields
from balafre.web.pages import language_of, page, query_of
from balafre.web.server.access import AnyRequest, table_of

_MOST_EPISODES = 200
_STORIES_A_PAGE = 24


@get("/history", sync_to_thread=True)
def look_back(request: AnyRequest) -> Response[str]:
    journal, say, query = table_of(request).current.writer, language_of(request), query_of(request)
    state, whole = journal.state, query.flag("whole")
    past = Timeline(journal.reading, state, whole)
    keys = sorted(past.active, key=lambda key: (past.seen[key].sheet.npc, key))
    pages = ceil(len(keys) / _STORIES_A_PAGE) or 1
    number = min(max(query.whole("page") or 1, 1), pages)
    shown = keys[(number - 1) * _STORIES_A_PAGE : number * _STORIES_A_PAGE]
    turns, stories = stories_of(past, shown, _MOST_EPISODES)
    told = {
        key: (story, _chart(say, story, turns), episodes)
        for key in shown
        if (story := stories.get(key)) and (episodes := list(_episodes(say, key, story)))
    }
    idle = state.cast.keys() - past.active | set(shown) - told.keys()
    spared = [each.name for key, each in state.cast.items() if key in idle and not each.off_stage]
    values = {"told": told.values(), "spared": spared, "whole": whole, "number": number, "pages": pages}
    return page(request, "story/page.html", state=state, rules=state.rules, fight=past.fight, **values)


def _chart(say: Language, story: Story, turns: list[int]) -> str:
    """None for someone whose PV never moved."""
    return hp_chart(say, story, turns) if len({point.hp for point in story.points}) > 1 else ""


def _episodes(say: Language, key: int, story: Story) -> Iterator[tuple[Point, str]]:
    for point in story.points[-_MOST_EPISODES:]:
        if words := Narrator(say, point.rules).brief(point.steps, {key: story.name}):
            yield point, " ".join(words)


@get("/history/table", sync_to_thread=True)
def past_table(request: AnyRequest) -> Response[str]:
    """As the corrected past has it, or the `original`."""
    journal, query = table_of(request).current.writer, query_of(request)
    with journal.reading() as store:
        now, asked = journal.state, query.whole("entry")
        number = now.head if asked is None else asked
        stood, line = journal.state_at(number), line_of(journal, store.entry(number))
    corrected = corrected_table(journal.reading, now, number) or stood
    differs, original = line.revised or corrected.cast != stood.cast, query.flag("original")
    state = stood if original else corrected
    return page(
        request,
        "story/past-table.html",
        state=state,
        cast={
            key: each for key, each in CachedViews(state).statuses.items() if not state.cast[key].off_stage
        },
        fighting=fight_is_on(state),
        line=line,
        head=now.head,
        narrator=Narrator(language_of(request), state.rules),
        differs=differs,
        original=original,
    )


@post("/history/what-if", sync_to_thread=True, status_code=200)
def suppose(request: AnyRequest, body: RawBody) -> Response[str]:
    """Every setting holds from the start as the form shows it, even one that was changed during the fight."""
    form, rules = Form(body), table_of(request).current.writer.state.rules
    settings = {
        key: (form.text(f"set.{key}") or "off") if form.changed(f"set.{key}") else _in_force(rules, key)
        for key, _, _ in setting_fields(language_of(request), rules)
    }
    return _supposed(request, settings, None, form.flag("whole"))


def _in_force(rules: Rules, key: str) -> str:
    """Exactly, whereas a field shows a third as 0,33."""
    value = getattr(rules.settings, key)
    return "off" if value is None else str(value)


@post("/history/what-if/file", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def suppose_file(request: AnyRequest, body: RawBody) -> Response[str]:
    return _supposed(request, {}, parse_rules(body), query_of(request).flag("whole"))


def _supposed(
    request: AnyRequest, settings: Mapping[str, object], rules: Rules | None, whole: bool
) -> Response[str]:
    journal, say = table_of(request).current.writer, language_of(request)
    actual, supposed, lost = what_if(journal.reading, journal.state, settings, rules, whole)
    losses = Narrator(say, actual.rules).losses(lost)
    return page(request, "story/what-if.html", differences=changes(say, actual, supposed), losses=losses)


ROUTES = [look_back, past_table, suppose, suppose_file]
