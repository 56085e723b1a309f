"""The running table: its campaign, and the event that is set when that changes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from balafre.campaign.state import Entry
from balafre.render.hosting import HOSTING
from balafre.table.campaign_holder import CampaignHolder

T = TypeVar("T")


class Table(CampaignHolder):
    """Whoever serves it sets `loop`."""

    def __init__(self, gm_token: str, named: Path | None, language: str) -> None:
        super().__init__(named)
        self.gm_token = gm_token
        self.language = language
        self.closing = False
        self.listeners = 0
        self.loop: asyncio.AbstractEventLoop | None = None
        self.changed = asyncio.Event()
        self._viewer = ThreadPoolExecutor(1)

    async def in_turn(self, work: Callable[..., T], *arguments: object) -> T:
        """Every screen wants its view at the same instant. On several threads they only fight for the GIL."""
        return await asyncio.get_running_loop().run_in_executor(self._viewer, work, *arguments)

    def foresee(self, entry: Entry) -> None:
        """While the disk syncs, the processor is free to work out what screens are about to ask."""
        if HOSTING.installed and self.listeners and (campaign := self.campaign):
            self._viewer.submit(campaign.cache.foresee, entry)

    def stop(self) -> None:
        """Event streams end, and a write that is waiting for the lock is refused while it can be told so."""
        self.closing = True
        if campaign := self.campaign:
            campaign.writer.stop_waiting()
        self.on_change()

    def on_change(self) -> None:
        """Whoever waits on `changed` looks at their view again."""
        if self.loop:
            with suppress(RuntimeError):
                self.loop.call_soon_threadsafe(self._wake_screens)

    def _wake_screens(self) -> None:
        awaited, self.changed = self.changed, asyncio.Event()
        awaited.set()
