"""The campaign that is on the table."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups
from balafre.campaign.storage.store import Store
from balafre.web.cache.entries import CachedStore
from balafre.web.cache.views import CachedViews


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


class CampaignHolder(ABC):
    """`named` is the file given on the command line, if any: it may not exist yet."""

    def __init__(self, named: Path | None) -> None:
        self.named = named
        self.campaign: OpenCampaign | None = None

    @abstractmethod
    def ring(self) -> None:
        """Tell the screens to look at their view again."""

    @property
    def current(self) -> OpenCampaign:
        if self.campaign is None:
            raise Refusal("web.error.no-campaign")
        return self.campaign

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
