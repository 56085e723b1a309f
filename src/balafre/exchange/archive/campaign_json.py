"""A whole campaign as JSON: the rules it began with, and every entry since."""

import os
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec import Raw

from balafre.base.files import check_size
from balafre.base.refusal import Refusal, located
from balafre.campaign.journal import Journal
from balafre.campaign.migrations.upgrades import upgrade
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.database import FORMAT
from balafre.campaign.storage.store import encode
from balafre.exchange import versioned
from balafre.exchange.archive.audit import Auditor
from balafre.rules.ruleset.loading import verified
from balafre.rules.ruleset.model import Rules

ARCHIVE_BYTES = 500_000_000


class _Archive(versioned.Versioned, frozen=True, kw_only=True, forbid_unknown_fields=True):
    rules: Rules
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
    archive = versioned.load(data, _Archive, "campaign", FORMAT)
    state = State(verified(archive.rules))
    with ExitStack() as unless_sound:
        journal = unless_sound.enter_context(closing(Journal.in_memory(state.rules)))
        with journal.writing() as store:
            auditor = Auditor(store, archive.format)
            for number, raw in enumerate(archive.entries, 1):
                with located("exchange.at-entry", entry=number):
                    state = auditor.admit(state, versioned.parse(raw, Entry))
            upgrade(store, archive.format)
        unless_sound.pop_all()
    return journal
