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
from balafre.campaign.state import State
from balafre.exchange.rosters.cells import as_text
from balafre.lab import budgets
from balafre.lab.results import Answer
from balafre.render.lab.panels import panels
from balafre.text.lab import chances
from balafre.text.lab.csv_file import answer_csv
from balafre.text.lab.reports import stakes
from balafre.text.language import Language
from balafre.web.lab import forms
from balafre.web.lab.forms import QUESTIONS, Question
from balafre.web.lab.tasks import Status, work
from balafre.web.pages import fragment, language_of, page
from balafre.web.playing import campaign_for
from balafre.web.routes.gm import query_of
from balafre.web.server.access import AnyRequest, table_of

_LINES = "application/x-ndjson"


def _state(request: AnyRequest) -> State:
    with campaign_for(request, query_of(request)).reading() as (_, views):
        return views.state


@get("/lab", sync_to_thread=True)
def lab(request: AnyRequest) -> Response[Any]:
    if not table_of(request).campaign:
        return Redirect("/campaigns", status_code=303)
    state, asked = _state(request), query_of(request).text("ask")
    living = {key: character.sheet for key, character in state.cast.items() if not character.dead}
    if asked not in QUESTIONS:
        asked = "danger" if len({sheet.npc for sheet in living.values()}) == 2 else "odds"
    return page(
        request,
        "lab.html",
        asked=asked,
        rules=state.rules,
        sheets=living,
        offers=forms,
        budgets=budgets,
        numbers=chances,
    )


@post("/lab/groups", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def groups(request: AnyRequest, body: RawBody) -> list[str]:
    scenario = forms.scenario_of(language_of(request), _state(request), query_of(request), body)
    return forms.groups_of(scenario)


@post("/lab/run", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def run(request: AnyRequest, body: RawBody) -> Response[Any]:
    """The form is in the query and the scenario file, if any, in the body. Each line of the reply is a
    JSON object: `status` and `done` while the work lasts, then `html` or `error`. Hanging up cancels."""
    state, form = _state(request), query_of(request)
    try:
        question = forms.question_of(language_of(request), state, form, body)
    except Refusal as refusal:
        if refusal.code != "lab.error.incomplete" or form.text("source") == "file":
            raise
        return Response(_line(html=_gaps(request, state, refusal)), media_type=_LINES)
    return Stream(_lines(request, question), media_type=_LINES)


def _line(**values: object) -> bytes:
    return json.dumps(values).encode() + b"\n"


async def _lines(request: AnyRequest, question: Question) -> AsyncIterator[bytes]:
    say = language_of(request)
    async with aclosing(work(question.task)) as messages:
        async for message in messages:
            if table_of(request).closing:
                return
            if isinstance(message, Status):
                status = say("lab.run.compiling" if message.compiling else "lab.run.working")
                yield _line(status=status, done=message.done)
            elif isinstance(message, Refusal):
                yield _line(error=say.refusal(message))
            else:
                yield _line(html=await asyncio.to_thread(_shown, request, question, message))


def _shown(request: AnyRequest, question: Question, answer: Answer) -> str:
    say = language_of(request)
    return fragment(
        request,
        "lab-answer.html",
        report=question.report(answer),
        panels=panels(say, question.rules, answer),
        stakes=stakes(say, answer),
        csv=b64encode(answer_csv(Language(say.code), answer, as_text)).decode(),
    )


def _gaps(request: AnyRequest, state: State, refusal: Refusal) -> str:
    gaps = [cast(dict[str, Any], gap.values) for gap in cast(list[Refusal], refusal.values["gaps"])]
    lacking = [
        (key, character.name, fields)
        for key, character in state.cast.items()
        if (fields := [gap["what"] for gap in gaps if character.name in gap["names"]])
    ]
    return fragment(request, "lab-gaps.html", lacking=lacking)


ROUTES = [lab, groups, run]
