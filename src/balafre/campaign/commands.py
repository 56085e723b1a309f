"""What a GM can ask for. Names are given as typed; an entry keeps the command with them spelt out."""

from typing import Literal

from msgspec import Struct, ValidationError, convert, field

from balafre.base.refusal import Refusal
from balafre.rules.sheets import Recruit, SheetFields

Number = int | float | str


class _Command(
    Struct, frozen=True, tag_field="kind", tag=str.lower, omit_defaults=True, forbid_unknown_fields=True
):
    pass


class Add(Recruit, frozen=True, kw_only=True, tag_field="kind", tag="add"):
    """Add a character. With `number_on`, copies are numbered after those of that name already there."""

    number_on: bool = False


class Import(_Command, frozen=True):
    """Add several characters as one entry."""

    characters: tuple[Recruit, ...]


class Edit(SheetFields, frozen=True, kw_only=True, tag_field="kind", tag="edit"):
    """Change a sheet, or overrule a value or a state. `clear` empties fields of the sheet."""

    rename: str | None = None
    clear: tuple[str, ...] = ()
    hp: Number | None = None
    state: str | None = None
    pools: dict[str, Number] = {}
    wounds: dict[str, tuple[int, int, int]] = {}
    pd: dict[str, int] = {}
    disable: tuple[str, ...] = ()
    enable: tuple[str, ...] = ()
    reopen: tuple[str, ...] = ()
    drop_checks: bool = False
    note: str | None = None


class Remove(_Command, frozen=True):
    """Take one character (`name`) or several (`names`) out of the campaign."""

    name: str = ""
    names: tuple[str, ...] = ()


class Reveal(_Command, frozen=True):
    """Show characters to the players, or `hide` them."""

    names: tuple[str, ...]
    hide: bool = False


class Bench(_Command, frozen=True):
    """Take characters off stage, where time stands still for them."""

    names: tuple[str, ...]


class Enter(_Command, frozen=True):
    """Bring characters on stage, last in the order."""

    names: tuple[str, ...]


class Encounter(_Command, frozen=True):
    """`start` the encounter `name` (or `join` it to the present fight), `rename` it `to`, or `delete` it.

    `resize` makes it hold `count` living copies of `foe`. `end` needs no name: every foe leaves the stage.
    """

    action: Literal["start", "end", "rename", "delete", "resize"]
    name: str = ""
    join: bool = False
    to: str = ""
    foe: str = ""
    count: int | None = None


class Order(_Command, frozen=True):
    """`names` come first, or else those given an `initiative`, highest first. The others follow as they were.

    A name without its number stands for all the copies: `Loup` for `Loup 1` and `Loup 2`.
    """

    names: tuple[str, ...] = ()
    initiative: dict[str, Number] = {}


class Next(_Command, frozen=True):
    """Move the marker to the next who can act; past the last, end the turn."""


class SetWeapon(_Command, frozen=True, tag="weapon"):
    """Give a character a weapon, change what is given of it, or `drop` it."""

    name: str
    weapon: str
    skill: int | None = None
    damage: str | int | None = None
    type: str | None = None
    hands: str | None = None
    drop: bool = False


class SetEffect(_Command, frozen=True, tag="effect"):
    """Lay an effect on characters, or `end` it. `lose` and `gain` are dice, for each end of turn."""

    names: tuple[str, ...]
    label: str
    turns: int | None = None
    ca: int | None = None
    ced: int | None = None
    penalty: int | None = None
    lose: str | int | None = None
    gain: str | int | None = None
    helpless: bool = False
    end: bool = False


class Ask(_Command, frozen=True):
    """Leave a check waiting on each of `names`; without names, on the conscious players' characters."""

    label: str
    names: tuple[str, ...] = ()
    skill: int | None = None
    using: str | None = field(default=None, name="with")
    modifier: int = 0


class Hit(_Command, frozen=True):
    """One blow on one or several targets. `at` is a location, a d100, or `none`."""

    targets: tuple[str, ...]
    damage: str | int
    type: str | None = None
    at: str | int | None = None
    ignore_armour: bool = False


class Attack(_Command, frozen=True):
    """Skill against CED, then the blow. What is given replaces the attacker's sheet and the dice."""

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


class Assault(_Command, frozen=True):
    """Several attacks as one entry, in order, each with its own rolls. Who cannot attack is passed by."""

    attacks: tuple[Attack, ...]


class Finish(_Command, frozen=True):
    """A finishing blow on someone `asleep`, `drugged`, `tied` or `bound`."""

    name: str
    situation: str
    penalty: int | None = None
    blind: bool = False


class Answer(_Command, frozen=True, tag="check"):
    """Answer the oldest waiting check with `pass`, `fail`, `roll` or a die's face."""

    name: str
    answer: str | int


class RollChecks(_Command, frozen=True, tag="checks"):
    """Roll every waiting check of `names`; without names, of the NPCs on stage."""

    names: tuple[str, ...] = ()


class Turn(_Command, frozen=True):
    turns: int = 1


class Fight(_Command, frozen=True):
    title: str = ""


class Staunch(_Command, frozen=True):
    """Bandage one character (`name`) or several (`names`)."""

    name: str = ""
    at: str | None = None
    names: tuple[str, ...] = ()


class Heal(_Command, frozen=True):
    """Global PV, one pool (`at`), `both` at once, or one `wound` at a location. `points` may be dice."""

    name: str
    points: Number | None = None
    at: str | None = None
    wound: str | None = None
    both: bool = False


class Wake(_Command, frozen=True):
    name: str


class Rest(_Command, frozen=True):
    """Without names, everyone alive and on stage rests."""

    days: int
    names: tuple[str, ...] = ()


class Repair(_Command, frozen=True):
    name: str
    pd: int | None = None


class ChangeRules(_Command, frozen=True, tag="rules"):
    """From now on, play by the rules file whose text is `toml`, or with these `settings`, or both."""

    settings: dict[str, Number] = {}
    toml: str | None = None


class Undo(_Command, frozen=True):
    pass


class Redo(_Command, frozen=True):
    pass


class Amend(_Command, frozen=True):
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


class Void(_Command, frozen=True):
    """Strike out an old entry, and resolve the later ones again."""

    entry: int


Action = (
    Add | Import | Edit | Remove | Reveal | Bench | Enter | Encounter | Order | Next
    | Hit | Attack | Assault | Finish | Answer | RollChecks | Turn | Fight | SetWeapon | SetEffect | Ask
    | Staunch | Heal | Wake | Rest | Repair | ChangeRules
)  # fmt: skip
Correction = Amend | Void
Command = Action | Correction | Undo | Redo


def kind_of(command: Command) -> str:
    return str(command.__struct_config__.tag)


def names_of(command: Remove | Staunch) -> tuple[str, ...]:
    """Whether they were given as `name` or as `names`."""
    return (command.name, *command.names) if command.name else command.names


def parse_command(fields: object) -> Command:
    """From JSON-like data with a `kind`."""
    try:
        command: Command = convert(fields, Command)
    except ValidationError as error:
        raise Refusal("bad-command", detail=str(error)) from None
    return command
