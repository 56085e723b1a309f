"""The GM's dialogs. Each is fetched when it opens, and no refresh touches what is typed in it."""

from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.journal import Played
from balafre.text.narration import Narrator
from balafre.views.status import status_of, waiting
from balafre.web.dialogs import CONTENTS
from balafre.web.dialogs.context import DialogContext
from balafre.web.forms import Form, command_of
from balafre.web.pages import TEMPLATES, html, language_of, page, query_of
from balafre.web.playing import campaign_for
from balafre.web.server.access import AnyRequest, table_of

_NAMES = {path.stem for path in (TEMPLATES / "dialogs").glob("*.html")}


def whence(fields: Form) -> dict[str, str]:
    """The dialog to go `back` to afterwards, and the `encounter` that newcomers are for."""
    return {name: fields.text(name) or "" for name in ("back", "encounter")}


@get("/gm/dialog/{name:str}", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    name, query = request.path_params["name"], query_of(request)
    if name not in _NAMES:
        raise Refusal("web.error.not-found")
    with table_of(request).current.reading() as (store, views):
        state, cast = views.state, views.statuses
        values: dict[str, Any] = {
            "state": state,
            "rules": state.rules,
            "cast": cast,
            "key": query.whole("who"),
        }
        if name in CONTENTS:
            values |= CONTENTS[name](DialogContext(store, state, cast, query, language_of(request)))
    return page(
        request, f"dialogs/{name}.html", encounters=stage.encounters(state), **whence(query), **values
    )


def _previewed(request: AnyRequest, form: Form, *kinds: str) -> Played:
    if form.text("kind") not in kinds:
        raise Refusal("web.error.malformed")
    journal = campaign_for(request, form).reader
    return journal.preview(command_of(form, journal.state), form.whole("seed"))


@post("/gm/ask/preview", sync_to_thread=True, status_code=200)
def asked(request: AnyRequest, body: RawBody) -> Response[str]:
    """What each would have to roll."""
    entry, _, after = _previewed(request, Form(body), "ask")
    narrator, rows = Narrator(language_of(request), after.rules), []
    for key, name in entry.names.items():
        character = after.cast[key]
        check = character.checks[-1]
        notes = [
            narrator.step(step, name) for step in entry.steps if (step.who, step.form) == (key, "disabled")
        ]
        rows.append((name, waiting(after.rules, character, check), check.on_sheet, notes))
    return page(request, "dialog-parts/ask-preview.html", rows=rows)


@post("/gm/care/preview", sync_to_thread=True, status_code=200)
def cared_for(request: AnyRequest, body: RawBody) -> Response[str]:
    """How each would stand after a healing, some days or some turns."""
    form = Form(body)
    if form.text("kind") == "heal" and not (form.flag("points") or ":" in (form.text("what") or "")):
        return html("")
    entry, before, after = _previewed(request, form, "heal", "rest", "turn")
    everyone = form.text("kind") != "heal" and not form.flag("some")
    patients = (
        [key for key in stage.order(before) if not before.cast[key].dead] if everyone else form.ids("who")
    )
    outcomes = [
        (status_of(before.rules, before.cast[key]), status_of(after.rules, after.cast[key]))
        for key in patients
    ]
    template = f"dialog-parts/{entry.kind}-preview.html"
    return page(request, template, outcomes=outcomes, before=before.clock, after=after.clock)


ROUTES = [dialog, asked, cared_for]
