"""The lab page. Every route in `ROUTES` is for the GM alone."""

import asyncio
import json
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, cast

from litestar import Response, get, post
from litestar.params import RawBody
from litestar.response import Redirect, Stream

from balafre.base import limits
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Encounter
from balafre.campaign.stage import encounters
from balafre.campaign.state import State
from balafre.exchange.rosters.cells import as_text
from balafre.lab import budgets, yardsticks
from balafre.lab.results import DANGERS, Answer, Balance, Estimate, Simulation, danger_level
from balafre.lab.scenario import group_of, takes_part, would_join
from balafre.render.hosting import HOSTING
from balafre.render.lab.layout import columns
from balafre.render.lab.painting import svg
from balafre.render.lab.panels import panels
from balafre.rules import health
from balafre.text.lab import chances
from balafre.text.lab.csv_file import answer_csv
from balafre.text.lab.reports import stakes
from balafre.text.language import Language
from balafre.web.forms import Form
from balafre.web.lab import dangers, forms, offers
from balafre.web.lab.forms import ADVANCED, EXACT, IN_FRONT, QUESTIONS, Question
from balafre.web.lab.messages import JobProgress
from balafre.web.lab.tasks import WORKERS
from balafre.web.pages import fragment, language_of, page, query_of
from balafre.web.playing import campaign_for, play
from balafre.web.server.access import AnyRequest, table_of

_LINES = "application/x-ndjson"


def state_of(request: AnyRequest) -> State:
    with campaign_for(request, query_of(request)).reading() as (_, views):
        return views.state


@get("/lab", sync_to_thread=True)
def lab(request: AnyRequest) -> Response[Any]:
    if not table_of(request).campaign:
        return Redirect("/campaigns", status_code=303)
    state, query = state_of(request), query_of(request)
    living = {key: character for key, character in state.cast.items() if not character.dead}
    names, asked, encounter = list(encounters(state)), query.text("ask"), query.text("encounter")
    offered = QUESTIONS if HOSTING.installed else EXACT
    if asked not in offered:
        is_a_fight = len({each.sheet.side for each in living.values()}) == 2
        asked = "danger" if is_a_fight and "danger" in offered else "odds"
    if encounter not in names:
        foes = [each for each in living.values() if each.sheet.foe]
        on_stage = "encounter" in request.query_params or any(not each.off_stage for each in foes)
        encounter = None if on_stage else next(filter(None, (each.sheet.encounter for each in foes)), None)
    joins, rules = query.flag("join"), state.rules
    return page(
        request,
        "lab/page.html",
        asked=asked,
        advanced=asked in ADVANCED or query.flag("advanced"),
        rules=rules,
        sheets={key: each.sheet for key, each in living.items()},
        present={
            key: each.sheet for key, each in living.items() if takes_part(rules, each, encounter, joins=joins)
        },
        may_join=encounter and (joins or would_join(rules, living.values(), encounter)),
        encounters=names,
        encounter=encounter,
        in_front=IN_FRONT,
        questions=offered,
        yardsticks=yardsticks,
        offers=offers,
        budgets=budgets,
        numbers=chances,
    )


