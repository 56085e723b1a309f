"""Who is in the campaign, and who is on stage."""

from typing import Literal

from balafre.campaign.commands.common import BaseCommand
from balafre.rules.sheets import Recruit


class Add(Recruit, frozen=True, kw_only=True, tag_field="kind", tag="add"):
    """Add a character. With `number_on`, copies are numbered after those of that name already there."""

    number_on: bool = False


class Import(BaseCommand, frozen=True):
    """Add several characters as one entry."""

    characters: tuple[Recruit, ...]


class Remove(BaseCommand, frozen=True):
    """Take one character (`name`) or several (`names`) out of the campaign."""

    name: str = ""
    names: tuple[str, ...] = ()


class Reveal(BaseCommand, frozen=True):
    """Show characters to the players, or `hide` them."""

    names: tuple[str, ...]
    hide: bool = False


class Bench(BaseCommand, frozen=True):
    """Take characters off stage, where time stands still for them."""

    names: tuple[str, ...]


class Enter(BaseCommand, frozen=True):
    """Bring characters on stage, last in the order."""

    names: tuple[str, ...]


class Encounter(BaseCommand, frozen=True):
    """`start` the encounter `name` (or `join` it to the present fight), `rename` it `to`, or `delete` it.

    `resize` makes it hold `count` living copies of `foe`. `end` needs no name: every foe leaves the stage.
    """

    action: Literal["start", "end", "rename", "delete", "resize"]
    name: str = ""
    join: bool = False
    to: str = ""
    foe: str = ""
    count: int | None = None
