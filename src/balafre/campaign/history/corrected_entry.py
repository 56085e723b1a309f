"""An entry as the corrected past has it.

A correction stores one for each entry that it changes. So the entries that stand, each in its latest
retelling, lead from the empty table to today's, and telling them calls no rule.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from balafre.base.numbers import decode_fraction, encode_fraction
from balafre.campaign import commands as c
from balafre.campaign.state import Change, Entry, Lost


class CheckId(NamedTuple):
    """A check is known by the entry that raised it, its kind, and its rank among those that share both."""

    entry: int
    kind: str
    rank: int = 0


# For each character, the checks that an entry is for, in the order of its dice.
Answers = dict[int, tuple[CheckId, ...]]


class Retelling(Struct, frozen=True, omit_defaults=True):
    """A correction may retell itself, to list the entries that today's `rulings` alone have changed.

    `by_position` marks the entry corrected in format 1, whose location rolls went by place, not by target.
    """

    entry: Entry
    voided: bool = False
    lost: Lost | None = None
    answers: Answers = {}
    by_position: bool = False
    rulings: tuple[int, ...] = ()


def encode(retelling: Retelling) -> Raw:
    return Raw(msgspec.json.encode(retelling, enc_hook=encode_fraction))


def decode(raw: Raw) -> Retelling:
    return msgspec.json.decode(raw, type=Retelling, dec_hook=decode_fraction)


def retellings(correction: Entry) -> Iterator[tuple[int, Retelling]]:
    return ((number, decode(raw)) for number, raw in correction.retold.items())


def changed_by_rulings(correction: Entry) -> tuple[int, ...]:
    """The entries that came out otherwise only because a ruling has been mended since they were played."""
    own = correction.retold.get(correction.id)
    return () if own is None else decode(own).rulings


def is_correction(entry: Entry) -> bool:
    return isinstance(entry.command, c.Amend | c.Void)


def without_effect(entry: Entry) -> Entry:
    return replace(entry, dice={}, steps=(), before=Change(), after=Change(), retold={})


def as_told(entry: Entry, raw: Raw | None) -> Retelling:
    """A correction has no effect of its own there: it lies in the entries that it retold."""
    if raw is not None:
        return decode(raw)
    return Retelling(without_effect(entry) if is_correction(entry) else entry)
