"""The API's OpenAPI document. The schemas come from the very types that requests are decoded with."""

from functools import cache
from importlib.metadata import version
from typing import Any, Literal, TypedDict

import msgspec
from litestar import get

from balafre.library.campaign import Status
from balafre.web.routes.api import LOG_PAGE, Order


class Fault(TypedDict):
    code: str
    message: str


class Refused(TypedDict):
    """Nothing was changed."""

    error: Fault


class Cast(TypedDict):
    turn: int
    characters: list[Status]


class Table(Cast):
    """What `show --json` prints."""

    last_entry: int


class Entry(TypedDict):
    """As in `log --json`."""

    id: int
    kind: str
    turn: int
    command: dict[str, Any]
    dice: dict[str, Any]
    steps: list[dict[str, Any]]
    undone: bool


class Log(TypedDict):
    entries: list[Entry]


class Played(Table):
    """The entry, in words too, and the characters concerned. Send `seed` back to keep a preview's dice."""

    entry: Entry
    text: str
    seed: int


class Other(TypedDict):
    name: str
    word: Literal["unhurt", "hurt", "down", "dead"]


class Seat(Cast):
    """What a player, or the shared screen, may see."""

    others: list[Other]


_REFUSALS = {
    "401": "The token is missing or revoked",
    "403": "This token may not do that",
    "409": "The campaign is not as `expect` says, or none is open",
    "413": "The body is too large",
    "422": "Bad input",
    "503": "The campaign file cannot be read or written",
}


@cache
def document() -> dict[str, Any]:
    kinds = (Order, Refused, Table, Log, Played, Seat)
    references, schemas = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    order, refused, table, log, played, seat = references

    def operation(
        name: str, summary: str, answer: object, media: str = "application/json", **more: object
    ) -> object:
        responses: dict[str, object] = {
            status: {"description": cause, "content": {"application/json": {"schema": refused}}}
            for status, cause in _REFUSALS.items()
        }
        responses["200"] = {"description": "Done", "content": {media: {"schema": answer}}}
        return {"operationId": name, "summary": summary, "responses": responses, **more}

    after = {"name": "after", "in": "query", "schema": {"type": "integer", "minimum": 0, "maximum": 2**53}}
    body = {"required": True, "content": {"application/json": {"schema": order}}}
    paging = f"Up to {LOG_PAGE} entries that follow entry `after`, oldest first"
    playing = "Play a command. A player's token can only answer their own check"
    ringing = "Server-sent events: `change` whenever the campaign does, and `beat` every ten seconds"
    return {
        "openapi": "3.1.0",
        "info": {"title": "Balafre", "version": version("balafre")},
        "security": [{"token": []}],
        "paths": {
            "/api/state": {"get": operation("state", "The whole cast", table)},
            "/api/log": {"get": operation("log", paging, log, parameters=[after])},
            "/api/rules": {"get": operation("rules", "The rules in force", {"type": "object"})},
            "/api/me": {"get": operation("me", "The view of a player's token", seat)},
            "/api/commands": {
                "post": operation("play", playing, {"anyOf": [played, seat]}, requestBody=body)
            },
            "/api/events": {"get": operation("events", ringing, {"type": "string"}, "text/event-stream")},
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "token": {
                    "type": "http",
                    "scheme": "bearer",
                    "description": "What follows `/join/` in a link",
                }
            },
        },
    }


@get("/openapi.json")
async def openapi() -> dict[str, Any]:
    return document()
