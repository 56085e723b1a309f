"""The bestiary at the table."""

from typing import Any

from litestar import Response, get, post
from litestar.params import RawBody

from balafre.base.refusal import Refusal
from balafre.exchange.bestiary import creatures
from balafre.rules.character import Character
from balafre.rules.sheets import recruit
from balafre.views.status import status_of
from balafre.web.forms import Form
from balafre.web.pages import language_of, page
from balafre.web.playing import campaign_for
from balafre.web.server.access import AnyRequest, table_of


@get("/gm/dialog/bestiary", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    rules = table_of(request).current.reader.state.rules
    listed = [
        (creature, status_of(rules, Character(recruit(rules, creature.fields)[0])))
        for creature in creatures.entries(rules, language_of(request).code)
    ]
    return page(request, "dialogs/bestiary.html", rules=rules, creatures=listed)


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


ROUTES = [dialog, keep_creature]
