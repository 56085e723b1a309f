"""A proposal, as a phone's form makes it and as the GM's dialog changes it."""

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Attack, Command, Heal, Hit, Staunch
from balafre.campaign.draft import find_in
from balafre.campaign.state import State
from balafre.campaign.storage.proposals import Proposed
from balafre.rules.attack import armed
from balafre.rules.parsing import d100
from balafre.web.forms import Form
from balafre.web.forms.blows import with_critical

_ATTACK_FIELDS = ("weapon", "roll", "damage", "type", "at", "aim")


def proposed(form: Form, own: str) -> Proposed:
    """A phone names its target as it shows them: ids would count those who are hidden."""
    if not (target := form.text("target")):
        raise Refusal("web.error.no-target")
    if form.text("kind") != "attack":
        return _care(form, target)
    roll, damage, at = form.text("roll"), form.text("damage"), form.text("at")
    return Attack(
        own, target, roll=roll, damage=damage, at=at, weapon=form.text("weapon"), aim=form.text("aim")
    )


def _care(form: Form, name: str) -> Staunch | Heal:
    """The fields of a location count only if `how` says that one is healed."""
    if form.text("kind") == "staunch":
        return Staunch(name, form.text("at"), roll=d100(roll) if (roll := form.text("roll")) else None)
    how, points = form.text("how"), form.text("points")
    at, wound = (form.text("at"), form.text("wound")) if how == "place" else (None, None)
    if how == "place" and not at:
        raise Refusal("web.error.heal-where")
    if not (wound or points):
        raise Refusal("table.error.no-points")
    both = bool(at) and form.flag("both")
    return Heal(name, None if wound else points, at, wound, both, everywhere=how == "potion")


def changed(form: Form, asked: Proposed, state: State) -> Command:
    """A dialog that is accepted as it opened changes nothing."""
    target = form.name(state)
    if not isinstance(asked, Attack):
        care = replace(_care(form, target), by=asked.by)
        if isinstance(asked, Heal) and isinstance(care, Heal) and care.points == str(asked.points):
            return replace(care, points=asked.points)
        return care
    typed = {field: form.text(field) for field in _ATTACK_FIELDS if form.changed(field)}
    # The place that the GM has just chosen replaces the other way of choosing one.
    typed |= {
        other: None
        for own, other in (("aim", "at"), ("at", "aim"))
        if typed.get(own) and not typed.get(other)
    }
    modifier, bare = form.whole("modifier") or 0, form.flag("ignore_armour")
    attack = replace(asked, target=target, modifier=modifier, ignore_armour=bare, **typed)
    if form.flag("critical"):
        attack = replace(attack, damage=with_critical(form, _damage(attack, state)))
    return _outright(attack, state) if form.flag("direct") else attack


def _damage(attack: Attack, state: State) -> str:
    """The weapon's, unless some is given."""
    attacker = state.cast[find_in(state, attack.attacker)]
    return str(armed(state.rules, attacker, attack.weapon, 0, attack.damage, attack.type).damage)


def _outright(attack: Attack, state: State) -> Hit:
    return Hit(
        (attack.target,),
        _damage(attack, state),
        attack.type,
        attack.aim or attack.at,
        attack.ignore_armour,
        by=attack.attacker,
        weapon=attack.weapon,
    )
