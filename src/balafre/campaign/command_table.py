"""The one table of commands: what resolves each, what of it can be amended, and who may send it."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.draft import Draft

Handler = Callable[[Draft, Any], c.Action]


class Row(NamedTuple):
    """`handler` is a function of `handlers/`, imported when needed. The journal's own commands have none.

    `amendable` says which of the command's fields each field of an `Amend` replaces.
    The GM may send anything. A player `sends` it for their own character, `proposes` it, or does neither.
    """

    type: type[c.Command]
    handler: str = ""
    amendable: Mapping[str, str] = {}
    player: Literal["sends", "proposes"] | None = None


_BLOW = {"damage": "damage", "type": "type", "at": "at", "ignore_armour": "ignore_armour"}
_ATTACK = _BLOW | {"roll": "roll", "targets": "target", "weapon": "weapon", "modifier": "modifier"}
_ONE, _SEVERAL = {"targets": "name"}, {"targets": "names"}

_ROWS = (
    Row(c.Add, "cast.add"),
    Row(c.Import, "cast.add_many"),
    Row(c.Remove, "cast.remove"),
    Row(c.Edit, "edit.edit"),
    Row(c.Reveal, "edit.reveal", _SEVERAL),
    Row(c.Bench, "presence.bench", _SEVERAL),
    Row(c.Enter, "presence.enter", _SEVERAL),
    Row(c.Encounter, "encounters.encounter"),
    Row(c.Order, "turns.set_order"),
    Row(c.Next, "turns.next_to_act"),
    Row(c.Turn, "turns.turn", {"turns": "turns"}),
    Row(c.Fight, "turns.fight"),
    Row(c.Hit, "blows.hit", _BLOW | {"targets": "targets"}),
    Row(c.Attack, "blows.attack", _ATTACK, "proposes"),
    Row(c.Assault, "blows.assault", _ATTACK),
    Row(c.Finish, "blows.finish", _ONE),
    Row(c.Answer, "checks.answer", _ONE | {"roll": "answer"}, "sends"),
    Row(c.RollChecks, "checks.roll_all"),
    Row(c.Ask, "checks.ask", _SEVERAL | {"modifier": "modifier"}),
    Row(c.SetWeapon, "weapons.weapon", _ONE | {"damage": "damage", "type": "type"}),
    Row(c.SetEffect, "effects.effect", _SEVERAL | {"turns": "turns"}),
    Row(c.Staunch, "care.staunch", _ONE | {"at": "at"}, "proposes"),
    Row(c.Heal, "care.heal", _ONE | {"damage": "points", "at": "at"}, "proposes"),
    Row(c.Wake, "care.wake", _ONE),
    Row(c.Rest, "care.rest"),
    Row(c.Repair, "care.repair", _ONE),
    Row(c.ChangeRules, "rules_change.change_rules"),
    Row(c.Undo),
    Row(c.Redo),
    Row(c.Amend),
    Row(c.Void),
)
COMMANDS: Mapping[str, Row] = {str(row.type.__struct_config__.tag): row for row in _ROWS}
AMENDABLE = {kind: row.amendable for kind, row in COMMANDS.items() if row.amendable}


@cache
def handler_of(kind: str) -> Handler:
    module, _, name = COMMANDS[kind].handler.partition(".")
    handler: Handler = getattr(import_module(f"balafre.campaign.handlers.{module}"), name)
    return handler


def perform(draft: Draft, command: c.Action) -> c.Action:
    """Resolve the command into the draft, and return it with its names spelt out."""
    return handler_of(c.kind_of(command))(draft, command)


def part_of(command: c.Command, part: int | None) -> c.Command:
    """What holds the amendable fields: the command, or one attack of an assault."""
    if not isinstance(command, c.Assault):
        if part is not None:
            raise Refusal("amend-no-parts")
        return command
    if part is None or not 1 <= part <= len(command.attacks):
        raise Refusal("amend-part", count=len(command.attacks))
    return command.attacks[part - 1]


def with_changes(command: c.Command, changes: Mapping[str, Any], part: int | None = None) -> c.Command:
    """`changes` go by the command's own fields. A new `name` replaces all `names`."""
    if isinstance(command, c.Staunch) and "name" in changes:
        command = replace(command, names=())
    changed = replace(part_of(command, part), **changes)
    if isinstance(command, c.Assault) and isinstance(changed, c.Attack):
        attacks = (changed if rank == part else each for rank, each in enumerate(command.attacks, 1))
        return c.Assault(tuple(attacks))
    return changed
