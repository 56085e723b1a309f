"""Telling the table's own replies from a proxy's, and not sending again what a screen already has."""

import hashlib
from typing import Any, cast

from litestar.datastructures import Headers
from litestar.types import ASGIApp, Message, Receive, Scope, Send

SIGNATURE = (b"x-balafre", b"1")


async def sign(message: Message, _scope: Scope) -> None:
    """Only a reply that has this says what the table did."""
    if message["type"] == "http.response.start":
        message["headers"] = [*message["headers"], SIGNATURE]


def unless_unchanged(app: ASGIApp) -> ASGIApp:
    """A static file has a tag already. A view, which comes in one piece, is tagged by its content."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not (
            scope["path"].endswith("/view") or scope["path"].startswith("/static/")
        ):
            await app(scope, receive, send)
            return
        # A proxy that compresses may have marked the tag as weak.
        known = Headers.from_scope(scope).get("if-none-match", "").removeprefix("W/").encode()
        start: Any = None
        spared = False

        async def compare(message: Message) -> None:
            nonlocal start, spared
            if message["type"] == "http.response.start" and message["status"] == 200:
                start = message
            elif start and message["type"] == "http.response.body":
                headers = dict(start["headers"])
                tag = headers.setdefault(b"etag", b'"%b"' % _fingerprint(message["body"]))
                if spared := tag == known:
                    start["status"], headers = 304, {b"etag": tag}
                await send(start | {"headers": list(headers.items())})
                await send(cast(Any, {"type": "http.response.body", "body": b""}) if spared else message)
                start = None
            elif not spared:
                await send(message)

        await app(scope, receive, compare)

    return serve


def _fingerprint(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest()[:16].encode()
