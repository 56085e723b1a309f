"""The campaign that is on the table."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.journal import Journal
from balafre.campaign.storage import folder
from balafre.campaign.storage.store import Store
from balafre.web.cache.entries import CachedStore
from balafre.web.cache.views import CachedViews


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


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
        self.name = folder.shown(path.stem)
        self.is_closed = False
        self._views: CachedViews | None = None
        with ExitStack() as unless_sound:
            self.reader = unless_sound.enter_context(closing(Journal.open(path)))
            self.writer = unless_sound.enter_context(closing(Journal.open(path)))
            with self.reader.reading() as store:
                store.verify()
                self._cached = CachedStore(store)
                self._cached.follow(self.reader.state.head)
            unless_sound.pop_all()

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

    def backup_due(self) -> str | None:
        """A file that cannot be read is reported by every screen already."""
        with suppress(Refusal):
            return self.reader.backup_due()
        return None

    def back_up(self, reason: str) -> list[Refusal]:
        """On a connection of its own, so that screens read on meanwhile. Returns why it failed, if it did."""
        try:
            with closing(Journal.open(self.path)) as journal:
                journal.back_up(reason)
        except Refusal as refusal:
            return [Refusal("no-backup", cause=refusal)]
        return []

    def close(self, back_up: bool) -> list[Refusal]:
        """A write under way ends first, and is in the backup. Any later one is refused."""
        was_open, self.is_closed = not self.is_closed, True
        self.writer.close()
        self.reader.close()
        return self.back_up("close") if back_up and was_open else []


class CampaignHolder(ABC):
    """`named` is the file given on the command line, if any: it may not exist yet."""

    def __init__(self, named: Path | None) -> None:
        self.named = named
        self.campaign: OpenCampaign | None = None
        # Why the last automatic backup failed, until one succeeds.
        self.backup_faults: list[Refusal] = []
        # Held by whatever changes the campaign on the table, moves its file or backs it up.
        self.switching = RLock()

    @abstractmethod
    def ring(self) -> None:
        """Tell the screens to look at their view again."""

    @property
    def current(self) -> OpenCampaign:
        if self.campaign is None:
            raise Refusal("web.error.no-campaign")
        return self.campaign

    def open(self, path: Path) -> list[Refusal]:
        """Put a campaign on the table. Returns why its backup failed, or that of the one that leaves."""
        with self.switching:
            campaign = OpenCampaign(path)
            leaving, self.campaign = self.campaign, campaign
            self.ring()
            self.backup_faults = campaign.back_up("table")
            return self.backup_faults + (leaving.close(back_up=True) if leaving else [])

    def choose(self, path: Path) -> list[Refusal]:
        """As the GM does: the command line follows, unless the table was started on a file of its own."""
        with self.switching:
            warnings = self.backup_faults if self._holds(path) else self.open(path)
            try:
                if self.named is None:
                    folder.make_default(path)
            except Refusal as refusal:
                return [*warnings, refusal]
            return warnings

    def _holds(self, path: Path) -> bool:
        return self.campaign is not None and self.campaign.key == key_of(path)

    @contextmanager
    def releasing(self, path: Path, back_up: bool = True) -> Iterator[bool]:
        """Let go of that file so that the block can move it. Yields whether it was on the table.

        If it was, and the block opens no other, the table then takes what is at that path, or stays empty.
        """
        with self.switching:
            held = self.campaign if self._holds(path) else None
            if held:
                held.close(back_up)
            try:
                yield held is not None
            finally:
                if held and self.campaign is held:
                    with suppress(Refusal):
                        self.open(path)
                if held and self.campaign is held:
                    self.close()

    def close(self) -> list[Refusal]:
        """Leave the table empty. Returns why the last backup failed, if it did."""
        with self.switching:
            leaving, self.campaign, self.backup_faults = self.campaign, None, []
            self.ring()
            return leaving.close(back_up=True) if leaving else []

    def back_up_if_due(self) -> None:
        with self.switching:
            if self.campaign and (reason := "play" if self.backup_faults else self.campaign.backup_due()):
                failed, self.backup_faults = bool(self.backup_faults), self.campaign.back_up(reason)
                if failed != bool(self.backup_faults):
                    self.ring()
