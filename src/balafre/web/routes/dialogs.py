"""The GM's dialogs. Each is fetched when it opens, and no refresh touches what is typed in it."""

from functools import reduce
from typing import Any

import segno
from litestar import Response, get, post
from litestar.params import RawBody
from markupsafe import Markup

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.history.replay import AMENDABLE, amended
from balafre.campaign.storage.store import Store
from balafre.exchange.bestiary import creatures
from balafre.rules.blow import NOWHERE
from balafre.rules.character import Character
from balafre.rules.sheets import recruit
from balafre.rules.terms import NONE
from balafre.text.narration import Narrator
from balafre.views.log import lines_of
from balafre.views.status import Status, status_of
from balafre.web.forms import Form
from balafre.web.pages import TEMPLATES, language_of, page
from balafre.web.playing import campaign_for
from balafre.web.routes.gm import locations_of, query_of
from balafre.web.server.access import AnyRequest, table_of
from balafre.web.server.addresses import lan_addresses
from balafre.web.server.table import Table

_NAMES = {path.stem for path in (TEMPLATES / "dialogs").glob("*.html")}
_ABOUT_SOMEONE = ("edit", "overrule", "heal", "finish", "repair")


@get("/gm/dialog/{name:str}", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    name, query, table = request.path_params["name"], query_of(request), table_of(request)
    if name not in _NAMES:
        raise Refusal("web.error.not-found")
    key, say = query.whole("who"), language_of(request)
    with table.current.reading() as (store, views):
        state, cast = views.state, views.statuses
        values: dict[str, Any] = {"state": state, "rules": state.rules, "cast": cast, "key": key}
        if name in _ABOUT_SOMEONE:
            if key not in cast:
                raise Refusal("web.error.gone")
            values["status"] = cast[key]
        elif name in ("amend", "void"):
            values |= _correction(store, query.whole("entry") or 0, cast)
            values["narrator"] = Narrator(say, state.rules)
        elif name == "players":
            values |= _links(table, key)
        elif name == "bestiary":
            values["creatures"] = [
                (creature, status_of(state.rules, Character(recruit(state.rules, creature.fields)[0])))
                for creature in creatures.entries(state.rules, say.code)
            ]
    return page(request, f"dialogs/{name}.html", **values)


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


def _links(table: Table, key: int | None) -> dict[str, Any]:
    tokens = invites.tokens(table.current.reader)
    link = table.origin + invites.join_path(tokens[key]) if key in tokens else None
    code = segno.make(link, micro=False).svg_inline(border=3, omitsize=True, light="#fff") if link else ""
    return {
        "invited": tokens.keys(),
        "link": link,
        "code": Markup(code),
        "lan": table.lan,
        "reachable": bool(lan_addresses()),
    }


@post("/gm/invite", sync_to_thread=True, status_code=200)
def invite(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form = Form(body)
    journal, key = campaign_for(request, form).writer, form.whole("who")
    if key is None or (key != invites.SHARED_SCREEN and key not in journal.state.cast):
        raise Refusal("web.error.gone")
    if form.flag("revoke"):
        invites.revoke(journal, key)
        table_of(request).ring()
        return {"dialog": "players", "sentences": [language_of(request)("web.players.revoked")]}
    invites.invite(journal, key)
    return {"dialog": f"players?who={key}"}


@post("/gm/network", status_code=200)
async def network(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    """What `--lan` does, for a GM who has no terminal."""
    table, form = table_of(request), Form(body)
    key = form.whole("who")
    if table.rebind:
        await table.rebind(form.flag("lan"))
    return {"dialog": "players" if key is None else f"players?who={key}"}


@post("/gm/bestiary", sync_to_thread=True, status_code=200)
def keep_creature(request: AnyRequest, body: RawBody) -> dict[str, Any]:
    form, say = Form(body), language_of(request)
    if name := form.text("forget"):
        creatures.forget(name)
        return {"dialog": "bestiary"}
    state = campaign_for(request, form).reader.state
    if (character := state.cast.get(form.whole("who") or 0)) is None:
        raise Refusal("web.error.gone")
    return {"sentences": [say("web.bestiary.saved", name=creatures.save(state.rules, character.sheet))]}


ROUTES = [dialog, invite, network, keep_creature]
