"""The campaigns that the table can open, their backups, and where each ends."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from balafre.base.refusal import Refusal
from balafre.campaign.state import Clock
from balafre.campaign.storage import backups, folder, live_copy, unfinished_write
from balafre.table.digests import key_of
from balafre.text import rulebook
from balafre.text.language import Language
from balafre.text.narration import Narrator
from balafre.views.log import lines_of
from balafre.web.server.table import Table

T = TypeVar("T")

SALVAGEABLE = ("campaign-damaged", "not-a-campaign")
_LONGEST_TELLING = 200


class Ending(NamedTuple):
    """`told` is the last entry, in words. Two files with the same `tip` hold the same history."""

    tip: tuple[int, int | None]
    clock: Clock
    told: str
    rules: str
    characters: int

    @property
    def entry(self) -> int:
        return self.tip[0]


class ListedBackup(NamedTuple):
    key: str
    made: datetime
    reason: str
    ending: Ending | None
    is_damaged: bool


class ListedCampaign(NamedTuple):
    """It has an `ending`, or else a `fault` that says why it cannot be opened."""

    key: str
    name: str
    modified: datetime
    ending: Ending | None
    fault: Refusal | None
    backups: list[ListedBackup]
    is_demo: bool
    can_move: bool

    @property
    def can_salvage(self) -> bool:
        return self.fault is not None and self.fault.code in SALVAGEABLE


def paths(table: Table) -> dict[str, Path]:
    """Forms name a campaign by a key from this list, never by a path."""
    named = (
        [table.named] if table.named and (table.named.exists() or live_copy.with_backups(table.named)) else []
    )
    return {key_of(path): path for path in (*folder.campaigns(), *folder.campaigns(folder.DEMO), *named)}


def put_away_paths() -> dict[str, Path]:
    return {key_of(path): path for path in folder.campaigns(folder.PUT_AWAY)}


def chosen(known: dict[str, T], key: str | None) -> T:
    if key not in known:
        raise Refusal("web.campaigns.gone")
    return known[key]


def chosen_backup(table: Table, key: str | None) -> tuple[Path, backups.Backup]:
    """Its campaign, and itself."""
    for path in paths(table).values():
        for backup in live_copy.with_backups(path):
            if key_of(backup.path) == key:
                return path, backup
    raise Refusal("web.campaigns.gone")


def can_move(table: Table, path: Path) -> bool:
    """A file named on the command line must stay where that says."""
    return path.parent == folder.data_folder() and path != table.named


def _ending(say: Language, path: Path, verify: bool = False) -> Ending:
    with backups.looking_into(path) as store:
        if verify:
            store.verify()
        state = store.present()
        lines = lines_of(store, [store.entry(state.head)] if state.head else [])
        told = "".join(map(Narrator(say, state.rules).summary, lines))
        told = told if len(told) <= _LONGEST_TELLING else told[:_LONGEST_TELLING].rpartition(" ")[0] + "…"
        return Ending(store.tip(), state.clock, told, rulebook.title(say, state.rules), len(state.cast))


def _listed_backup(say: Language, backup: backups.Backup, rank: int) -> ListedBackup:
    """To read years of backups whole would take seconds: old routine ones are checked when restored."""
    ending, is_damaged = None, False
    try:
        ending = _ending(say, backup.path, verify=rank < backups.RECENT or not backup.is_routine)
    except Refusal as refusal:
        is_damaged = refusal.code in SALVAGEABLE
    reason = "upgrade" if backup.reason.startswith(backups.UPGRADE) else backup.reason
    return ListedBackup(key_of(backup.path), backup.made, reason, ending, is_damaged)


def _listed(say: Language, table: Table, key: str, path: Path) -> ListedCampaign:
    ending, fault = None, None
    try:
        unfinished_write.settle(path)
        ending = _ending(say, path, verify=True)
    except Refusal as refusal:
        fault = refusal
    copies = [_listed_backup(say, each, rank) for rank, each in enumerate(live_copy.with_backups(path))]
    # The live copy is worth a line only when the campaign has lost something.
    copies = [
        each
        for each in copies
        if each.reason != live_copy.REASON or (each.ending and not (ending and ending.tip == each.ending.tip))
    ]
    try:
        modified = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    except OSError:
        modified = copies[0].made if copies else datetime.now().astimezone()
    name = folder.shown(path.stem)
    return ListedCampaign(
        key, name, modified, ending, fault, copies, folder.is_demo(path), can_move(table, path)
    )


def listed(say: Language, table: Table) -> list[ListedCampaign]:
    """The one on the table first, then the latest played, and the demonstration last."""
    on_table = table.campaign.key if table.campaign else None
    found = [_listed(say, table, key, path) for key, path in paths(table).items()]
    return sorted(found, key=lambda each: (each.key != on_table, each.is_demo, -each.modified.timestamp()))
