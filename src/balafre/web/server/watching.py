"""What a running table does unasked: noticing what other programs write to its file, and backing it up."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from balafre.base.refusal import Refusal
from balafre.table.open_campaign import OpenCampaign
from balafre.web.server.table import Table

_POLL_SECONDS = 0.1
_BACKUP_POLL_SECONDS = 1
_THREADS = 64


async def watch(table: Table) -> None:
    # Each request that waits for the lock holds a thread, and by default there are hardly more than cores.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    await asyncio.gather(_follow(table), _back_up(table))


async def _back_up(table: Table) -> None:
    """Whoever played, here or through the library."""
    while True:
        await asyncio.sleep(_BACKUP_POLL_SECONDS)
        await asyncio.to_thread(table.back_up_if_due)


async def _follow(table: Table) -> None:
    known: object = None
    while True:
        campaign = table.campaign
        if campaign and table.listeners and (now := await table.in_turn(_version, campaign)) != known:
            known = now
            table.on_change()
        await asyncio.sleep(_POLL_SECONDS)


def _version(campaign: OpenCampaign) -> object:
    try:
        return campaign.cache.version()
    except Refusal as refusal:
        return refusal.code
