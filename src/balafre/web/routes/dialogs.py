"""The GM's dialogs. Each is fetched when it opens, and no refresh touches what is typed in it."""

from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.text.narration import Narrator
from balafre.views.status import waiting
from balafre.web.dialog_contents import CONTENTS, DialogContext
from balafre.web.forms import Form, command_of
from balafre.web.pages import TEMPLATES, language_of, page, query_of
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
            values |= CONTENTS[name](DialogContext(store, state, cast, query, language_of(request).code))
    return page(
        request, f"dialogs/{name}.html", encounters=stage.encounters(state), **whence(query), **values
    )


@post("/gm/ask/preview", sync_to_thread=True, status_code=200)
def asked(request: AnyRequest, body: RawBody) -> Response[str]:
    """What each would have to roll."""
    form = Form(body)
    journal = campaign_for(request, form).reader
    if form.text("kind") != "ask":
        raise Refusal("web.error.malformed")
    entry, _, after = journal.preview(command_of(form, journal.state))
    narrator, rows = Narrator(language_of(request), after.rules), []
    for key, name in entry.names.items():
        character = after.cast[key]
        check = character.checks[-1]
        notes = [
            narrator.step(step, name) for step in entry.steps if (step.who, step.form) == (key, "disabled")
        ]
        rows.append((name, waiting(after.rules, character, check), check.on_sheet, notes))
    return page(request, "dialog-parts/ask-preview.html", rows=rows)


ROUTES = [dialog, asked]
