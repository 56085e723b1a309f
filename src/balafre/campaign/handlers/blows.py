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
from balafre.rules.character import Weapon
from balafre.rules.dice import Roller
from balafre.rules.ruleset.model import WEAPON_TYPES
from balafre.rules.steps import step
from balafre.rules.terms import DAMAGE_TYPES, FIELDS, HELPLESS

_NO_WEAPON = Weapon("", hands="none")


def hit(draft: Draft, command: Hit) -> Hit:
    keys, blows = draft.find_some(command.targets), []
    command, weapon = _dealt_by(draft, command)
    kind, effect = command.type or weapon.type, weapon.effect
    for rank, key in enumerate(keys, 1):
        with draft.for_one(key):
            target = draft.cast[key]
            blow = parsing.blow(
                draft.rules, target, command.damage, kind, command.at, command.ignore_armour, effect=effect
            )
            draft.keep(
                key,
                strike(
                    draft.rules,
                    target,
                    blow,
                    draft.roller,
                    draft.ranks.get(key, rank),
                    spent=draft.has_played(key),
                ),
            )
            blows.append(blow)
    if not blows:
        raise next(iter(draft.left_out.values()))
    # Words that mean different locations on different bodies stay as they were typed.
    at = blows[0].at if len({blow.at for blow in blows}) == 1 else command.at
    kind = blows[0].type if command.type else None
    return replace(command, targets=draft.spelt(keys), damage=str(blows[0].damage), type=kind, at=at)


def _dealt_by(draft: Draft, command: Hit) -> tuple[Hit, Weapon]:
    """The command with its attacker and weapon spelt out, and that weapon.

    Unless one is named it is their usual one, but not for a fireball from someone who carries a sword.
    """
    if command.by is None:
        if command.weapon:
            raise Refusal("weapon-needs-by")
        return command, _NO_WEAPON
    attacker = draft.cast[key := draft.find(command.by)]
    weapon = weapons.find(attacker, command.weapon) if command.weapon else weapons.default(attacker.sheet)
    kind = command.type and pick(command.type, DAMAGE_TYPES, FIELDS["type"])
    if command.weapon:
        _must_be_the_same_weapon(draft, command.weapon, weapon)
    elif kind not in (None, weapon.type, *WEAPON_TYPES):
        weapon = _NO_WEAPON
    if refusal := allowed.weapon_refusal(draft.rules, attacker, weapon):
        raise refusal
    draft.acts([key])
    return replace(command, by=attacker.name, weapon=weapon.name if command.weapon else None), weapon


def _must_be_the_same_weapon(draft: Draft, typed: str, weapon: Weapon) -> None:
    """An amendment may bring a prefix, but a weapon that the entry was played with is spelt out."""
    if typed not in draft.amended:
        draft.must_be_the_same(typed, weapon.name)


def attack(draft: Draft, command: Attack) -> Attack:
    spelt_out = _attack(draft, command, draft.roller)
    draft.acts([draft.find(command.attacker)])
    return spelt_out


def _attack(draft: Draft, command: Attack, roller: Roller) -> Attack:
    first, second = draft.find_pair(command.attacker, command.target)
    rules, attacker, target = draft.rules, draft.cast[first], draft.cast[second]
    weapon = attacks.armed(rules, attacker, command.weapon, command.skill, command.damage, command.type)
    if command.weapon:
        _must_be_the_same_weapon(draft, command.weapon, weapon)
    assert weapon.skill is not None
    assert weapon.damage is not None
    blow = parsing.blow(
        rules,
        target,
        weapon.damage,
        weapon.type,
        command.at,
        command.ignore_armour,
        aim=command.aim,
        effect=weapon.effect,
    )
    roll = None if command.roll is None else parsing.d100(command.roll)
    why = tidy(command.why or "", FIELDS["why"], limits.NAME_LENGTH)
    how = (weapon.skill, blow, roller, roll)
    draft.keep(
        second,
        attacks.attack(
            rules,
            attacker,
            target,
            *how,
            weapon=weapon,
            modifier=command.modifier,
            why=why,
            spent=draft.has_played(second),
        ),
    )
    # What came from the sheet is read from it again if the entry is ever resolved again.
    return replace(
        command,
        attacker=attacker.name,
        target=target.name,
        roll=roll,
        damage=None if command.damage is None else str(blow.damage),
        type=blow.type if command.type else None,
        at=None if blow.aimed else blow.at,
        aim=str(blow.at) if blow.aimed else None,
        weapon=weapon.name if command.weapon else None,
        why=why or None,
    )


def assault(draft: Draft, command: Assault) -> Assault:
    """Whoever cannot use their weapon when their go comes is passed by, unless that leaves nobody."""
    if not command.attacks:
        raise Refusal("nobody")
    if len(command.attacks) > limits.CHARACTERS:
        raise Refusal("too-many-attacks", most=limits.CHARACTERS)
    done, made, struck = list(command.attacks), Counter[int](), False
    hindrances: list[Refusal] = []
    for rank, each in enumerate(command.attacks):
        with draft.for_one(each.attacker):
            made[key := draft.find(each.attacker)] += 1
            done[rank], hindrance = _attack_among(draft, each, draft.rolls_of(f"{key}-{made[key]}"))
            hindrances += [hindrance] if hindrance else []
            struck |= not hindrance
    if not struck:
        raise [*hindrances, *draft.left_out.values()][0]
    draft.acts(list(made))
    return Assault(tuple(done))


def _attack_among(draft: Draft, command: Attack, roller: Roller) -> tuple[Attack, Refusal | None]:
    """One attack of an assault, spelt out, and what kept its attacker from making it."""
    key, target = draft.find(command.attacker), draft.find(command.target)
    rules, attacker, struck = draft.rules, draft.cast[key], draft.cast[target]
    weapon = weapons.find(attacker, command.weapon) if command.weapon else weapons.default(attacker.sheet)
    if not attacker.off_stage and (hindrance := allowed.weapon_refusal(rules, attacker, weapon)):
        draft.tell(key, step(rules, attacker, "fight.assault.idle"))
        return replace(command, attacker=attacker.name, target=struck.name), hindrance
    draft.tell(target, step(rules, struck, "fight.assault.strikes", attacker=attacker.name))
    return _attack(draft, command, roller), None


def finish(draft: Draft, command: Finish) -> Finish:
    key, situation = draft.find(command.name), pick(command.situation, HELPLESS, FIELDS["situation"])
    draft.keep(
        key,
        checks.finish(
            draft.rules,
            draft.cast[key],
            situation,
            command.penalty,
            command.blind,
            armour_hinders=not draft.is_old,
        ),
    )
    return replace(command, name=draft.names[key], situation=situation)
