"""The bestiary at the table. A sheet is replaced or forgotten only after a word, and can be restored."""

from typing import Any
from urllib.parse import urlencode

from litestar import Response, get, post
from litestar.params import RawBody
from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold
from balafre.campaign.state import State
from balafre.exchange.bestiary import creatures
from balafre.rules import sheets
from balafre.rules.character import Sheet
from balafre.text.sheet_rows import outline
from balafre.web.forms import Form
from balafre.web.pages import download, language_of, page, query_of
from balafre.web.playing import campaign_for
from balafre.web.routes.dialogs import whence
from balafre.web.server.access import AnyRequest, table_of


def _sheet(form: Form, state: State) -> Sheet:
    form.name(state)
    sheet = state.cast[form.ids("who")[0]].sheet
    return replace(sheet, name=sheets.check_field(state.rules, "name", form.text("name") or sheet.name))


@get("/gm/dialog/bestiary", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    rules, query, say = table_of(request).current.reader.state.rules, query_of(request), language_of(request)
    listed = [(each, outline(say, rules, each.sheet)) for each in creatures.entries(rules, say.code)]
    values = {"creatures": listed, "restorable": creatures.restorable(), "dropped": query.flag("dropped")}
    return page(request, "dialogs/bestiary.html", **values, **whence(query))


@get("/gm/dialog/keep", sync_to_thread=True)
def replacing(request: AnyRequest) -> Response[str]:
    state, query, say = table_of(request).current.reader.state, query_of(request), language_of(request)
    rules, kept = state.rules, creatures.as_kept(state.rules, sheet := _sheet(query, state))
    old = [
        each.sheet for each in creatures.entries(rules, say.code) if fold(each.sheet.name) == fold(kept.name)
    ]
    lines = {"old": [outline(say, rules, each) for each in old], "new": outline(say, rules, sheet)}
    return page(request, "dialogs/keep.html", key=query.whole("who"), name=kept.name, **lines)


@post("/gm/bestiary", sync_to_thread=True, status_code=200)
def keep_creature(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """`forget` and `restore` name a saved sheet. `who` is saved, as `name`, over a namesake if `replace`."""
    form, say = Form(body), language_of(request)
    if name := form.text("forget"):
        return _listing(form, say("web.keep.forgotten", name=creatures.forget(name)), dropped="on")
    if name := form.text("restore"):
        return _listing(form, say("web.keep.restored", name=creatures.restore(name)))
    state = campaign_for(request, form).reader.state
    sheet = _sheet(form, state)
    if creatures.replaced_by(state.rules, sheet) is None:
        return {"sentences": [say("web.bestiary.saved", name=creatures.save(state.rules, sheet))]}
    if not form.flag("replace"):
        return {"dialog": f"keep?{urlencode({'who': form.text('who'), 'name': sheet.name})}"}
    return _listing(form, say("web.keep.replaced", name=creatures.save(state.rules, sheet)), dropped="on")


@get("/gm/bestiary/export", sync_to_thread=True)
def export(request: AnyRequest) -> Response[bytes]:
    return download(creatures.exported(), language_of(request)("exchange.bestiary.file"), "application/json")


@post("/gm/bestiary/import", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def take_in(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    return _listing(query_of(request), " ".join(creatures.take_in(body).sentences(language_of(request))))


def _listing(form: Form, sentence: str, **fields: str) -> dict[str, Any]:
    return {"sentences": [sentence], "dialog": f"bestiary?{urlencode(whence(form) | fields)}"}


ROUTES = [dialog, replacing, keep_creature, export, take_in]
