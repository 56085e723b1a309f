"""Starting and stopping the table."""

import asyncio
import gc
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from socket import socket

import uvicorn

from balafre.base.refusal import Refusal
from balafre.text.language import Language
from balafre.web.app import application
from balafre.web.lab.tasks import keep_workers
from balafre.web.server import addresses, console, gm_token, running_tables
from balafre.web.server.network import Network
from balafre.web.server.request_guard import RequestGuard
from balafre.web.server.server_state import ServerState
from balafre.web.server.table import Table
from balafre.web.server.watching import watch

# Longer than a write can wait for the file's lock, so that each request ends with its true answer.
_GRACE_SECONDS = 15
_NOTICE_SECONDS = 5
# By default, writing the views of a single blow sets off dozens of collections.
_OBJECTS_A_COLLECTION = 20_000
# Longer than a proxy keeps a connection, so that it never sends on one that is closing.
_IDLE_SECONDS = 130


class Server(uvicorn.Server):
    """`held` is let go once it has stopped, and before the signal that stopped it ends the process."""

    def __init__(
        self,
        table: Table,
        state: ServerState,
        held: ExitStack,
        on_ready: Callable[[running_tables.RunningTable], None],
    ) -> None:
        config = uvicorn.Config(
            RequestGuard(application(table, state), state.network),
            lifespan="off",
            ws="none",
            log_level="error",
            use_colors=False,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self.table, self.state = table, state
        self._held, self._on_ready = held, on_ready
        self._tasks: list[asyncio.Task[None]] = []

    async def startup(self, sockets: list[socket] | None = None) -> None:
        await super().startup(sockets)
        self.table.loop = asyncio.get_running_loop()
        self.state.rebind, self.state.stop_in = self._rebind, self._stop_in
        running_tables.post(notice := self._notice())
        chores = (watch(self.table), self._keep_known(notice), keep_workers())
        self._tasks = [asyncio.create_task(chore) for chore in chores]
        # What is loaded by now stays for good: sparing it each collection avoids a pause in mid-fight.
        gc.freeze()
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        self._on_ready(notice)

    def _notice(self) -> running_tables.RunningTable:
        network, campaign = self.state.network, self.table.campaign
        paths = (campaign.path if campaign else None, self.table.named)
        held, named = (str(path.resolve()) if path else None for path in paths)
        return running_tables.RunningTable(
            network.origin, network.direct, network.lan, network.public, held, named, network.public_gm
        )

    async def _keep_known(self, posted: running_tables.RunningTable) -> None:
        """Follow the campaign and the network, and a token that another table of this user has replaced."""
        table, network = self.table, self.state.network
        known = None
        while not self.state.quitting:
            period = time.monotonic() // _NOTICE_SECONDS
            now = (table.campaign, network.lan, network.chosen, network.public, network.public_gm, period)
            if now != known:
                known = now
                if (notice := await asyncio.to_thread(self._notice)) != posted and not self.state.quitting:
                    running_tables.post(posted := notice)
                if (token := gm_token.saved()) and token != table.gm_token:
                    table.gm_token = token
                    table.on_change()
            await asyncio.sleep(0.1)

    async def _rebind(self, lan: bool) -> None:
        """Listen on the same port for the whole network, or for this machine alone. Open connections stay."""
        network = self.state.network
        for listening in self.servers:
            listening.close()
        try:
            listener = addresses.listen(network.port, lan)
        except Refusal:
            await super().startup([addresses.listen(network.port, network.lan)])
            raise
        await super().startup([listener])
        network.lan = lan

    def _stop_in(self, seconds: float) -> None:
        self.state.quitting = True
        running_tables.withdraw()
        asyncio.get_running_loop().call_later(seconds, setattr, self, "should_exit", True)

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        """Event streams never end by themselves."""
        self.table.stop()
        for task in self._tasks:
            task.cancel()
        running_tables.withdraw()
        await super().shutdown(sockets)
        for fault in self.table.close():
            logging.getLogger("balafre").error(Language(self.table.language).refusal(fault))
        self._held.close()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Closing the terminal stops the table as Ctrl+C does, with its last backup."""
        with super().capture_signals():
            if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
                signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
            yield


def serve_table(
    named: Path | None,
    port: int | None,
    network: Network,
    language: str,
    announce: Callable[[running_tables.RunningTable, str, list[Refusal]], None],
) -> None:
    """Until it is stopped. Once it listens, `announce` gets its notice, the GM's token and any warnings."""
    table = Table(gm_token.current(), named, language)
    with ExitStack() as stack:
        listener = stack.enter_context(addresses.listen(port, network.lan))
        network.port = listener.getsockname()[1]
        stack.enter_context(running_tables.alive())
        stack.enter_context(console.when_closed(table.close))
        warnings = table.open_first()
        if network.lan and not addresses.adapters():
            warnings.append(Refusal("web.error.no-network"))
        server = Server(
            table, ServerState(network), stack, lambda notice: announce(notice, table.gm_token, warnings)
        )
        # Windows's usual loop closes the listener for good when a phone drops while connecting.
        with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([listener]))
