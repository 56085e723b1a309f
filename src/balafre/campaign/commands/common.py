"""What all commands share."""

from msgspec import Struct

Number = int | float | str


class BaseCommand(
    Struct, frozen=True, tag_field="kind", tag=str.lower, omit_defaults=True, forbid_unknown_fields=True
):
    pass
