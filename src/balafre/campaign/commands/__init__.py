"""What a GM can ask for. Names are given as typed; an entry keeps the command with them spelt out."""

from msgspec import ValidationError, convert

from balafre.base.refusal import Refusal
from balafre.campaign.commands.cast import (
    Add as Add,
    Bench as Bench,
    Encounter as Encounter,
    Enter as Enter,
    Give as Give,
    Import as Import,
    Remove as Remove,
    Reveal as Reveal,
)
from balafre.campaign.commands.common import Number as Number
from balafre.campaign.commands.condition import (
    Answer as Answer,
    Ask as Ask,
    ChangeRules as ChangeRules,
    Edit as Edit,
    Heal as Heal,
    Repair as Repair,
    Rest as Rest,
    RollChecks as RollChecks,
    SetEffect as SetEffect,
    SetWeapon as SetWeapon,
    Staunch as Staunch,
    Wake as Wake,
)
from balafre.campaign.commands.fight import (
    Assault as Assault,
    Attack as Attack,
    Fight as Fight,
    Finish as Finish,
    Hit as Hit,
    Next as Next,
    Order as Order,
    Turn as Turn,
)
from balafre.campaign.commands.past import (
    Amend as Amend,
    Note as Note,
    Redo as Redo,
    Undo as Undo,
    Void as Void,
)

Action = (
    Add | Import | Edit | Remove | Reveal | Bench | Enter | Encounter | Order | Next
    | Hit | Attack | Assault | Finish | Answer | RollChecks | Turn | Fight | SetWeapon | SetEffect | Ask
    | Staunch | Heal | Wake | Rest | Repair | ChangeRules | Give | Note
)  # fmt: skip
Correction = Amend | Void
Command = Action | Correction | Undo | Redo


def kind_of(command: Command) -> str:
    return str(command.__struct_config__.tag)


def names_of(command: Remove | Staunch | Edit) -> tuple[str, ...]:
    """Whether they were given as `name` or as `names`."""
    return (command.name, *command.names) if command.name else command.names


def parse_command(fields: object) -> Command:
    """From JSON-like data with a `kind`."""
    try:
        command: Command = convert(fields, Command)
    except ValidationError as error:
        raise Refusal("bad-command", detail=str(error)) from None
    return command
