"""The application as a browser serves it to itself: whoever asks is the GM, and addresses have a root."""

import asyncio
import secrets
from typing import Any

from litestar.types import Message, Receive, Scope, Send

from balafre.render.hosting import HOSTING
from balafre.site import keeping, odds, taking
from balafre.site.templates import precompiled
from balafre.text.language import CODES
from balafre.web.core_app import core_application
from balafre.web.server.network import Network
from balafre.web.server.request_guard import RequestGuard
from balafre.web.server.table import Table


class Site:
    """`downloads` is where the installed Balafre can be had, if that is known."""

    def __init__(self, root: str, downloads: str) -> None:
        HOSTING.root, HOSTING.installed = root, False
        self.table = table = Table(secrets.token_urlsafe(), None, CODES[0])
        table.loop = asyncio.get_running_loop()
        for code in CODES:
            precompiled(code).globals.update(
                downloads=downloads, keeping=keeping.KEEPING, file_taken=lambda: taking.of(table.campaign)
            )
        routes = [route for module in (keeping, odds, taking) for route in module.ROUTES]
        app = core_application(table, for_the_gm=routes, guards=[keeping.guard])
        self._app = RequestGuard(app, Network())
        table.open_first()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [_rooted(*header) for header in message["headers"]]
                if message["status"] == 200 and scope["path"] in taking.WITH_A_FILE:
                    taking.note(self.table.current)
            await send(message)

        headers = dict(scope["headers"])
        keeping.KEEPING.meet(headers.get(b"x-storage", b"").decode())
        headers.pop(b"origin", None)
        headers |= {b"host": b"localhost", b"authorization": f"Bearer {self.table.gm_token}".encode()}
        seen: Any = scope | {"headers": list(headers.items())}
        await self._app(seen, receive, reply)


def _rooted(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    return name, HOSTING.root.encode() + value if name == b"location" else value
