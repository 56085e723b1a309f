"""Looking back: the fight as charts and stories, the table at any entry, and what might have been."""

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.campaign.history.timeline import timeline, what_if
from balafre.render.hp_chart import hp_chart
from balafre.text.narration import Narrator
from balafre.views.difference import compare
from balafre.views.log import line_of
from balafre.views.story import stories
from balafre.web.cache.views import CachedViews
from balafre.web.forms import Form, settings_of
from balafre.web.pages import language_of, page
from balafre.web.routes.gm import query_of
from balafre.web.server.access import AnyRequest, table_of

_MOST_EPISODES = 200


@get("/history", sync_to_thread=True)
def look_back(request: AnyRequest) -> Response[str]:
    journal, say, whole = (
        table_of(request).current.writer,
        language_of(request),
        query_of(request).flag("whole"),
    )
    state, past = journal.state, timeline(journal, whole)
    turns = [each.clock.turn for each in (past.start, *(moment.state for moment in past.moments))][:-1]
    narrator, told, spared = Narrator(say, state.rules), [], []
    for key, story in stories(past).items():
        episodes = [
            (point, " ".join(words))
            for point in story.points[-_MOST_EPISODES:]
            if (words := narrator.brief(point.steps, {key: story.name}))
        ]
        if episodes:
            told.append((story, hp_chart(say, story, turns), episodes))
        else:
            spared.append(story.name)
    return page(request, "story.html", state=state, rules=state.rules, told=told, spared=spared, whole=whole)


@get("/history/table", sync_to_thread=True)
def as_it_stood(request: AnyRequest) -> Response[str]:
    journal, asked = table_of(request).current.writer, query_of(request).whole("entry")
    with journal.reading() as store:
        head = journal.state.head
        number = head if asked is None else asked
        state, line = journal.state_at(number), line_of(journal, store.entry(number))
    narrator, cast = Narrator(language_of(request), state.rules), CachedViews(state).statuses
    return page(request, "past-table.html", state=state, cast=cast, line=line, head=head, narrator=narrator)


@post("/history/what-if", sync_to_thread=True, status_code=200)
def suppose(request: AnyRequest, body: RawBody) -> Response[str]:
    form = Form(body)
    outcome = what_if(table_of(request).current.writer, settings_of(form), whole=form.flag("whole"))
    narrator = Narrator(language_of(request), outcome.actual.rules)
    differences = compare(outcome.actual, outcome.supposed)
    return page(request, "what-if.html", differences=differences, lost=outcome.lost, narrator=narrator)


ROUTES = [look_back, as_it_stood, suppose]
