"""The file of saved sheets, in the user's data folder. It is replaced whole, and never if it is damaged."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec

from balafre.base.files import check_size, read_bytes, write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage import database
from balafre.campaign.storage.folder import data_folder, made_data_folder
from balafre.exchange import versioned
from balafre.rules.sheets import Recruit

# Each format has only added keys, so the earlier ones read as they are.
FORMAT = 3
MOST_DROPPED = 100
_NAME = "bestiary.json"


class Bestiary(versioned.Versioned, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`dropped` is what each replacing or forgetting took away, oldest first: a sheet, or one an edition."""

    creatures: list[Recruit]
    dropped: list[Annotated[list[Recruit], msgspec.Meta(min_length=1)]] = []


def path() -> Path:
    return data_folder() / _NAME


def decode(data: bytes) -> Bestiary:
    return versioned.load(data, Bestiary, "bestiary", FORMAT)


def encode(creatures: list[Recruit], dropped: list[list[Recruit]]) -> bytes:
    document = Bestiary("bestiary", FORMAT, creatures=creatures, dropped=dropped)
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def read() -> Bestiary:
    if not path().exists():
        return Bestiary(creatures=[])
    data = read_bytes(path())
    try:
        return decode(data)
    except Refusal as cause:
        raise Refusal("exchange.bestiary.unreadable", path=path(), cause=cause) from None


@contextmanager
def changing() -> Iterator[Bestiary]:
    """Its lists are to be changed in place. What the file held before is kept as `bestiary.json.bak`."""
    # The table and a command line may save at once.
    with database.guarded(path()), database.locked(made_data_folder() / f".{_NAME}.lock"):
        kept = read()
        yield kept
        data = encode(kept.creatures, kept.dropped[-MOST_DROPPED:])
        check_size(len(data))
        if path().exists():
            write_bytes(path().with_name(f"{_NAME}.bak"), read_bytes(path()), overwrite=True)
        write_bytes(path(), data, overwrite=True)
