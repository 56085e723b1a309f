"""Blows, attacks and finishing blows."""

from collections import Counter

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import pick, tidy
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Assault, Attack, Finish, Hit
from balafre.campaign.draft import Draft
from balafre.rules import allowed, attack as attacks, checks, parsing, weapons
from balafre.rules.blow import strike
from balafre.rules.dice import Roller
from balafre.rules.steps import step
from balafre.rules.terms import FIELDS, HELPLESS


def hit(draft: Draft, command: Hit) -> Hit:
    keys, blows = draft.find_some(command.targets), []
    for rank, key in enumerate(keys, 1):
        target = draft.cast[key]
        blows.append(
            parsing.blow(draft.rules, target, command.damage, command.type, command.at, command.ignore_armour)
        )
        draft.keep(key, strike(draft.rules, target, blows[-1], draft.roller, draft.ranks.get(key, rank)))
    # Words that mean different locations on different bodies stay as they were typed.
    at = blows[0].at if len({blow.at for blow in blows}) == 1 else command.at
    return replace(command, targets=draft.spelt(keys), damage=str(blows[0].damage), type=blows[0].type, at=at)


def attack(draft: Draft, command: Attack) -> Attack:
    return _attack(draft, command, draft.roller)


def _attack(draft: Draft, command: Attack, roller: Roller) -> Attack:
    first, second = draft.find_each((command.attacker, command.target))
    rules, attacker, target = draft.rules, draft.cast[first], draft.cast[second]
    weapon = attacks.armed(rules, attacker, command.weapon, command.skill, command.damage, command.type)
    # An amendment may bring a prefix, but a weapon that the entry's steps name is spelt out.
    played = draft.recorded.steps if draft.recorded else ()
    if command.weapon and any(told.values.get("weapon") == command.weapon for told in played):
        draft.must_be_the_same(command.weapon, weapon.name)
    assert weapon.skill is not None
    assert weapon.damage is not None
    blow = parsing.blow(rules, target, weapon.damage, weapon.type, command.at, command.ignore_armour)
    roll = None if command.roll is None else parsing.d100(command.roll)
    why = tidy(command.why or "", FIELDS["why"], limits.NAME_LENGTH)
    how = (weapon.skill, blow, roller, roll)
    draft.keep(
        second,
        attacks.attack(rules, attacker, target, *how, weapon=weapon, modifier=command.modifier, why=why),
    )
    # What came from the sheet is read from it again if the entry is ever resolved again.
    return replace(
        command,
        attacker=attacker.name,
        target=target.name,
        roll=roll,
        damage=None if command.damage is None else str(blow.damage),
        type=blow.type if command.type else None,
        at=blow.at,
        weapon=weapon.name if command.weapon else None,
        why=why or None,
    )


def assault(draft: Draft, command: Assault) -> Assault:
    """Whoever cannot use their weapon when their go comes is passed by, unless that leaves nobody."""
    if not command.attacks:
        raise Refusal("nobody")
    if len(command.attacks) > limits.CHARACTERS:
        raise Refusal("too-many-attacks", most=limits.CHARACTERS)
    rules, done, hindrances, made = draft.rules, [], [], Counter[int]()
    for each in command.attacks:
        key, target = draft.find(each.attacker), draft.find(each.target)
        attacker, struck = draft.cast[key], draft.cast[target]
        made[key] += 1
        weapon = weapons.find(attacker, each.weapon) if each.weapon else weapons.default(attacker.sheet)
        if not attacker.off_stage and (hindrance := allowed.weapon_refusal(rules, attacker, weapon)):
            hindrances.append(hindrance)
            draft.tell(key, step(rules, attacker, "fight.assault.idle"))
            done.append(replace(each, attacker=attacker.name, target=struck.name))
        else:
            draft.tell(target, step(rules, struck, "fight.assault.strikes", attacker=attacker.name))
            done.append(_attack(draft, each, draft.rolls_of(f"{key}-{made[key]}")))
    if len(hindrances) == len(done):
        raise hindrances[0]
    return Assault(tuple(done))


def finish(draft: Draft, command: Finish) -> Finish:
    key, situation = draft.find(command.name), pick(command.situation, HELPLESS, FIELDS["situation"])
    draft.keep(key, checks.finish(draft.rules, draft.cast[key], situation, command.penalty, command.blind))
    return replace(command, name=draft.names[key], situation=situation)
