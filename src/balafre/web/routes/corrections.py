"""An entry of the log unfolded, and the dialogs that correct it."""

from functools import reduce
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base.numbers import parse_whole
from balafre.campaign import commands as c
from balafre.campaign.command_table import AMENDABLE, part_of, row_of
from balafre.campaign.history.amendments import amended
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.store import Store
from balafre.rules.blow import NOWHERE
from balafre.rules.terms import NONE
from balafre.text.changes import corrected_changes
from balafre.text.narration import Narrator
from balafre.views.log import Line, lines_of
from balafre.web import playing
from balafre.web.forms import Form
from balafre.web.forms.corrections import correction_of
from balafre.web.pages import language_of, page, query_of
from balafre.web.server.access import AnyRequest, table_of


@get("/gm/dialog/amend", sync_to_thread=True)
def amend(request: AnyRequest) -> Response[str]:
    query = query_of(request)
    with table_of(request).current.reading() as (store, views):
        (line,) = lines_of(store, [store.entry(query.whole("entry") or 0)])
        values = _amendable(_as_amended(store, line), views.state, query.whole("part"))
    narrator = Narrator(language_of(request), views.state.rules)
    return page(request, "dialogs/amend.html", line=line, narrator=narrator, **values)


def _as_amended(store: Store, line: Line) -> Entry:
    return reduce(amended, map(store.entry, line.marks.amended_by), line.entry)


def _amendable(entry: Entry, state: State, part: int | None) -> dict[str, Any]:
    """Any location can be chosen, since the blow may move to another body."""
    parts = entry.command.attacks if isinstance(entry.command, c.Assault) else ()
    part = (part or 1) if parts else None
    holder, keys = part_of(entry.command, part), {name: key for key, name in entry.names.items()}
    fields = {field: getattr(holder, own) for field, own in AMENDABLE.get(entry.kind, {}).items()}
    named = fields.get("targets") or getattr(holder, "names", ())
    targets = [keys[name] for name in (named if isinstance(named, tuple) else (named,)) if name in keys]
    attacker = state.cast.get(keys.get(holder.attacker, 0)) if isinstance(holder, c.Attack) else None
    bodies = (state.cast[key].sheet for key in (*targets, *state.cast) if key in state.cast)
    places = [state.rules.bodies[sheet.body].locations for sheet in bodies if not sheet.minor]
    everyone = {key: each.name for key, each in state.cast.items()}
    return {
        "fields": fields,
        "parts": parts,
        "part": part,
        "targets": targets,
        "several": AMENDABLE.get(entry.kind, {}).get("targets") in ("targets", "names"),
        "people": everyone | {key: entry.names[key] for key in targets if key not in everyone},
        "weapons": attacker.sheet.weapons if attacker else (),
        "locations": reduce(lambda known, more: known | more | known, places, dict[str, Any]())
        | {NOWHERE: NONE},
    }


@get("/gm/dialog/void", sync_to_thread=True)
def void(request: AnyRequest) -> Response[str]:
    line, narrator = _line(request, query_of(request).whole("entry") or 0)
    return page(request, "dialogs/void.html", line=line, narrator=narrator)


@get("/gm/entry/{number:str}", sync_to_thread=True)
def steps(request: AnyRequest) -> Response[str]:
    line, narrator = _line(request, parse_whole(request.path_params["number"]))
    corrections = ["amend", "void"] if line.entry.kind in AMENDABLE else ["void"]
    if line.struck or row_of(line.entry).reversal:
        corrections = []
    return page(request, "gm/entry.html", line=line, narrator=narrator.of(line), corrections=corrections)


def _line(request: AnyRequest, number: int) -> tuple[Line, Narrator]:
    with table_of(request).current.reading() as (store, views):
        (line,) = lines_of(store, [store.entry(number)])
    return line, Narrator(language_of(request), views.state.rules)


def _asked(request: AnyRequest, form: Form) -> c.Correction:
    journal = playing.campaign_for(request, form).writer
    with journal.reading() as store:
        entry = store.entry(form.whole("entry") or 0)
        (line,) = lines_of(store, [entry])
        return correction_of(form, journal.state, _as_amended(store, line))


@post("/gm/correction/preview", sync_to_thread=True, status_code=200)
def preview(request: AnyRequest, body: RawBody) -> Response[str]:
    form, say = Form(body), language_of(request)
    campaign = playing.campaign_for(request, form)
    played, _ = campaign.preview(_asked(request, form))
    entry, before, after = played
    with campaign.writer.reading() as store:
        differences = corrected_changes(say, store, played)
    return page(
        request,
        "dialog-parts/correction-preview.html",
        kind=entry.kind,
        differences=differences,
        consequences=Narrator(say, after.rules).consequences(entry),
        head=before.head,
    )


@post("/gm/correction", sync_to_thread=True, status_code=200)
def correct(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    return playing.correct(request, form, _asked(request, form))


ROUTES = [amend, void, steps, preview, correct]
