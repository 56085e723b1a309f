"""Noting, taking back and correcting entries."""

from balafre.campaign.commands.common import BaseCommand


class Note(BaseCommand, frozen=True):
    """A line in the log. Only a `public` one reaches players."""

    text: str
    public: bool = False


class Undo(BaseCommand, frozen=True):
    pass


class Redo(BaseCommand, frozen=True):
    pass


class Amend(BaseCommand, frozen=True):
    """Change an old entry, and resolve the later ones again. `part` picks an attack of an assault, from 1.

    An empty text takes a value away, as if it had never been given.
    """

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
    aim: str | None = None
    by: str | None = None
    days: int | None = None
    pace: str | None = None
    wound: str | None = None


class Void(BaseCommand, frozen=True):
    """Strike out an old entry, and resolve the later ones again."""

    entry: int
