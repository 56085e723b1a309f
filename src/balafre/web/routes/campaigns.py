"""The first visit: creating a campaign, trying the demonstration, and switching between them."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base.files import os_refusal, write_bytes
from balafre.base.names import pick
from balafre.base.refusal import Refusal
from balafre.campaign.demo import demo_commands
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups, folder
from balafre.exchange.archive import campaign_json
from balafre.rules.ruleset.loading import load_rules
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import EDITIONS, FIELDS
from balafre.web import campaign_list
from balafre.web.forms import Form
from balafre.web.pages import language_of, page
from balafre.web.routes.gm import query_of
from balafre.web.server.access import AnyRequest, table_of
from balafre.web.server.open_campaign import key_of

_SQLITE = b"SQLite format 3"
_ROOM_FOR_A_DATE = 20


@get("/campaigns", sync_to_thread=True)
def campaigns(request: AnyRequest) -> Response[str]:
    table = table_of(request)
    listed = [campaign_list.listed(key, path) for key, path in campaign_list.paths(table).items()]
    awaited = campaign_list.awaited(table)
    return page(request, "campaigns.html", listed=listed, awaited=awaited, folder=folder.data_folder())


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
    path = campaign_list.new_path(table_of(request), form.text("name"))
    Journal.create(path, _edition(form)).close()
    return _put_on_table(request, path)


@post("/campaigns/open", sync_to_thread=True, status_code=200)
def switch(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    if (path := campaign_list.paths(table_of(request)).get(Form(body).text("key") or "")) is None:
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
        for command in demo_commands(rules.edition, say("cli.demo-title"), say.code):
            journal.play(command)
    return _put_on_table(request, path)


@post(
    "/campaigns/import",
    sync_to_thread=True,
    status_code=200,
    request_max_body_size=campaign_json.ARCHIVE_BYTES,
)
def bring_back(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    query = query_of(request)
    name = query.text("name") or Path(query.text("filename") or "").stem[: campaign_list.LONGEST_NAME]
    path = campaign_list.new_path(table_of(request), name or None)
    if body.startswith(_SQLITE):
        with TemporaryDirectory() as scratch:
            write_bytes(sent := Path(scratch) / path.name, body)
            _copy(sent, path)
    else:
        campaign_json.import_campaign(body, path)
    return _put_on_table(request, path)


@post("/campaigns/restore", sync_to_thread=True, status_code=200)
def restore(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """As a new campaign, so that nothing is overwritten."""
    table, key = table_of(request), Form(body).text("key")
    for campaign in campaign_list.paths(table).values():
        for backup, made in backups.of(campaign).items():
            if key_of(backup) == key:
                stem = campaign.stem[: campaign_list.LONGEST_NAME - _ROOM_FOR_A_DATE]
                _copy(backup, path := campaign_list.new_path(table, f"{stem} {made:%Y-%m-%d %H.%M.%S}"))
                return _put_on_table(request, path)
    raise Refusal("web.error.not-found")


def _copy(source: Path, path: Path) -> None:
    with closing(Journal.open(source)) as journal:
        journal.copy_to(path)


ROUTES = [campaigns, create, switch, demonstrate, bring_back, restore]
