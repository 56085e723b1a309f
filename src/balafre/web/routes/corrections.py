"""An entry of the log unfolded, and the dialogs that correct it."""

from functools import reduce
from typing import Any

from litestar import Response, get

from balafre.base.numbers import parse_whole
from balafre.campaign.history.replay import AMENDABLE, amended
from balafre.campaign.storage.store import Store
from balafre.rules.blow import NOWHERE
from balafre.rules.terms import NONE
from balafre.text.narration import Narrator
from balafre.views.log import Line, lines_of
from balafre.views.status import Status
from balafre.web.pages import language_of, page
from balafre.web.routes.gm import locations_of, query_of
from balafre.web.server.access import AnyRequest, table_of


@get("/gm/dialog/amend", sync_to_thread=True)
def amend(request: AnyRequest) -> Response[str]:
    return _dialog(request, "amend")


@get("/gm/dialog/void", sync_to_thread=True)
def void(request: AnyRequest) -> Response[str]:
    return _dialog(request, "void")


def _dialog(request: AnyRequest, name: str) -> Response[str]:
    with table_of(request).current.reading() as (store, views):
        rules, cast = views.state.rules, views.statuses
        values = _correction(store, query_of(request).whole("entry") or 0, cast)
    narrator = Narrator(language_of(request), rules)
    return page(request, f"dialogs/{name}.html", rules=rules, cast=cast, narrator=narrator, **values)


def _correction(store: Store, number: int, cast: dict[int, Status]) -> dict[str, Any]:
    """The form starts from the entry as earlier corrections left it."""
    (line,) = lines_of(store, [store.entry(number)])
    current = reduce(amended, map(store.entry, line.marks.amended_by), line.entry)
    fields = {field: getattr(current.command, own) for field, own in AMENDABLE.get(current.kind, {}).items()}
    named = fields.get("targets", ())
    names = named if isinstance(named, tuple) else (named,)
    targets = [key for key, name in current.names.items() if name in names]
    return {
        "line": line,
        "fields": fields,
        "targets": targets,
        "locations": locations_of(cast[key] for key in targets if key in cast) | {NOWHERE: NONE},
    }


@get("/gm/entry/{number:str}", sync_to_thread=True)
def steps(request: AnyRequest) -> Response[str]:
    with table_of(request).current.reading() as (store, views):
        (line,) = lines_of(store, [store.entry(parse_whole(request.path_params["number"]))])
    narrator = Narrator(language_of(request), views.state.rules)
    return page(request, "entry.html", line=line, narrator=narrator, corrections=_corrections(line))


def _corrections(line: Line) -> list[str]:
    if line.marks.undone or line.marks.voided_by or line.entry.kind in ("undo", "redo"):
        return []
    return ["amend", "void"] if line.entry.kind in AMENDABLE else ["void"]


ROUTES = [amend, void, steps]
