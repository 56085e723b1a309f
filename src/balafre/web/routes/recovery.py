"""Getting an evening back from the table: a backup, or the sound part of a damaged campaign."""

from contextlib import closing
from pathlib import Path
from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.campaign import recovery
from balafre.campaign.storage import backups, folder
from balafre.table.digests import key_of
from balafre.text.salvage import lost_entries, verdict
from balafre.web.campaigns import listing
from balafre.web.forms import Form
from balafre.web.pages import language_of, page, query_of
from balafre.web.server.access import AnyRequest, table_of


@post("/campaigns/restore", sync_to_thread=True, status_code=200)
def restore(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """The file that it replaces joins the backups, so this too can be taken back."""
    with table_of(request).switching:
        return _restore(request, *listing.chosen_backup(table_of(request), Form(body).text("key")))


def _restore(request: AnyRequest, path: Path, backup: backups.Backup) -> dict[str, Any]:
    table, say = table_of(request), language_of(request)
    done = "web.campaigns.restored-over" if path.exists() else "web.campaigns.restored"
    with table.releasing(path, back_up=False):
        recovery.restore(path, backup)
    made = backup.made.strftime(say("web.campaigns.date-time"))
    return {"go": "/", "sentences": [say(done, made=made), *map(say.refusal, table.choose(path))]}


@post("/campaigns/set-aside", sync_to_thread=True, status_code=200)
def answer_set_aside(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """The GM goes `back` to what was set aside, or plays on without it. Either way, nothing is erased."""
    form, table = Form(body), table_of(request)
    with table.switching:
        path = table.current.path
        waiting = {each.path.name: each for each in backups.of(path) if each.reason in backups.SET_ASIDE}
        backup = listing.chosen(waiting, form.text("backup"))
        if form.flag("back"):
            return _restore(request, path, backup)
        backups.file_away(backup)
        table.back_up_if_due()
    return {"go": "/", "sentences": [language_of(request)("recovery.set-aside.filed")]}


@post("/campaigns/salvage", sync_to_thread=True, status_code=200)
def salvage(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """Without a `key`, the campaign that is on the table."""
    table = table_of(request)
    with table.switching:
        path = listing.chosen(listing.paths(table), Form(body).text("key") or table.current.key)
        with table.releasing(path, back_up=False):
            damaged = recovery.salvage_in_place(path)
        warnings = table.choose(path)
    sentences = [*map(language_of(request).refusal, warnings)]
    return {"go": f"/campaigns/salvaged?key={key_of(damaged)}", "sentences": sentences}


@get("/campaigns/salvaged", sync_to_thread=True)
def salvaged(request: AnyRequest) -> Response[str]:
    """Worked out again from the damaged file, so that the GM can come back to what is lost."""
    say = language_of(request)
    path, damaged = listing.chosen_backup(table_of(request), query_of(request).text("key"))
    with closing(recovery.salvage(damaged.path)) as found:
        further = recovery.furthest_backup(path, found)
        return page(
            request,
            "campaigns/salvaged.html",
            name=folder.shown(path.stem),
            key=key_of(path),
            verdict=verdict(say, found),
            lost=lost_entries(say, found),
            further=further and {"key": key_of(further.path), "entry": further.head},
        )


ROUTES = [restore, answer_set_aside, salvage, salvaged]
