"""Starting and stopping the table."""

import asyncio
import gc
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from socket import socket
from typing import NamedTuple

import uvicorn

from balafre.base.refusal import Refusal
from balafre.campaign.invites import join_path
from balafre.campaign.storage.folder import default_campaign
from balafre.web.app import application
from balafre.web.server import addresses
from balafre.web.server.access import gm_token
from balafre.web.server.events import watch
from balafre.web.server.request_guard import RequestGuard
from balafre.web.server.table import Table


class Ready(NamedTuple):
    link: str
    warnings: list[Refusal]


class Server(uvicorn.Server):
    def __init__(self, table: Table, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            RequestGuard(application(table), table),
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self.table = table
        self._on_ready = on_ready
        self._watching: asyncio.Task[None] | None = None

    async def startup(self, sockets: list[socket] | None = None) -> None:
        await super().startup(sockets)
        self.table.loop, self.table.rebind = asyncio.get_running_loop(), self._rebind
        self._watching = asyncio.create_task(watch(self.table))
        # What is loaded by now stays for good: sparing it each collection avoids a pause in mid-fight.
        gc.freeze()
        self._on_ready()

    async def _rebind(self, lan: bool) -> None:
        """Listen on the same port for the whole network, or for this machine alone. Open connections stay."""
        table = self.table
        for listening in self.servers:
            listening.close()
        try:
            listener = addresses.listen(table.port, lan)
        except Refusal:
            await super().startup([addresses.listen(table.port, table.lan)])
            raise
        await super().startup([listener])
        table.lan = lan
        table.ring()

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        """Event streams never end by themselves."""
        self.table.closing = True
        self.table.ring()
        if self._watching:
            self._watching.cancel()
        addresses.withdraw_notice()
        await super().shutdown(sockets)


def serve_table(
    named: Path | None, port: int | None, lan: bool, language: str, announce: Callable[[Ready], None]
) -> None:
    table, path = Table(gm_token(), named, language, lan), named or default_campaign()
    with addresses.listen(port, lan) as listener:
        table.port = listener.getsockname()[1]
        try:
            warnings = table.open(path) if path.exists() else []
        except Refusal as refusal:
            if named:
                raise
            # The Campaigns page is where a GM finds its backups, and their other campaigns.
            warnings = [refusal]
        if lan and not addresses.lan_addresses():
            warnings.append(Refusal("web.error.no-network"))
        link = table.origin + join_path(table.gm_token)
        with suppress(KeyboardInterrupt):
            Server(table, lambda: announce(Ready(link, warnings))).run([listener])
