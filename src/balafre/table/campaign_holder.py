"""Which campaign is on the table."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import RLock

from balafre.base.refusal import Refusal
from balafre.campaign.journal import Journal
from balafre.campaign.safekeeping import Safekeeping
from balafre.campaign.storage import folder
from balafre.table.digests import key_of
from balafre.table.open_campaign import OpenCampaign


class CampaignHolder:
    """`named` is the file given on the command line, if any: it may not exist yet."""

    def __init__(self, named: Path | None) -> None:
        self.named = named
        self.campaign: OpenCampaign | None = None
        # Held by whatever changes the campaign on the table, moves its file or backs it up.
        self.switching = RLock()
        # `None` once the campaign has been let go.
        self._safekeeping: Safekeeping | None = None

    def on_change(self) -> None:
        """Called, from any thread, whenever a screen may have to change."""

    @property
    def backup_faults(self) -> list[Refusal]:
        """Why the last automatic backup failed, and what was set aside."""
        return kept.notices if (kept := self._safekeeping) else []

    @property
    def current(self) -> OpenCampaign:
        if self.campaign is None:
            raise Refusal("table.error.no-campaign")
        return self.campaign

    def open_first(self) -> list[Refusal]:
        """A default campaign that is refused only warns: the GM finds its backups among the campaigns."""
        path = self.named or folder.default_campaign()
        try:
            return self.open(path) if path.exists() else []
        except Refusal as refusal:
            if self.named:
                raise
            return [refusal]

    def open(self, path: Path) -> list[Refusal]:
        """Put a campaign on the table. Returns its `backup_faults`, and those of the one that leaves."""
        with self.switching:
            with ExitStack() as unless_sound:
                writer, reader = (unless_sound.enter_context(closing(Journal.open(path))) for _ in "wr")
                campaign = OpenCampaign(writer, reader, self.on_change)
                with campaign.reading() as (store, _):
                    store.verify()
                safekeeping = Safekeeping(writer)
                unless_sound.pop_all()
            leaving, self.campaign = self.campaign, campaign
            faults, self._safekeeping = self._let_go(leaving), safekeeping
            self.on_change()
            return self.backup_faults + faults

    def _let_go(self, campaign: OpenCampaign | None, back_up: bool = True) -> list[Refusal]:
        """A write under way ends first, and is in the backup."""
        safekeeping, self._safekeeping = self._safekeeping, None
        if campaign is None or safekeeping is None:
            return []
        campaign.close()
        return safekeeping.close(back_up)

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
            self._let_go(held, back_up)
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
            leaving, self.campaign = self.campaign, None
            self.on_change()
            return self._let_go(leaving)

    def back_up_if_due(self) -> None:
        """To be called every second."""
        with self.switching:
            if self._safekeeping and self._safekeeping.check():
                self.on_change()
