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
    """`start` the encounter `name` (or `join` it to the present fight), `renew`, `rename` or `delete` it.

    `resize` makes it hold `count` conscious copies of `foe`. Two actions need no name. With `end`, every foe
    leaves the stage but those to `keep` as prisoners, under an effect named in `lang`. With `clear`, dead
    NPCs leave: for the wings if they belong to an encounter, or else for good.
    """

    action: Literal["start", "end", "rename", "delete", "resize", "renew", "clear"]
    name: str = ""
    join: bool = False
    to: str = ""
    foe: str = ""
    count: int | None = None
    keep: tuple[str, ...] = ()
    lang: Literal["fr", "en"] = "en"


class Give(BaseCommand, frozen=True):
    """Hand over `armour`, `helmet`, `bracers`, `greaves`, a weapon by name, or the nameless `weapon`.

    `skill` is the taker's with that weapon, by default the giver's.
    """

    giver: str
    taker: str
    item: str
    skill: int | None = None