@post("/lab/groups", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def groups(request: AnyRequest, body: RawBody) -> dict[str, list[str]]:
    scenario = forms.scenario_of(language_of(request), state_of(request), query_of(request), body)
    return forms.groups_of(scenario)


@post("/lab/run", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def run(request: AnyRequest, body: RawBody) -> Response[Any]:
    """The form is in the query and the scenario file, if any, in the body. Each line of the reply is a
    JSON object: `status` and `done` while the work lasts, then `html` or `error`; and a fight's `gauge` as
    soon as there is one. Hanging up cancels."""
    state, form = state_of(request), query_of(request)
    try:
        question = forms.question_of(language_of(request), state, form, body)
    except Refusal as refusal:
        if refusal.code != "lab.error.incomplete" or form.text("source") == "file" or form.flag("brief"):
            raise
        return Response(_line(html=_gaps(request, state, refusal)), media_type=_LINES)
    return Stream(_lines(request, question), media_type=_LINES)


def _line(**values: object) -> bytes:
    return json.dumps(values).encode() + b"\n"


async def _lines(request: AnyRequest, question: Question) -> AsyncIterator[bytes]:
    say = language_of(request)
    async with aclosing(WORKERS.work(question.task)) as messages:
        async for message in messages:
            if table_of(request).closing:
                return
            if isinstance(message, JobProgress):
                doing = "waiting" if message.waiting else "compiling" if message.compiling else "working"
                gauge = _gauge(request, message.danger) if message.danger else ""
                yield _line(status=say(f"lab.run.{doing}"), done=message.done, gauge=gauge)
            elif isinstance(message, Refusal):
                yield _line(error=say.refusal(message))
            else:
                gauge = _gauge(request, message.danger) if isinstance(message, Simulation) else ""
                yield _line(html=await asyncio.to_thread(shown, request, question, message), gauge=gauge)


def _gauge(request: AnyRequest, danger: Estimate) -> str:
    level = danger_level(danger.value)
    return fragment(request, "lab/gauge.html", danger=danger, level=level, levels=DANGERS, numbers=chances)


def shown(request: AnyRequest, question: Question, answer: Answer) -> str:
    say = language_of(request)
    told = {"report": question.report(answer), "stakes": stakes(say, answer)}
    if query_of(request).flag("brief"):
        return fragment(request, "lab/brief.html", **told)
    return fragment(
        request,
        "lab/answer.html",
        **told,
        charts=[list(map(svg, column)) for column in columns(panels(say, question.rules, answer))],
        **(_resizing(request, answer) if isinstance(answer, Balance) else {}),
        csv=b64encode(answer_csv(Language(say.code), question.rules, answer, as_text)).decode(),
    )


def _resizing(request: AnyRequest, balance: Balance) -> dict[str, object]:
    """What the buttons need that make the encounter so. They lead back to the same question and seed."""
    state, form = state_of(request), query_of(request)
    if form.text("source") == "file":
        return {}
    encounter = form.text("encounter")
    # Those of an encounter that is under way are sent in or out at the table.
    copies = (each for each in state.cast.values() if group_of(each.name) == balance.foe)
    if not encounter and any(each.sheet.encounter and not each.off_stage for each in copies):
        return {}
    members = [state.cast[key] for key in encounters(state).get(encounter or "", ())]
    awake = (each for each in members if health.state(state.rules, each) == "conscious")
    held = sum(group_of(each.name) == balance.foe for each in awake)
    seed = next(iter(balance.runs.values())).seed
    return {"balance": balance, "encounter": encounter, "held": held, "seed": seed}


@post("/lab/resize", sync_to_thread=True, status_code=200)
def resize(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """`back` is the query of the page to show afterwards."""
    form = Form(body)
    command = Encounter(
        "resize", form.text("name") or "", foe=form.text("foe") or "", count=form.whole("count")
    )
    return play(request, form, lambda _: command) | {"go": f"/lab?{form.text('back') or ''}"}


@get("/lab/dangers")
async def badges(request: AnyRequest) -> dict[str, dangers.Badge]:
    """By what each is `about`. With `wait`, some of those that are `pending` are worked out first."""
    say, query = language_of(request), query_of(request)
    asked = await asyncio.to_thread(lambda: dangers.weighings(say, state_of(request), query.all("about")))
    if query.flag("wait"):
        await dangers.catch_up(asked)
    return {subject: dangers.badge(say, weighing) for subject, weighing in asked.items()}


def _gaps(request: AnyRequest, state: State, refusal: Refusal) -> str:
    gaps = [cast(dict[str, Any], gap.values) for gap in cast(list[Refusal], refusal.values["gaps"])]
    lacking = [
        (key, character.name, fields)
        for key, character in state.cast.items()
        if (fields := [gap["what"] for gap in gaps if character.name in gap["names"]])
    ]
    return fragment(request, "lab/gaps.html", lacking=lacking)


ROUTES = [lab, groups, run, resize, badges]
