"""What `python.js` calls: the table, and each request of a page as the application expects it."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any, Protocol
from urllib.parse import unquote

from litestar.types import ASGIApp

from balafre.site.app import Site


class Buffer(Protocol):
    def to_bytes(self) -> bytes: ...


class Exchange:
    """`begin` is given the status and the headers, and `write` each part of the body."""

    def __init__(
        self,
        app: ASGIApp,
        scope: Any,
        body: bytes,
        begin: Callable[[int, str], None],
        write: Callable[[bytes], Awaitable[None]],
    ) -> None:
        self._app, self._scope, self._begin, self._write = app, scope, begin, write
        self._received: asyncio.Queue[Any] = asyncio.Queue()
        self._received.put_nowait({"type": "http.request", "body": body})

    async def run(self) -> None:
        await self._app(self._scope, self._received.get, self._send)

    def hang_up(self) -> None:
        self._received.put_nowait({"type": "http.disconnect"})

    async def _send(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            headers = [[part.decode("latin-1") for part in header] for header in message["headers"]]
            self._begin(message["status"], json.dumps(headers))
        elif message.get("body"):
            await self._write(message["body"])


class Relay:
    def __init__(self, root: str, downloads: str) -> None:
        self._site = Site(root, downloads)
        self.back_up_if_due = self._site.table.back_up_if_due

    def exchange(self, method: str, address: str, headers: str, body: Buffer, *replies: Any) -> Exchange:
        path, _, query = address.partition("?")
        scope = {
            "type": "http",
            "method": method,
            "scheme": "https",
            "root_path": "",
            "path": unquote(path),
            "raw_path": path.encode(),
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in json.loads(headers).items()],
        }
        return Exchange(self._site, scope, body.to_bytes(), *replies)


async def start(root: str, downloads: str) -> Relay:
    return Relay(root, downloads)
