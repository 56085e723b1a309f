"""What comes to the table and what leaves it: rosters, exports, paper."""

from codecs import BOM_UTF8
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base import limits
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Import
from balafre.campaign.state import State
from balafre.campaign.storage.folder import SUFFIX
from balafre.exchange.archive.campaign_json import export_campaign
from balafre.exchange.bestiary import saved_file
from balafre.exchange.markdown import fight_markdown
from balafre.exchange.rosters.cast_csv import cast_csv, model_csv
from balafre.exchange.rosters.formats import is_text
from balafre.exchange.rosters.reader import Roster, read_roster
from balafre.render import paper
from balafre.rules.character import Sheet
from balafre.text.language import Language
from balafre.text.sheet_rows import sheets_grid
from balafre.views.fights import fights
from balafre.web import playing
from balafre.web.forms import Form
from balafre.web.pages import download, html, language_of, page, query_of
from balafre.web.server.access import AnyRequest, table_of

_ENCODINGS = ("ms-dos", "macintosh", "cp1250")


@post("/gm/roster/preview", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def roster_preview(request: AnyRequest, body: RawBody) -> Response[str]:
    """The choice of encoding stays beside a text that cannot be read, since it may be the remedy."""
    query, say = query_of(request), language_of(request)
    state, filename = playing.campaign_for(request, query).reader.state, query.text("filename")
    encoded = filename and is_text(body) and not body.isascii() and not body.startswith(BOM_UTF8)
    try:
        roster = _roster(query, body, state)
    except Refusal as refusal:
        if not encoded:
            raise
        roster = Roster((), [refusal], [])
    return page(
        request,
        "campaigns/roster.html",
        roster=roster,
        cast=sheets_grid(say, state.rules, roster.characters),
        filename=filename,
        encoding=_encoding(query),
        encodings={key: say(f"web.import.encoding.{key}") for key in _ENCODINGS} if encoded else {},
    )


def _choices(query: Form, name: str) -> list[str]:
    """What was chosen beside one file's preview does not hold for the next."""
    return query.all(name) if query.text("chosen_for") in (None, query.text("filename")) else []


def _encoding(query: Form) -> str | None:
    return next(iter(_choices(query, "encoding")), None)


def _roster(query: Form, body: bytes, state: State) -> Roster:
    return read_roster(
        body,
        query.text("filename") or "",
        state,
        encoding=_encoding(query),
        sheets=_choices(query, "sheet"),
        encounter=query.text("encounter"),
    )


@post("/gm/roster", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def roster_import(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    query = query_of(request)

    def read(state: State) -> Import:
        roster = _roster(query, body, state)
        if roster.problems:
            raise roster.problems[0]
        return Import(roster.characters)

    return playing.play(request, query, read)


@get("/gm/dialog/export", sync_to_thread=True)
def export_dialog(request: AnyRequest) -> Response[str]:
    told = fights(table_of(request).current.reader)
    return page(request, "dialogs/export.html", fights=told, bestiary=saved_file.path().exists())


@get("/gm/export/{kind:str}", sync_to_thread=True)
def export(request: AnyRequest) -> Response[bytes]:
    campaign, say = table_of(request).current, Language(language_of(request).code)
    journal, name = campaign.writer, campaign.path.stem
    match request.path_params["kind"]:
        case "json":
            return download(export_campaign(journal), f"{name}.json", "application/json")
        case "csv":
            return download(cast_csv(journal.state, say), f"{name}.csv", "text/csv")
        case "md":
            whole = query_of(request).text("fight") == "all"
            fight = None if whole else query_of(request).whole("fight")
            log = fight_markdown(journal, say, whole, fight).encode()
            return download(log, f"{name}-{fight}.md" if fight else f"{name}.md", "text/markdown")
        case "model":
            return download(model_csv(journal.state.rules, say), say("exchange.model.file"), "text/csv")
        case "backup":
            with TemporaryDirectory() as folder:
                journal.copy_to(copy := Path(folder) / "copy")
                return download(copy.read_bytes(), name + SUFFIX, "application/vnd.sqlite3")
    raise Refusal("web.error.not-found")


@get("/gm/dialog/print", sync_to_thread=True)
def print_dialog(request: AnyRequest) -> Response[str]:
    cast, groups = table_of(request).current.reader.state.cast, dict[str, dict[int, Sheet]]()
    for key, each in sorted(cast.items(), key=lambda item: bool(item[1].sheet.encounter)):
        groups.setdefault(each.sheet.encounter or "", {})[key] = each.sheet
    return page(request, "dialogs/print.html", groups=groups, memos=paper.kept_apart(cast.values()))


@get("/print", sync_to_thread=True)
def printable(request: AnyRequest) -> Response[str]:
    with table_of(request).current.reading() as (store, views):
        state, scars, query = views.state, views.scars(store), query_of(request)
    keys = [key for key in query.ids("who") if key in state.cast]
    pages = paper.Pages(keys, *map(query.flag, ("blank", "reference", "memos")))
    return html(paper.printable(language_of(request), state, pages, scars, served=True))


ROUTES = [roster_preview, roster_import, export_dialog, export, print_dialog, printable]
