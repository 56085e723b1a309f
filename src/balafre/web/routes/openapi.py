"""The API's OpenAPI document, from the very types that its routes decode and return."""

from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple, get_args, get_type_hints

import msgspec
from litestar import get
from litestar.handlers import HTTPRouteHandler

from balafre.web.routes import api


class _Operation(NamedTuple):
    """`parameters` are as OpenAPI writes them."""

    name: str
    route: HTTPRouteHandler
    summary: str
    body: type | None = None
    parameters: tuple[object, ...] = ()


_AFTER = {"name": "after", "in": "query", "schema": {"type": "integer", "minimum": 0, "maximum": 2**53}}
_SINCE = {"name": "since", "in": "query", "schema": {"type": "integer", "minimum": 1}}
_ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "string", "pattern": "^[0-9a-f]+$"}}
_OPERATIONS = (
    _Operation("state", api.state, "The whole cast"),
    _Operation("log", api.log, f"Up to {api.LOG_PAGE} entries that follow entry `after`", None, (_AFTER,)),
    _Operation("rules", api.rules, "The rules in force"),
    _Operation(
        "recap", api.recap, "The last evening as players saw it, or all `since` an entry", None, (_SINCE,)
    ),
    _Operation("scars", api.scars, "Everyone's scars"),
    _Operation("me", api.me, "The view of a player's token"),
    _Operation("play", api.commands, "Play a command. A player can only answer their own check", api.Order),
    _Operation("propose", api.propose, "A player proposes an attack or care", api.Proposing),
    _Operation("proposals", api.proposals, "The proposals that wait for the GM"),
    _Operation("judge", api.judge, "Accept or drop a proposal", api.Verdict, (_ID,)),
)
_RINGING = "Server-sent events: `change` whenever the campaign or a proposal does, `beat` every ten seconds"
_REFUSALS = {
    "401": "The token is missing or revoked",
    "403": "This token may not do that",
    "404": "That proposal is no longer waiting",
    "409": "The campaign is not as `expect` says, or none is open",
    "413": "The body is too large",
    "422": "Bad input",
    "429": "A player's token has sent too much at once",
    "503": "The campaign file cannot be read or written",
}


def _answers_of(route: HTTPRouteHandler) -> tuple[Any, ...]:
    returned = get_type_hints(getattr(route.fn, "func", route.fn))["return"]
    return (returned,) if returned == dict[str, Any] else get_args(returned) or (returned,)


@cache
def document() -> dict[str, Any]:
    kinds = [
        api.Refused,
        *(kind for each in _OPERATIONS for kind in (each.body, *_answers_of(each.route))),
    ]
    references, schemas = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(kinds, references, strict=True))

    def content(schema: object, media: str = "application/json") -> dict[str, object]:
        return {"content": {media: {"schema": schema}}}

    def described(name: str, summary: str, answer: dict[str, object]) -> dict[str, object]:
        refused = content(schema_of[api.Refused])
        responses = {status: {"description": cause, **refused} for status, cause in _REFUSALS.items()}
        responses["200"] = {"description": "Done", **answer}
        return {"operationId": name, "summary": summary, "responses": responses}

    paths: dict[str, dict[str, object]] = {}
    for name, route, summary, body, parameters in _OPERATIONS:
        first, *others = (schema_of[kind] for kind in _answers_of(route))
        operation = described(name, summary, content({"anyOf": [first, *others]} if others else first))
        if body:
            operation["requestBody"] = {"required": True, **content(schema_of[body])}
        if parameters:
            operation["parameters"] = list(parameters)
        (path,), (method,) = route.paths, route.http_methods
        paths.setdefault(path.replace(":str", ""), {})[method.lower()] = operation
    paths["/api/events"] = {
        "get": described("events", _RINGING, content({"type": "string"}, "text/event-stream"))
    }
    token = {"type": "http", "scheme": "bearer", "description": "What follows `/join/` in a link"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Balafre", "version": version("balafre")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": token}},
    }


@get("/openapi.json")
async def openapi() -> dict[str, Any]:
    return document()
