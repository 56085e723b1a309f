"""Changes to one's sheet or condition, other than by a blow."""

from msgspec import field

from balafre.campaign.commands.common import BaseCommand, Number
from balafre.rules.sheets import SheetFields


class Edit(SheetFields, frozen=True, kw_only=True, tag_field="kind", tag="edit"):
    """Change a sheet, or overrule a value or a state. `clear` empties fields of the sheet.

    With `names`, the same change is made to each.
    """

    name: str = ""
    names: tuple[str, ...] = ()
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


class SetWeapon(BaseCommand, frozen=True, tag="weapon"):
    """Give a character a weapon, change what is given of it, or `drop` it."""

    name: str
    weapon: str
    skill: int | None = None
    damage: str | int | None = None
    type: str | None = None
    hands: str | None = None
    drop: bool = False
    effect: str | None = None


class SetEffect(BaseCommand, frozen=True, tag="effect"):
    """Lay an effect on characters, or `end` it. `lose` and `gain` are dice, for each turn or day."""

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
    type: str | None = None
    days: int | None = None


class Ask(BaseCommand, frozen=True):
    """Leave a check waiting on each of `names`; without names, on the conscious players' characters."""

    label: str
    names: tuple[str, ...] = ()
    skill: int | None = None
    using: str | None = field(default=None, name="with")
    modifier: int = 0


class Answer(BaseCommand, frozen=True, tag="check"):
    """Answer the oldest waiting check with `pass`, `fail`, `roll` or a die's face."""

    name: str
    answer: str | int


class RollChecks(BaseCommand, frozen=True, tag="checks"):
    """Roll every waiting check of `names`; without names, of the NPCs on stage."""

    names: tuple[str, ...] = ()


class Staunch(BaseCommand, frozen=True):
    """Bandage one character (`name`) or several (`names`). `by` a helper, it is first aid."""

    name: str = ""
    at: str | None = None
    names: tuple[str, ...] = ()
    by: str | None = None
    roll: str | int | None = None


class Heal(BaseCommand, frozen=True):
    """Global PV, one pool (`at`), `both` at once, `everywhere`, or one `wound` at a location.

    `points` may be dice. `by` is the helper.
    """

    name: str
    points: Number | None = None
    at: str | None = None
    wound: str | None = None
    both: bool = False
    everywhere: bool = False
    by: str | None = None


class Wake(BaseCommand, frozen=True):
    name: str


class Rest(BaseCommand, frozen=True):
    """Without names, everyone alive and on stage rests, and the days go by.

    `pace` is `march`, `rest` or `nursed`.
    """

    days: int
    names: tuple[str, ...] = ()
    pace: str | None = None


class Repair(BaseCommand, frozen=True):
    name: str
    pd: int | None = None


class ChangeRules(BaseCommand, frozen=True, tag="rules"):
    """From now on, play by the rules file whose text is `toml`, or with these `settings`, or both.

    A setting may be any dotted key that holds one value. `move` gives, for a location that the new rules
    drop, the one that takes its injuries.
    """

    settings: dict[str, Number] = {}
    toml: str | None = None
    move: dict[str, str] = {}
