"""The one function that decides what a player may send.

It reads the player's own character, the names and bodies of those in sight, and nothing else. So no refusal,
suggestion or ambiguity can betray a secret: whatever depends on one is for the GM's preview to say.
"""

from typing import Literal, NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from balafre.base.names import Named, choose, fold, pick
from balafre.base.refusal import Refusal
from balafre.campaign.command_table import COMMANDS
from balafre.campaign.commands import Answer, Attack, Command, Heal, Staunch, kind_of, names_of
from balafre.campaign.state import State
from balafre.rules import allowed, attack, checks, health, parsing
from balafre.rules.character import Character
from balafre.rules.dice import Dice
from balafre.rules.ruleset.model import HUMAN, Rules
from balafre.rules.terms import DAMAGE_TYPES, FIELDS, GRADE_NAMES
from balafre.views.players import in_sight

Sending = Literal["sends", "proposes"]

# Any other field, a new one included, is the GM's to give.
_OPEN_FIELDS = {
    "check": {"name", "answer"},
    "attack": {"attacker", "target", "weapon", "roll", "damage", "type", "at", "aim"},
    "staunch": {"name", "names", "at", "by", "roll"},
    "heal": {"name", "points", "at", "wound", "both", "by", "everywhere"},
}


class Permitted(NamedTuple):
    """The command with its names spelt out, and the id of the character that it is done to."""

    command: Answer | Attack | Staunch | Heal
    target: int


def permitted(
    state: State,
    key: int,
    command: Command,
    how: Sending,
    own_dice: bool,
    picked: bool = False,
) -> Permitted:
    """What the player of character `key` may make of the command; without `own_dice`, Balafre rolls.

    Names that were `picked` from a list are never prefixes: Anna, once out of sight, is not Annabelle.
    """
    kind, own = kind_of(command), state.cast[key]
    if COMMANDS[kind].player != how or to_builtins(command).keys() - _OPEN_FIELDS[kind] - {"kind"}:
        raise Refusal("table.error.forbidden")
    if isinstance(command, Answer):
        return Permitted(_answer(own, command, own_dice), key)
    names = {each: other.name for each, other in state.cast.items() if each == key or in_sight(other)}
    if isinstance(command, Attack):
        if _meant(names, command.attacker, picked) != key:
            raise Refusal("table.error.forbidden")
        if (target := _meant(names, command.target, picked)) == key:
            raise Refusal("table.error.own-target")
        return Permitted(_attack(state.rules, own, state.cast[target], command, own_dice), target)
    assert isinstance(command, Staunch | Heal)
    typed = names_of(command) if isinstance(command, Staunch) else (command.name,)
    if len(typed) != 1:
        raise Refusal("table.error.one-target")
    target = _meant(names, typed[0], picked)
    if not health.can_act(state.rules, own):
        raise Refusal("table.error.cannot-act", name=own.name)
    if command.by is not None and _meant(names, command.by, picked) != key:
        raise Refusal("table.error.forbidden")
    if refusal := allowed.helper_refusal(
        state.rules, own, "heal" if isinstance(command, Heal) else "staunch"
    ):
        raise refusal
    at = None if command.at is None else _place(state.rules, state.cast[target], command.at)
    if isinstance(command, Heal):
        return Permitted(replace(_heal(command, own_dice), name=names[target], at=at, by=own.name), target)
    if not own_dice and command.roll is not None:
        raise Refusal("table.error.balafre-rolls")
    return Permitted(Staunch(names[target], at, by=own.name, roll=_d100(command.roll)), target)


def _meant(names: dict[int, str], typed: str, picked: bool) -> int:
    """The refusal does not echo what was typed: it is the same for a hidden name as for nobody's."""
    for key, name in names.items():
        if name == typed:
            return key
    if picked:
        raise Refusal("table.error.unseen")
    try:
        return choose(typed, {key: [name] for key, name in names.items()}, names, FIELDS["character"])
    except Refusal as refusal:
        if refusal.code == "ambiguous":
            raise
        raise Refusal("table.error.unseen") from None


def _answer(own: Character, command: Answer, own_dice: bool) -> Answer:
    """Where the sheet has no score to roll against, only the player can say."""
    if fold(command.name) != fold(own.name):
        raise Refusal("table.error.forbidden")
    rollable = own.checks and checks.target(own, own.checks[0]) is not None
    if not own_dice and rollable and parsing.check_answer(command.answer) != "roll":
        raise Refusal("table.error.balafre-rolls")
    return replace(command, name=own.name)


def _attack(rules: Rules, own: Character, target: Character, command: Attack, own_dice: bool) -> Attack:
    if not own_dice and (command.roll, command.damage, command.at) != (None, None, None):
        raise Refusal("table.error.balafre-rolls")
    if own.off_stage:
        raise Refusal("table.error.off-stage", name=own.name)
    weapon = attack.armed(rules, own, command.weapon or None, None, command.damage)
    kind = pick(command.type, DAMAGE_TYPES, FIELDS["type"]) if command.type else None
    if kind and weapon.type not in (None, kind):
        raise Refusal("table.error.forbidden")
    if isinstance(command.at, str) and not command.at.strip().isdigit():
        raise Refusal("table.error.at-is-a-die")
    if command.at is not None and command.aim is not None:
        raise Refusal("aim-and-at")
    return Attack(
        own.name,
        target.name,
        roll=_d100(command.roll),
        damage=weapon.damage if isinstance(command.damage, str) else command.damage,
        type=kind,
        at=_d100(command.at),
        aim=None if command.aim is None else parsing.aimed_place(rules, target, command.aim),
        weapon=weapon.name if command.weapon else None,
    )


def _d100(typed: str | int | None) -> int | None:
    return None if typed is None else parsing.d100(typed)


def _heal(command: Heal, own_dice: bool) -> Heal:
    if command.everywhere and (command.at or command.wound or command.both):
        raise Refusal("heal-everywhere-alone")
    if command.points is not None and command.wound is None:
        points = parsing.healing(str(command.points))
        if not own_dice and not (isinstance(points, Dice) and points.rolls):
            raise Refusal("table.error.balafre-rolls")
        return command
    if command.points is not None or command.wound is None or command.at is None:
        raise Refusal("table.error.no-points")
    return replace(command, wound=pick(command.wound, GRADE_NAMES, FIELDS["grade"]))


def locations(rules: Rules) -> dict[str, Named]:
    """The names of every body's, for a proposal whose target may be gone. A human's come first."""
    found: dict[str, Named] = dict(rules.bodies[HUMAN].locations)
    for body in rules.bodies.values():
        found |= {key: place for key, place in body.locations.items() if key not in found}
    return found


def _place(rules: Rules, target: Character, typed: str) -> str:
    """A minor's body answers like any other: that they are one is a secret."""
    body = health.body_of(rules, target)
    return (
        body.at(parsing.d100(typed))
        if typed.strip().isdigit()
        else pick(typed, body.locations, FIELDS["location"])
    )
