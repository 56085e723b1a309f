"""A whole campaign as JSON: the rules it began with, and every entry since."""

import os
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec import Raw

from balafre.base.files import check_size
from balafre.base.refusal import Refusal, located
from balafre.campaign.journal import Journal
from balafre.campaign.migrations.upgrades import complete, entries_of_today, rules_of_today
from balafre.campaign.state import State
from balafre.campaign.storage.schema import FORMAT
from balafre.campaign.storage.store import encode
from balafre.exchange import versioned
from balafre.exchange.archive.audit import Auditor
from balafre.rules.ruleset.loading import verified

ARCHIVE_BYTES = 500_000_000


class Archive(versioned.Versioned, frozen=True, kw_only=True, forbid_unknown_fields=True):
    rules: Raw
    entries: list[Raw]


def export_campaign(journal: Journal) -> bytes:
    """One entry a line, so that two exports can be compared. Tokens and request ids are in no entry."""
    with journal.reading() as store:
        rules = encode(store.snapshot("origin").rules)
        entries = b",\n".join(map(encode, store.entries()))
    return b'{"balafre":"campaign","format":%d,\n"rules":%b,\n"entries":[\n%b\n]}\n' % (
        FORMAT,
        rules,
        entries,
    )


def must_be_new(path: Path) -> None:
    if os.path.lexists(path):
        raise Refusal("exchange.error.campaign-exists", path=path)


def read_campaign(data: bytes) -> Journal:
    """The exported campaign, in memory."""
    check_size(len(data), ARCHIVE_BYTES)
    archive = versioned.load(data, Archive, "campaign", FORMAT)
    with versioned.well_formed():
        state = State(verified(rules_of_today(archive.rules, archive.format)))
    with ExitStack() as unless_sound:
        journal = unless_sound.enter_context(closing(Journal.in_memory(state.rules)))
        with journal.writing() as store:
            auditor, entries = (
                Auditor(store, archive.format),
                entries_of_today(archive.entries, archive.format),
            )
            for number in range(1, len(archive.entries) + 1):
                with located("exchange.at-entry", entry=number):
                    with versioned.well_formed():
                        entry = next(entries)
                    state = auditor.admit(state, entry)
            complete(store, archive.format)
        unless_sound.pop_all()
    return journal
