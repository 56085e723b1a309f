"""The first visit: creating a campaign, trying the demonstration, and switching between them."""

import re
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base import limits
from balafre.base.files import os_refusal
from balafre.base.names import fold, pick, tidy
from balafre.base.refusal import Refusal
from balafre.campaign import backups, folder
from balafre.campaign.demo import demo_commands
from balafre.campaign.journal import Journal
from balafre.campaign.state import State
from balafre.exchange import archive
from balafre.rules.loading import load_rules
from balafre.rules.model import Rules
from balafre.rules.terms import EDITIONS, FIELDS
from balafre.web.access import AnyRequest, table_of
from balafre.web.forms import Form
from balafre.web.gm import query_of
from balafre.web.pages import language_of, page
from balafre.web.table import Table, digest

_LONGEST_NAME = 60


class Shelved(NamedTuple):
    """`state` is why the campaign cannot be opened, if it cannot."""

    key: str
    name: str
    modified: datetime | None
    state: State | Refusal


def _paths(table: Table) -> dict[str, Path]:
    """Forms name a campaign by a key from this list, never by a path."""
    named = [table.named] if table.named and table.named.exists() else []
    return {digest(str(path.resolve())): path for path in (*named, *folder.campaigns())}


def _shelved(key: str, path: Path) -> Shelved:
    try:
        with closing(Journal.open(path)) as journal:
            return Shelved(key, path.stem, datetime.fromtimestamp(path.stat().st_mtime), journal.state)
    except Refusal as refusal:
        return Shelved(key, path.stem, None, refusal)


def _awaited(table: Table) -> Path | None:
    """The file named on the command line, while it is still to be created."""
    return table.named if table.named and not table.named.exists() else None


@get("/campaigns", sync_to_thread=True)
def shelf(request: AnyRequest) -> Response[str]:
    table = table_of(request)
    shelved = [_shelved(key, path) for key, path in _paths(table).items()]
    return page(
        request, "campaigns.html", shelved=shelved, awaited=_awaited(table), folder=folder.data_folder()
    )


def _new_path(table: Table, typed: str | None) -> Path:
    if awaited := _awaited(table):
        return awaited
    if typed is None and not folder.default_campaign().exists():
        return folder.default_campaign()
    name = re.sub(r'[<>:"/\\|?*]', "-", tidy(typed or "", FIELDS["name"], _LONGEST_NAME)).strip(". ")
    if not fold(name):
        raise Refusal("name-empty")
    if any(fold(path.stem) == fold(name) for path in folder.campaigns()):
        raise Refusal("web.error.campaign-exists", name=name)
    return folder.made_data_folder() / f"{name}{folder.SUFFIX}"


def _put_on_table(request: AnyRequest, path: Path) -> dict[str, Any]:
    """The command line follows the table, unless the table was started on a file of its own."""
    table = table_of(request)
    warnings = table.open(path)
    if table.named is None and path.parent == folder.data_folder():
        folder.make_default(path)
    return {"go": "/", "sentences": [language_of(request).refusal(warning) for warning in warnings]}


def _edition(form: Form) -> Rules:
    return load_rules(pick(form.text("edition") or "pools", EDITIONS, FIELDS["rules"]))


@post("/campaigns/new", sync_to_thread=True, status_code=200)
def create(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    path = _new_path(table_of(request), form.text("name"))
    Journal.create(path, _edition(form)).close()
    return _put_on_table(request, path)


@post("/campaigns/open", sync_to_thread=True, status_code=200)
def switch(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    if (path := _paths(table_of(request)).get(Form(body).text("key") or "")) is None:
        raise Refusal("web.error.not-found")
    return _put_on_table(request, path)


@post("/campaigns/demo", sync_to_thread=True, status_code=200)
def demonstrate(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """Always from the start. Whatever was played in the last one goes to its backups."""
    rules, say, table = _edition(Form(body)), language_of(request), table_of(request)
    path = folder.made_data_folder() / "demo" / f"{say('web.campaigns.demo-name')}{folder.SUFFIX}"
    if table.campaign and table.campaign.path == path:
        leaving, table.campaign = table.campaign, None
        leaving.close()
    if path.exists():
        try:
            backups.folder_of(path).mkdir(exist_ok=True)
            path.replace(backups.folder_of(path) / f"previous{folder.SUFFIX}")
        except OSError as error:
            raise os_refusal(error, path) from None
    with closing(Journal.create(path, rules)) as journal, journal.writing():
        for command in demo_commands(rules.edition, say("cli.demo-title")):
            journal.play(command)
    return _put_on_table(request, path)


@post("/campaigns/import", sync_to_thread=True, status_code=200, request_max_body_size=archive.ARCHIVE_BYTES)
def bring_back(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    query = query_of(request)
    name = query.text("name") or Path(query.text("filename") or "").stem[: limits.NAME_LENGTH // 2]
    path = _new_path(table_of(request), name or None)
    archive.import_campaign(body, path)
    return _put_on_table(request, path)


ROUTES = [shelf, create, switch, demonstrate, bring_back]
