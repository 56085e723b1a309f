"""The campaign that is on the table, and the bell that rings when it changes."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups
from balafre.campaign.storage.store import Store
from balafre.web.cache.entries import CachedStore
from balafre.web.cache.views import CachedViews
from balafre.web.server.addresses import LOOPBACK, lan_addresses

T = TypeVar("T")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def key_of(path: Path) -> str:
    return digest(str(path.resolve()))


class Reading(NamedTuple):
    store: Store
    views: CachedViews


class OpenCampaign:
    """Screens read the file through a connection of their own, so they only ever show what was saved."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.key = key_of(path)
        self.reader = Journal.open(path)
        self.writer = Journal.open(path)
        self._views: CachedViews | None = None
        with self.reader.reading() as store:
            self._cached = CachedStore(store)

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        with self.reader.reading() as store:
            state = self.reader.state
            self._cached.connection = store.connection
            if self._views is None or self._views.state is not state:
                self._cached.follow(state.head)
                self._views = CachedViews(state, self._views)
            yield Reading(self._cached, self._views)

    def version(self) -> object:
        """Differs whenever a screen might have to change."""
        with self.reading() as (store, views):
            return (
                self.key,
                views.state.head,
                store.fingerprint(views.state.head),
                invites.tokens(self.reader),
            )

    def close(self) -> None:
        self.reader.close()
        self.writer.close()


class Table:
    """`named` is the file given on the command line, if any: it may not exist yet."""

    def __init__(self, gm_token: str, named: Path | None, language: str, lan: bool) -> None:
        self.gm_token = gm_token
        self.named = named
        self.language = language
        self.lan = lan
        self.port = 0
        self.campaign: OpenCampaign | None = None
        self.closing = False
        self.listeners = 0
        self.rebind: Callable[[bool], Awaitable[None]] | None = None
        self.loop: asyncio.AbstractEventLoop | None = None
        self.bell = asyncio.Event()
        self._viewer = ThreadPoolExecutor(1)

    async def in_turn(self, work: Callable[..., T], *arguments: object) -> T:
        """Every screen wants its view at the same instant. On several threads they only fight for the GIL."""
        return await asyncio.get_running_loop().run_in_executor(self._viewer, work, *arguments)

    @property
    def current(self) -> OpenCampaign:
        if self.campaign is None:
            raise Refusal("web.error.no-campaign")
        return self.campaign

    @property
    def origin(self) -> str:
        """The address for players' links."""
        return f"http://{next(iter(lan_addresses() if self.lan else []), LOOPBACK)}:{self.port}"

    def open(self, path: Path) -> list[Refusal]:
        """Put a campaign on the table, after a backup. Returns why the backup failed, if it did."""
        campaign, warnings = OpenCampaign(path), []
        with campaign.reading() as (store, _):
            store.verify()
            try:
                backups.rotate(store.connection, path, "table")
            except Refusal as refusal:
                warnings.append(Refusal("web.error.no-backup", cause=refusal))
        # A request may still be using the campaign that leaves: it closes when the last one lets go.
        self.campaign = campaign
        self.ring()
        return warnings

    def ring(self) -> None:
        """From any thread. Whoever waits on `bell` looks at their view again."""
        if self.loop:
            with suppress(RuntimeError):
                self.loop.call_soon_threadsafe(self._ring)

    def _ring(self) -> None:
        rung, self.bell = self.bell, asyncio.Event()
        rung.set()
