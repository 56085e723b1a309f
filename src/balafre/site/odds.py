"""The lab's exact odds, worked out by the table itself. The lab is imported only once it is asked for."""

import json
from importlib import invalidate_caches
from time import monotonic
from typing import Any, cast

from litestar import Response, get, post

from balafre.base.refusal import Refusal
from balafre.lab.progress import Progress
from balafre.lab.volley import Volley
from balafre.web.pages import language_of, query_of
from balafre.web.server.access import AnyRequest

# Every screen waits meanwhile, and a browser stops a worker that is deaf for 30 s.
_PATIENCE_SECONDS = 10


class _Hurried(Progress):
    def __init__(self) -> None:
        self._deadline = monotonic() + _PATIENCE_SECONDS

    def advance(self, done: float) -> None:
        if monotonic() > self._deadline:
            raise Refusal("site.odds.too-long")


@get("/lab")
async def lab(request: AnyRequest) -> Response[Any]:
    from balafre.web.lab import routes

    return cast(Response[Any], routes.lab.fn(request))


@post("/lab/run", status_code=200)
async def run(request: AnyRequest) -> Response[str]:
    # `python.js` has just unpacked NumPy, if this is the first question.
    invalidate_caches()
    from balafre.lab.odds import odds, rank_armours
    from balafre.web.lab import forms, routes

    question = forms.question_of(language_of(request), routes.state_of(request), query_of(request), b"")
    if not isinstance(volley := question.task.subject, Volley):
        raise Refusal("web.error.malformed")
    try:
        answer = (odds if question.task.ask == "odds" else rank_armours)(volley, None, _Hurried())
    except Refusal as refusal:
        # Past its exact budgets, the lab turns to the simulator.
        raise Refusal("site.odds.too-long") if refusal.code == "lab.error.no-numba" else refusal from None
    line = json.dumps({"html": routes.shown(request, question, answer)})
    return Response(f"{line}\n", media_type="application/x-ndjson")


ROUTES = [lab, run]
