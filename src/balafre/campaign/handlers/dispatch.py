"""Commands of the fight and its aftermath. Each returns itself with its names spelt out."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import pick, tidy
from balafre.base.numbers import parse_number, within
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.draft import Draft
from balafre.campaign.handlers import cast, rules_change
from balafre.campaign.state import Clock
from balafre.rules import aftermath, armour, bleeding, care, checks, parsing, sheets
from balafre.rules.attack import attack
from balafre.rules.blow import strike
from balafre.rules.ruleset.model import GRADES
from balafre.rules.terms import FIELDS, GRADE_NAMES, HELPLESS


def perform(draft: Draft, command: c.Action) -> c.Action:
    match command:
        case c.Add():
            return cast.add(draft, command)
        case c.Import():
            return cast.add_many(draft, command)
        case c.Edit():
            return cast.edit(draft, command)
        case c.Remove():
            return cast.remove(draft, command)
        case c.ChangeRules():
            return rules_change.change_rules(draft, command)
        case c.Hit():
            return _hit(draft, command)
        case c.Attack():
            return _attack(draft, command)
        case c.Turn():
            return _turn(draft, command)
        case c.Fight():
            draft.clock = Clock(1, tidy(command.title, FIELDS["title"], limits.NAME_LENGTH), draft.entry)
            return c.Fight(draft.clock.title)
        case c.Rest():
            return _rest(draft, command)
    key = draft.find(command.name)
    return replace(_on_one(draft, key, command), name=draft.names[key])


_OnOne = c.Finish | c.Answer | c.Staunch | c.Heal | c.Wake | c.Repair


def _on_one(draft: Draft, key: int, command: _OnOne) -> _OnOne:
    rules, character = draft.rules, draft.cast[key]
    if isinstance(command, c.Staunch | c.Heal) and command.at is not None:
        command = replace(command, at=parsing.location(rules, character, command.at))
    match command:
        case c.Finish():
            command = replace(command, situation=pick(command.situation, HELPLESS, FIELDS["situation"]))
            draft.keep(
                key, checks.finish(rules, character, command.situation, command.penalty, command.blind)
            )
        case c.Answer():
            command = replace(command, answer=(answer := parsing.check_answer(command.answer)))
            given = answer if isinstance(answer, int) else {"pass": True, "fail": False}.get(answer)
            draft.keep(key, checks.answer(rules, character, given, draft.roller))
        case c.Staunch():
            draft.keep(key, care.staunch(rules, character, command.at))
        case c.Heal():
            return _heal(draft, key, command)
        case c.Wake():
            draft.keep(key, care.wake(rules, character))
        case c.Repair():
            within(FIELDS["pd"], 1 if command.pd is None else command.pd, 1, limits.DAMAGE)
            draft.keep(key, armour.repair(rules, character, command.pd))
    return command


def _hit(draft: Draft, command: c.Hit) -> c.Hit:
    keys, blows = draft.find_each(command.targets), []
    if not keys:
        raise Refusal("nobody")
    for rank, key in enumerate(keys, 1):
        target = draft.cast[key]
        blows.append(
            parsing.blow(draft.rules, target, command.damage, command.type, command.at, command.ignore_armour)
        )
        draft.keep(key, strike(draft.rules, target, blows[-1], draft.roller, rank))
    # Words that mean different locations on different bodies stay as they were typed.
    at = blows[0].at if len({blow.at for blow in blows}) == 1 else command.at
    targets = tuple(draft.names[key] for key in keys)
    return replace(command, targets=targets, damage=str(blows[0].damage), type=blows[0].type, at=at)


def _attack(draft: Draft, command: c.Attack) -> c.Attack:
    first, second = draft.find_each((command.attacker, command.target))
    rules, attacker, target = draft.rules, draft.cast[first], draft.cast[second]
    sheet = attacker.sheet
    skill = sheet.skill if command.skill is None else sheets.check_field(rules, "skill", command.skill)
    damage = sheet.damage if command.damage is None else command.damage
    if skill is None or damage is None:
        missing = "skill" if skill is None else "damage"
        raise Refusal("attack-needs", name=attacker.name, what=FIELDS[missing], flag=missing)
    blow = parsing.blow(rules, target, damage, command.type or sheet.type, command.at, command.ignore_armour)
    roll = None if command.roll is None else parsing.d100(command.roll)
    draft.keep(second, attack(rules, attacker, target, skill, blow, draft.roller, roll))
    # What came from the sheet is read from it again if the entry is ever resolved again.
    dice, kind = None if command.damage is None else str(blow.damage), blow.type if command.type else None
    return c.Attack(attacker.name, target.name, roll, command.skill, dice, kind, blow.at, blow.ignore_armour)


def _turn(draft: Draft, command: c.Turn) -> c.Turn:
    within(FIELDS["turns"], command.turns, 1, limits.TURNS)
    for key, character in draft.cast.items():
        draft.keep(key, aftermath.end_turns(draft.rules, character, command.turns))
    draft.clock = replace(draft.clock, turn=draft.clock.turn + command.turns)
    return command


def _heal(draft: Draft, key: int, command: c.Heal) -> c.Heal:
    rules, character = draft.rules, draft.cast[key]
    if command.points is not None and command.wound is None:
        points = parse_number(str(command.points))
        within(FIELDS["hp"], points, 0, limits.DAMAGE)
        draft.keep(key, care.heal(rules, character, points, command.at))
        return command
    if command.points is not None or command.wound is None or command.at is None:
        raise Refusal("heal-what")
    name = pick(command.wound, GRADE_NAMES, FIELDS["grade"])
    grade = next(grade for grade in GRADES if grade == name)
    draft.keep(key, care.heal_wound(rules, character, command.at, grade))
    return replace(command, wound=grade)


def _rest(draft: Draft, command: c.Rest) -> c.Rest:
    within(FIELDS["days"], command.days, 1, limits.DAYS)
    named = draft.find_each(command.names)
    keys = named or [key for key, character in draft.cast.items() if not character.dead]
    if bleeders := [draft.cast[key].name for key in keys if bleeding.flows(draft.rules, draft.cast[key])]:
        raise Refusal("rest-bleeding", names=bleeders)
    for key in keys:
        draft.keep(key, care.rest(draft.rules, draft.cast[key], command.days))
    return replace(command, names=tuple(draft.names[key] for key in named))
