"""The GM's dialogs. Each is fetched when it opens, and no refresh touches what is typed in it."""

from typing import Any

from litestar import Response, get

from balafre.base.refusal import Refusal
from balafre.web.pages import TEMPLATES, page
from balafre.web.routes.gm import query_of
from balafre.web.server.access import AnyRequest, table_of

_NAMES = {path.stem for path in (TEMPLATES / "dialogs").glob("*.html")}
_ABOUT_SOMEONE = ("edit", "overrule", "heal", "finish", "repair")


@get("/gm/dialog/{name:str}", sync_to_thread=True)
def dialog(request: AnyRequest) -> Response[str]:
    name, query, table = request.path_params["name"], query_of(request), table_of(request)
    if name not in _NAMES:
        raise Refusal("web.error.not-found")
    key = query.whole("who")
    with table.current.reading() as (_, views):
        state, cast = views.state, views.statuses
        values: dict[str, Any] = {"state": state, "rules": state.rules, "cast": cast, "key": key}
        if name in _ABOUT_SOMEONE:
            if key not in cast:
                raise Refusal("web.error.gone")
            values["status"] = cast[key]
    return page(request, f"dialogs/{name}.html", **values)


ROUTES = [dialog]
