"""The one table of commands: what resolves each, what of it can be amended, and who may send it."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.draft import Draft
from balafre.campaign.state import Entry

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
    # It brings characters into the cast.
    arrival: bool = False
    # Someone is struck, or might have been.
    blow: bool = False
    # Time may pass, for everyone: each one's steps go under their name.
    time: bool = False
    # Of those whom it is for, it passes by any for whom it has no point.
    group: bool = False
    correction: bool = False
    # An undo or a redo.
    reversal: bool = False


_BLOW = {"damage": "damage", "type": "type", "at": "at", "ignore_armour": "ignore_armour", "weapon": "weapon"}
_ATTACK = _BLOW | {"roll": "roll", "targets": "target", "modifier": "modifier", "aim": "aim"}
_ONE, _SEVERAL = {"targets": "name"}, {"targets": "names"}
_CARE = _ONE | {"at": "at", "by": "by"}

_ROWS = (
    Row(c.Add, "cast.add", arrival=True),
    Row(c.Import, "cast.add_many", arrival=True),
    Row(c.Remove, "cast.remove"),
    Row(c.Edit, "edit.edit"),
    Row(c.Reveal, "edit.reveal", _SEVERAL),
    Row(c.Bench, "presence.bench", _SEVERAL),
    Row(c.Enter, "presence.enter", _SEVERAL),
    Row(c.Encounter, "encounters.encounter"),
    Row(c.Give, "loot.give", {"targets": "taker"}),
    Row(c.Order, "order.set_order"),
    Row(c.Next, "turns.next_to_act", time=True),
    Row(c.Turn, "turns.turn", {"turns": "turns"}, time=True),
    Row(c.Fight, "turns.fight"),
    Row(c.Hit, "blows.hit", _BLOW | {"targets": "targets", "by": "by"}, blow=True),
    Row(c.Attack, "blows.attack", _ATTACK, "proposes", blow=True),
    Row(c.Assault, "blows.assault", _ATTACK, blow=True),
    Row(c.Finish, "blows.finish", _ONE, blow=True),
    Row(c.Answer, "checks.answer", _ONE | {"roll": "answer"}, "sends"),
    Row(c.RollChecks, "checks.roll_all", group=True),
    Row(c.Ask, "checks.ask", _SEVERAL | {"modifier": "modifier"}, group=True),
    Row(c.SetWeapon, "weapons.weapon", _ONE | {"damage": "damage", "type": "type"}),
    Row(
        c.SetEffect,
        "effects.effect",
        _SEVERAL | {"turns": "turns", "days": "days", "type": "type"},
        group=True,
    ),
    Row(c.Staunch, "care.staunch", _CARE | {"roll": "roll"}, "proposes", group=True),
    Row(c.Heal, "care.heal", _CARE | {"damage": "points", "wound": "wound"}, "proposes"),
    Row(c.Wake, "care.wake", _ONE),
    Row(c.Rest, "care.rest", {"days": "days", "pace": "pace"}, time=True, group=True),
    Row(c.Repair, "care.repair", _ONE),
    Row(c.ChangeRules, "rules_change.change_rules"),
    Row(c.Note, "notes.note"),
    Row(c.Undo, reversal=True),
    Row(c.Redo, reversal=True),
    Row(c.Amend, correction=True),
    Row(c.Void, correction=True),
)
COMMANDS: Mapping[str, Row] = {str(row.type.__struct_config__.tag): row for row in _ROWS}
AMENDABLE = {kind: row.amendable for kind, row in COMMANDS.items() if row.amendable}
CORRECTIONS = frozenset(kind for kind, row in COMMANDS.items() if row.correction)
REVERSALS = frozenset(kind for kind, row in COMMANDS.items() if row.reversal)
# After one of these, earlier entries may be told otherwise: corrected, or with names that are gone.
RETELLING = CORRECTIONS | {"rules"}


def row_of(entry: Entry) -> Row:
    return COMMANDS[entry.kind]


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


def _displaced(holder: c.Command, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Of two fields that exclude each other, the one amended replaces the other."""
    rivals = {"aim": "at", "at": "aim", "days": "turns", "turns": "days"}
    given = (field for field, value in changes.items() if value is not None)
    return {rivals[field]: None for field in given if hasattr(holder, rivals.get(field, ""))}


def with_changes(command: c.Command, changes: Mapping[str, Any], part: int | None = None) -> c.Command:
    """`changes` go by the command's own fields. A new `name` replaces all `names`."""
    if isinstance(command, c.Staunch) and "name" in changes:
        command = replace(command, names=())
    holder = part_of(command, part)
    changed = replace(holder, **(_displaced(holder, changes) | dict(changes)))
    if isinstance(command, c.Assault) and isinstance(changed, c.Attack):
        attacks = (changed if rank == part else each for rank, each in enumerate(command.attacks, 1))
        return c.Assault(tuple(attacks))
    return changed
