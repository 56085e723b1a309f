"""The order of play, the clock, and blows."""

from balafre.campaign.commands.common import BaseCommand, Number


class Order(BaseCommand, frozen=True):
    """`names` come first, and the others follow as they were. Or each takes their place by `initiative`.

    That is a number, or dice.
    A name without its number stands for all the copies: `Loup` for `Loup 1` and `Loup 2`.
    """

    names: tuple[str, ...] = ()
    initiative: dict[str, Number] = {}


class Next(BaseCommand, frozen=True):
    """Move the marker to the next who has a go; if there is none, end the turn. Or give the go to `name`."""

    name: str = ""


class Turn(BaseCommand, frozen=True):
    turns: int = 1


class Fight(BaseCommand, frozen=True):
    title: str = ""


class Hit(BaseCommand, frozen=True):
    """One blow on one or several targets. `at` is a location, a d100, or `none`.

    With `by`, it is that character's attack, with a `weapon` of theirs, and lands outright.
    """

    targets: tuple[str, ...]
    damage: str | int
    type: str | None = None
    at: str | int | None = None
    ignore_armour: bool = False
    by: str | None = None
    weapon: str | None = None


class Attack(BaseCommand, frozen=True):
    """Skill against CED, then the blow. What is given replaces the attacker's sheet and the dice.

    An attack with an `aim` lands on that location or misses, and is harder.
    """

    attacker: str
    target: str
    roll: str | int | None = None
    skill: int | None = None
    damage: str | int | None = None
    type: str | None = None
    at: str | int | None = None
    ignore_armour: bool = False
    weapon: str | None = None
    modifier: int = 0
    why: str | None = None
    aim: str | None = None


class Assault(BaseCommand, frozen=True):
    """Several attacks as one entry, in order, each with its own rolls. Who cannot attack is passed by."""

    attacks: tuple[Attack, ...]


class Finish(BaseCommand, frozen=True):
    """A finishing blow on someone `asleep`, `drugged`, `tied`, `bound` or `unconscious`."""

    name: str
    situation: str
    penalty: int | None = None
    blind: bool = False
