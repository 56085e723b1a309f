"""The blow form: a bare blow, an attack, or an assault by or on several."""

from itertools import cycle

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Assault, Attack, Hit
from balafre.campaign.state import State
from balafre.rules import attack
from balafre.rules.blow import NOWHERE
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import WEAPON_TYPES
from balafre.web.forms.form import Form


def read(form: Form, state: State) -> Hit | Attack | Assault:
    """A `direct` blow is the attacker's, and has landed already."""
    damage, kind, bare = form.text("damage"), form.text("type"), form.flag("ignore_armour")
    at, aim = location(form)
    if not form.flag("attacker") or form.flag("direct"):
        if damage is None:
            raise Refusal("web.error.no-damage")
        hit = Hit(form.names(state), with_critical(form, damage), kind, at or aim, bare)
        if not form.flag("attacker"):
            return hit
        # A fireball carries no weapon's venom.
        weapon = _weapon(form, form.ids("attacker")[0]) if kind in (None, *WEAPON_TYPES) else None
        return replace(hit, by=form.name(state, "attacker"), weapon=weapon)
    shared = Attack("", "", form.text("roll"), form.whole("skill"), damage, kind, at, bare, aim=aim)
    if modifier := form.whole("modifier"):
        shared = replace(shared, modifier=modifier, why=form.text("why"))
    attacks = tuple(_attack(form, state, shared, key, target) for key, target in pairs(form, state))
    return attacks[0] if len(attacks) == 1 else Assault(attacks)


def location(form: Form) -> tuple[str | None, str | None]:
    """Where the blow falls, or else where it is aimed."""
    named = form.text("at")
    if form.flag("aiming") and named not in (None, NOWHERE):
        return None, named
    return form.text("d100") or named, None


def _attack(form: Form, state: State, shared: Attack, key: int, target: str) -> Attack:
    attacker, weapon = state.cast[key], _weapon(form, key)
    damage = shared.damage
    if form.flag("critical"):
        held = attack.armed(state.rules, attacker, weapon, shared.skill, damage, shared.type)
        damage = with_critical(form, str(held.damage))
    return replace(shared, attacker=attacker.name, target=target, weapon=weapon, damage=damage)


def with_critical(form: Form, damage: str) -> str:
    """As dice, so that the log shows the sum and a correction can change it."""
    match form.text("critical"):
        case "double":
            return f"({parse_dice(damage)})*2"
        case "half":
            return f"({parse_dice(damage)})/2"
        case "highest":
            return str(parse_dice(damage).highest)
    return damage


def pairs(form: Form, state: State) -> list[tuple[int, str]]:
    """One attacker strikes every target. Several take the targets in turn, unless `aim.<id>` names theirs."""
    attackers = dict(zip(form.ids("attacker"), form.names(state, "attacker"), strict=True))
    if not (chosen := form.names(state)):
        raise Refusal("nobody")
    targets = [name for name in chosen if name not in attackers.values()] or list(chosen)
    if len(attackers) == 1:
        return [(key, target) for key in attackers for target in targets]
    return [
        (key, form.name(state, f"aim.{key}") if form.flag(f"aim.{key}") else target)
        for key, target in zip(attackers, cycle(targets))
    ]


def _weapon(form: Form, attacker: int) -> str | None:
    return form.text(f"weapon.{attacker}") or form.text("weapon")
