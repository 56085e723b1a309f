"""Getting an evening back: the sound part of a damaged campaign, or a backup in the campaign's place."""

from contextlib import ExitStack, closing, suppress
from itertools import chain, count, takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from balafre.base.refusal import Refusal
from balafre.campaign.journal import Journal
from balafre.campaign.migrations import upgrades
from balafre.campaign.state import Entry, State, arrived_by
from balafre.campaign.storage import backups, damaged_file, live_copy, moving, proposals
from balafre.campaign.storage.damaged_file import SoundParts
from balafre.campaign.storage.store import Store


class Salvaged(NamedTuple):
    """`journal` is in memory, and ends with entry `kept`. Those up to `last` are lost, and unless `complete`,
    perhaps more. `readable` has the lost ones that can still be told, so that the GM can play them again.
    """

    journal: Journal
    kept: int
    last: int
    complete: bool
    readable: dict[int, Entry]

    def close(self) -> None:
        self.journal.close()


class Further(NamedTuple):
    path: Path
    head: int


def salvage(path: Path) -> Salvaged:
    """Every entry before the first damaged one. The file is left as it is."""
    found = damaged_file.read(path)
    if (first_rules := _first_rules(found)) is None:
        raise Refusal("nothing-to-salvage", path=path)
    version = found.format or _likely_format(found)
    state = State(upgrades.rules_of_today(json.encode(first_rules), version))
    with ExitStack() as unless_sound:
        journal = unless_sound.enter_context(closing(Journal.in_memory(state.rules)))
        with journal.writing() as store:
            sound = (found.entries[number] for number in takewhile(found.entries.__contains__, count(1)))
            for entry in upgrades.entries_of_today(sound, version):
                store.append(entry, state := state.after(entry), found.requests.get(entry.id))
            upgrades.complete(store, version)
            _keep_players(store, found)
            later = _told(store, {key: body for key, body in found.entries.items() if key > state.head})
        unless_sound.pop_all()
    return Salvaged(journal, state.head, found.last, found.complete, later)


def _keep_players(store: Store, found: SoundParts) -> None:
    """Their links and their answers, but for someone whose arrival is lost: their id may go to another."""
    head = store.head()
    for key, token in found.tokens.items():
        if arrived_by(key) <= head:
            store.set_token(key, token)
    for proposal, request, verdict in found.answered:
        if max(proposal.entry, arrived_by(proposal.sender), arrived_by(proposal.target)) <= head:
            proposals.add(store, proposal, request)
            proposals.update(store, proposal, verdict)


def _told(store: Store, lost: dict[int, bytes]) -> dict[int, Entry]:
    """Past a gap they cannot be upgraded, but what an entry says of itself reads in any format."""
    told = {}
    for number, body in lost.items():
        with suppress(Refusal):
            told[number] = store.parse(body, Entry)
    return told


def _first_rules(found: SoundParts) -> object:
    """Failing their own snapshot: those that were first changed, or else those that never were."""
    origin, recent = ([json.decode(found.snapshots.get(name, b"{}"))] for name in ("origin", "recent"))
    befores = (json.decode(body).get("before", {}) for body in found.entries.values())
    return next((each["rules"] for each in chain(origin, befores, recent) if "rules" in each), None)


def _likely_format(found: SoundParts) -> int:
    """Format 1 has neither retellings nor departures, and entries say their format from the third on.

    To guess too old a one is harmless: an upgrade then finds nothing to add.
    """
    entries = [json.decode(body) for body in found.entries.values()]
    least = 2 if any("retold" in each or "departed" in each.get("after", {}) for each in entries) else 1
    return max([least, *(int(each.get("format", 1)) for each in entries)])


def furthest_backup(path: Path, salvaged: Salvaged) -> Further | None:
    """Of the sound backups that hold all that was salvaged and more, the longest, then the latest."""
    with salvaged.journal.reading() as store:
        kept = backups.checksums(store)
    longer = []
    for backup in live_copy.with_backups(path):
        with suppress(Refusal), backups.looking_into(backup.path) as copy:
            if copy.head() > salvaged.kept:
                longer.append(Further(backup.path, copy.head()))
    for each in sorted(longer, key=lambda each: -each.head):
        # One of an older format has the same entries only once upgraded.
        with suppress(Refusal), closing(Journal.open(each.path)) as saved, saved.reading() as copy:
            if backups.holds(copy, kept):
                copy.verify()
                return each
    return None


def salvage_in_place(path: Path) -> Path:
    """Returns where the damaged file now is, among the campaign's backups."""
    with closing(salvage(path)) as salvaged:
        return moving.replace(path, salvaged.journal.copy_to)


def restore(path: Path, backup: backups.Backup) -> None:
    """What is at `path` joins its backups. Players keep today's links, wherever they mean the same person."""
    with closing(_in_memory(backup.path)) as restored:
        # What was set aside has today's links already, and the file that took its place may not.
        if backup.reason not in backups.SET_ASIDE:
            newer = list(takewhile(backup.path.__ne__, (each.path for each in live_copy.with_backups(path))))
            for other in (*reversed(newer[: backups.RECENT]), path):
                with suppress(Refusal):
                    _take_links(restored, other)
        with restored.writing() as store:
            proposals.drop_waiting(store)
        moving.replace(path, restored.copy_to)


def _in_memory(backup: Path) -> Journal:
    try:
        with closing(Journal.open(backup)) as saved:
            return saved.in_memory_copy()
    except Refusal as refusal:
        if refusal.code in ("campaign-damaged", "not-a-campaign"):
            raise Refusal("recovery.backup-damaged") from None
        raise


def _take_links(restored: Journal, newer: Path) -> None:
    """A link that the newer file lacks was revoked, be it on another machine."""
    with backups.looking_into(newer) as theirs, restored.writing() as store:
        tokens = theirs.tokens()
        for key in tokens.keys() | store.tokens().keys():
            if store.fingerprint(arrived_by(key)) == theirs.fingerprint(arrived_by(key)):
                store.set_token(key, tokens.get(key))
