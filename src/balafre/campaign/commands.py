"""What a GM can ask for. Names are given as typed; an entry keeps the command with them spelt out."""

from msgspec import Struct, ValidationError, convert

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
    name: str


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


class Turn(_Command, frozen=True):
    turns: int = 1


class Fight(_Command, frozen=True):
    title: str = ""


class Staunch(_Command, frozen=True):
    name: str
    at: str | None = None


class Heal(_Command, frozen=True):
    """Global PV, one pool (`at`), or one `wound` at a location."""

    name: str
    points: Number | None = None
    at: str | None = None
    wound: str | None = None


class Wake(_Command, frozen=True):
    name: str


class Rest(_Command, frozen=True):
    """Without names, everyone alive rests."""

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
    """Change an old entry, and resolve the later ones again."""

    entry: int
    damage: str | int | None = None
    type: str | None = None
    at: str | int | None = None
    roll: str | int | None = None
    ignore_armour: bool | None = None
    targets: tuple[str, ...] = ()


class Void(_Command, frozen=True):
    """Strike out an old entry, and resolve the later ones again."""

    entry: int


Action = (
    Add | Import | Edit | Remove | Hit | Attack | Finish | Answer | Turn | Fight
    | Staunch | Heal | Wake | Rest | Repair | ChangeRules
)  # fmt: skip
Correction = Amend | Void
Command = Action | Correction | Undo | Redo


def kind_of(command: Command) -> str:
    return str(command.__struct_config__.tag)


def parse_command(fields: object) -> Command:
    """From JSON-like data with a `kind`."""
    try:
        command: Command = convert(fields, Command)
    except ValidationError as error:
        raise Refusal("bad-command", detail=str(error)) from None
    return command
