"""Server-sent events. A screen hears `change` when its own view does, and `beat` at a fixed pace.

So the stream betrays no secret, even by its timing. A view is always sent or fetched whole.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from litestar.response import ServerSentEvent, ServerSentEventMessage

from balafre.base.refusal import Refusal
from balafre.web.server.access import AnyRequest, is_gm, server_of, table_of
from balafre.web.server.rates import STREAMS_PER_LINK
from balafre.web.server.table import Table

HEARTBEAT_SECONDS = 10
# A screen gives up on a stream that is silent for 3 s. Until then we only say `change`: a whole view
# could flush a proxy's buffer, and make a stream that is held back pass for a live one.
PROBATION_SECONDS = 3.5
_ROUND = 10
_SPACES = bytes.maketrans(b"\r\n", b"  ")
_ENDINGS = ("table.error.no-seat", "web.error.no-token")


View = Callable[[], object]


class _View(ServerSentEventMessage):
    def encode(self) -> bytes:
        """No view has text in which line ends count. Looking for them would take a tenth of a blow's time."""
        line = str(self.data).encode().translate(_SPACES)
        return b"event: change\r\ndata: %b\r\n\r\n" % line


def _seen(view: View) -> object:
    try:
        return view()
    except Refusal as refusal:
        return refusal.root.code


class _Rounds:
    """The views that are asked for at one instant are worked out together, in one reading of the file.

    A few at a time, so that a crowd neither keeps a writer waiting nor holds the first phones back.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._open: tuple[list[View], asyncio.Task[list[object]]] | None = None

    async def look(self, view: View) -> object:
        if self._open is None or len(self._open[0]) == _ROUND:
            views: list[View] = []
            self._open = views, asyncio.create_task(self._work_out(views))
        views, seen = self._open
        place = len(views)
        views.append(view)
        return (await asyncio.shield(seen))[place]

    async def _work_out(self, views: list[View]) -> list[object]:
        if self._open and self._open[0] is views:
            self._open = None
        return await self._table.in_turn(self._together, views)

    def _together(self, views: list[View]) -> list[object]:
        """Where the campaign cannot be read, each view says why in its own way."""
        with suppress(Refusal), self._table.current.reading():
            return list(map(_seen, views))
        return list(map(_seen, views))


def follow(request: AnyRequest, view: View, link: str | None = None) -> ServerSentEvent:
    """Where `view` gives HTML, that comes with the event and spares a request."""
    table, server = table_of(request), server_of(request)
    rounds: _Rounds = request.app.state.setdefault("rounds", _Rounds(table))
    if link and server.streams[link] >= STREAMS_PER_LINK:
        raise Refusal("web.error.too-fast")

    async def events() -> AsyncIterator[ServerSentEventMessage]:
        table.listeners += 1
        server.streams[link or ""] += 1
        try:
            changed, opened = table.changed, time.monotonic()
            seen, beat_at = await rounds.look(view), opened + HEARTBEAT_SECONDS
            yield ServerSentEventMessage("hello", "change", retry=1_000)
            while not table.closing and seen not in _ENDINGS:
                with suppress(TimeoutError):
                    async with asyncio.timeout(beat_at - time.monotonic()):
                        await changed.wait()
                if time.monotonic() >= beat_at:
                    beat_at = time.monotonic() + HEARTBEAT_SECONDS
                    yield ServerSentEventMessage("beat", "beat")
                if changed.is_set():
                    changed = table.changed
                    if (now := await rounds.look(view)) != seen:
                        seen, proven = now, time.monotonic() > opened + PROBATION_SECONDS
                        whole = proven and isinstance(now, str) and now.startswith("<")
                        yield _View(str(now)) if whole else ServerSentEventMessage("change", "change")
        finally:
            table.listeners -= 1
            server.streams[link or ""] -= 1

    return ServerSentEvent(events())


def for_gm(request: AnyRequest) -> ServerSentEvent:
    table, server = table_of(request), server_of(request)

    def version() -> object:
        if not is_gm(request):
            raise Refusal("web.error.no-token")
        return table.current.cache.version(), tuple(table.backup_faults), server.network.awaited

    return follow(request, version)
