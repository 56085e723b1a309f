"""What comes to the table and what leaves it: rosters, exports, paper."""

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
from balafre.exchange.markdown import fight_markdown
from balafre.exchange.rosters.cast_csv import cast_csv
from balafre.exchange.rosters.reader import read_roster
from balafre.render import paper
from balafre.rules.character import Character
from balafre.rules.sheets import recruit
from balafre.text.language import Language
from balafre.views.status import status_of
from balafre.web import playing
from balafre.web.pages import download, html, language_of, page
from balafre.web.routes.gm import query_of
from balafre.web.server.access import AnyRequest, table_of


@post("/gm/roster/preview", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def roster_preview(request: AnyRequest, body: RawBody) -> Response[str]:
    query = query_of(request)
    state = playing.campaign_for(request, query).reader.state
    roster = read_roster(body, query.text("filename") or "", state)
    sheets = [sheet for row in roster.characters for sheet in recruit(state.rules, row)]
    cast = [status_of(state.rules, Character(sheet)) for sheet in sheets]
    return page(request, "roster.html", roster=roster, cast=cast, rules=state.rules)


@post("/gm/roster", sync_to_thread=True, status_code=200, request_max_body_size=limits.FILE_BYTES)
def roster_import(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    query = query_of(request)

    def read(state: State) -> Import:
        roster = read_roster(body, query.text("filename") or "", state)
        if roster.problems:
            raise roster.problems[0]
        return Import(roster.characters)

    return playing.play(request, query, read)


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
            return download(fight_markdown(journal, say).encode(), f"{name}.md", "text/markdown")
        case "backup":
            with TemporaryDirectory() as folder:
                journal.copy_to(copy := Path(folder) / "copy")
                return download(copy.read_bytes(), name + SUFFIX, "application/vnd.sqlite3")
    raise Refusal("web.error.not-found")


@get("/print", sync_to_thread=True)
def printable(request: AnyRequest) -> Response[str]:
    state, query = table_of(request).current.reader.state, query_of(request)
    keys = [key for key in query.ids("who") if key in state.cast]
    if not keys and not query.flag("reference"):
        raise Refusal("nobody")
    pages = paper.Pages([state.cast[key] for key in keys], query.flag("blank"), query.flag("reference"))
    return html(paper.printable(language_of(request), state.rules, pages, served=True))


ROUTES = [roster_preview, roster_import, export, printable]
