"""Server-sent events. They carry nothing: they only tell a screen to fetch its view."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from litestar.response import ServerSentEvent, ServerSentEventMessage

from balafre.base.refusal import Refusal
from balafre.web.server import addresses
from balafre.web.server.table import Table

HEARTBEAT_SECONDS = 10
_POLL_SECONDS = 0.1
_BACKUP_POLL_SECONDS = 1
_RETRY_SECONDS = 30
_THREADS = 64


def _seen(view: Callable[[], object]) -> object:
    try:
        return view()
    except Refusal as refusal:
        return refusal.code


def stream(table: Table, view: Callable[[], object]) -> ServerSentEvent:
    """Rings only when this listener's `view` changes, and beats at a fixed pace: no secret shows."""

    async def events() -> AsyncIterator[ServerSentEventMessage]:
        table.listeners += 1
        try:
            bell, beat_at = table.bell, time.monotonic() + HEARTBEAT_SECONDS
            seen = await table.in_turn(_seen, view)
            yield ServerSentEventMessage("hello", event="change", retry=1000)
            while not table.closing and seen != "web.error.no-seat":
                with suppress(TimeoutError):
                    await asyncio.wait_for(bell.wait(), beat_at - time.monotonic())
                if time.monotonic() >= beat_at:
                    beat_at += HEARTBEAT_SECONDS
                    yield ServerSentEventMessage("beat", event="beat")
                if bell.is_set():
                    bell = table.bell
                    if (now := await table.in_turn(_seen, view)) != seen:
                        seen = now
                        yield ServerSentEventMessage("change", event="change")
        finally:
            table.listeners -= 1

    return ServerSentEvent(events())


async def watch(table: Table) -> None:
    """Notice what other programs write to the file, keep telling them where the table is, and back up."""
    # Each request that waits for the lock holds a thread, and by default there are hardly more than cores.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    await asyncio.gather(_follow(table), _back_up(table))


async def _back_up(table: Table) -> None:
    """Whoever played, here or on a command line."""
    while True:
        await asyncio.sleep(_RETRY_SECONDS if table.backup_faults else _BACKUP_POLL_SECONDS)
        await asyncio.to_thread(table.back_up_if_due)


async def _follow(table: Table) -> None:
    known: object = None
    posted, posted_at = None, 0.0
    while True:
        if campaign := table.campaign:
            if posted != (campaign, table.lan) or time.monotonic() - posted_at > addresses.NOTICE_SECONDS:
                posted, posted_at = (campaign, table.lan), time.monotonic()
                await asyncio.to_thread(addresses.post_notice, table.origin, campaign.path)
            if table.listeners and (now := await table.in_turn(_seen, campaign.version)) != known:
                known = now
                table.ring()
        await asyncio.sleep(_POLL_SECONDS)
