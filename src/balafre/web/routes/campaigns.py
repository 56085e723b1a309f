"""The Campaigns page: creating one, trying the demonstration, switching, renaming, putting away."""

from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base.files import write_bytes
from balafre.base.names import pick
from balafre.base.refusal import Refusal
from balafre.campaign.demo import demo_commands
from balafre.campaign.journal import Journal
from balafre.campaign.storage import database, folder, moving
from balafre.exchange.archive import campaign_json
from balafre.render.hosting import HOSTING
from balafre.rules.ruleset.loading import load_rules, with_settings
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import EDITIONS, FIELDS
from balafre.table.digests import key_of
from balafre.web.campaigns import listing, naming
from balafre.web.forms import Form
from balafre.web.pages import language_of, page, query_of
from balafre.web.routes import recovery
from balafre.web.server.access import AnyRequest, table_of

_SQLITE = b"SQLite format 3"
_HEROIC_CLOTTING = 3


@get("/campaigns", sync_to_thread=True)
def campaigns(request: AnyRequest) -> Response[str]:
    table = table_of(request)
    return page(
        request,
        "campaigns/page.html",
        listed=listing.listed(language_of(request), table),
        put_away={key: folder.shown(path.stem) for key, path in listing.put_away_paths().items()},
        awaited=naming.awaited(table),
        backup_faults=[each for each in table.backup_faults if each.root.code not in database.DAMAGE],
        folder=folder.data_folder(),
        heroic_clotting=_HEROIC_CLOTTING,
    )


def _put_on_table(request: AnyRequest, path: Path, *sentences: str) -> dict[str, Any]:
    warnings = table_of(request).choose(path)
    return {"go": "/", "sentences": [*sentences, *map(language_of(request).refusal, warnings)]}


def _edition(form: Form, default: str | None = None) -> Rules:
    return load_rules(pick(form.text("edition") or default or "pools", EDITIONS, FIELDS["rules"]))


@post("/campaigns/new", sync_to_thread=True, status_code=200)
def create(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    heroic = {"clotting": _HEROIC_CLOTTING} if form.text("style") == "heroic" else {}
    rules = with_settings(_edition(form), {"rounding": form.text("rounding") or "exact", **heroic})
    path = naming.new_path(table_of(request), form.text("name"))
    Journal.create(path, rules).close()
    return _put_on_table(request, path)


@post("/campaigns/open", sync_to_thread=True, status_code=200)
def switch(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    return _put_on_table(request, listing.chosen(listing.paths(table_of(request)), Form(body).text("key")))


@post("/campaigns/demo", sync_to_thread=True, status_code=200)
def demonstrate(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """One that is under way resumes. With its `key`, it starts again, in its own edition or another."""
    form, say, table = Form(body), language_of(request), table_of(request)
    demos = {key_of(path): path for path in folder.campaigns(folder.DEMO)}
    first = folder.data_folder() / folder.DEMO / f"{say('web.campaigns.demo-name')}{folder.SUFFIX}"
    path = listing.chosen(demos, form.text("key")) if form.flag("key") else next(iter(demos.values()), first)
    with table.switching:
        played = _edition_of(path)
        rules = _edition(form, played)
        if form.flag("key") or not played:
            with closing(Journal.in_memory(rules)) as demo:
                for command in demo_commands(rules.edition, say("cli.demo-title"), say.code):
                    demo.play(command)
                with table.releasing(path, back_up=False):
                    moving.replace(path, demo.copy_to)
            return _put_on_table(request, path)
        resumed = [say("web.campaigns.demo-resumed")] if played != rules.edition else []
        return _put_on_table(request, path, *resumed)


def _edition_of(path: Path) -> str | None:
    with suppress(Refusal), closing(Journal.open(path)) as journal:
        return journal.state.rules.edition
    return None


@post(
    "/campaigns/import",
    sync_to_thread=True,
    status_code=200,
    request_max_body_size=campaign_json.ARCHIVE_BYTES,
)
def import_(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    query = query_of(request)
    sent = query.text("filename") or ""
    name = query.text("name") or Path(sent).stem[: naming.LONGEST_NAME]
    path = naming.new_path(table_of(request), name or None)
    with closing(_uploaded(body, sent or path.name)) as journal:
        journal.copy_to(path)
    return _put_on_table(request, path)


def _uploaded(data: bytes, filename: str) -> Journal:
    """In memory. A refusal names the file as the GM knows it."""
    if not data.startswith(_SQLITE):
        return campaign_json.read_campaign(data)
    with TemporaryDirectory() as scratch:
        write_bytes(received := Path(scratch) / "received", data)
        try:
            with closing(Journal.open(received, upgrade=False)) as journal:
                return journal.in_memory_copy()
        except Refusal as refusal:
            damaged = f"web.campaigns.upload-{'damaged' if HOSTING.installed else 'unreadable'}"
            code = damaged if refusal.code == "campaign-damaged" else refusal.code
            raise Refusal(code, **refusal.values | {"path": filename}) from None


def _movable(request: AnyRequest, form: Form) -> Path:
    table = table_of(request)
    movable = {key: path for key, path in listing.paths(table).items() if listing.can_move(table, path)}
    return listing.chosen(movable, form.text("key"))


def _moved(request: AnyRequest, key: str, path: Path) -> dict[str, Any]:
    return {"go": "/campaigns", "sentences": [language_of(request)(key, name=folder.shown(path.stem))]}


@post("/campaigns/rename", sync_to_thread=True, status_code=200)
def rename(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form, table = Form(body), table_of(request)
    with table.switching:
        path = _movable(request, form)
        if (renamed := naming.path_for(form.text("name"), path)).name != path.name:
            with table.releasing(path) as was_on_table:
                folder.move(path, renamed)
                if was_on_table:
                    table.open(renamed)
    return _moved(request, "web.campaigns.renamed", renamed)


@post("/campaigns/put-away", sync_to_thread=True, status_code=200)
def put_away(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    with table_of(request).switching:
        path = _movable(request, Form(body))
        with table_of(request).releasing(path):
            folder.move(path, naming.free_path(path, folder.PUT_AWAY))
    return _moved(request, "web.campaigns.was-put-away", path)


@post("/campaigns/bring-back", sync_to_thread=True, status_code=200)
def bring_back(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    with table_of(request).switching:
        path = listing.chosen(listing.put_away_paths(), Form(body).text("key"))
        folder.move(path, back := naming.free_path(path, ""))
    return _moved(request, "web.campaigns.is-back", back)


ROUTES = [campaigns, create, switch, demonstrate, import_, rename, put_away, bring_back, *recovery.ROUTES]
