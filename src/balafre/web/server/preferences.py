"""What the GM chose under “Players”, kept in the data folder from one evening to the next."""

from contextlib import suppress

import msgspec

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage.folder import data_folder, made_data_folder

_NAME = "table.json"


class Preferences(msgspec.Struct, omit_defaults=True):
    """`public_url` is only offered again: a tunnel's address seldom outlives its evening."""

    address: str | None = None
    public_url: str | None = None
    public_in_use: bool = False
    balafre_rolls: bool = False

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode((data_folder() / _NAME).read_bytes(), type=cls)
        except (OSError, ValueError):
            return cls()

    def save(self) -> None:
        """Where they cannot be saved, they hold until the table stops."""
        with suppress(Refusal):
            write_bytes(made_data_folder() / _NAME, msgspec.json.encode(self), overwrite=True)
