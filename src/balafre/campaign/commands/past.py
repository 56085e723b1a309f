"""Taking back and correcting entries."""

from balafre.campaign.commands.common import BaseCommand


class Undo(BaseCommand, frozen=True):
    pass


class Redo(BaseCommand, frozen=True):
    pass


class Amend(BaseCommand, frozen=True):
    """Change an old entry, and resolve the later ones again. `part` picks an attack of an assault, from 1."""

    entry: int
    damage: str | int | None = None
    type: str | None = None
    at: str | int | None = None
    roll: str | int | None = None
    ignore_armour: bool | None = None
    targets: tuple[str, ...] = ()
    weapon: str | None = None
    modifier: int | None = None
    turns: int | None = None
    part: int | None = None


class Void(BaseCommand, frozen=True):
    """Strike out an old entry, and resolve the later ones again."""

    entry: int
