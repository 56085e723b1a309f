"""Bandages, healing, waking, rest and repair."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import pick
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Heal, Repair, Rest, Staunch, Wake, names_of
from balafre.campaign.draft import Draft
from balafre.rules import allowed, armour, care, parsing
from balafre.rules.ruleset.model import GRADES
from balafre.rules.terms import FIELDS, GRADE_NAMES


def _location(draft: Draft, key: int, typed: str | None) -> str | None:
    return None if typed is None else parsing.location(draft.rules, draft.cast[key], typed)


def staunch(draft: Draft, command: Staunch) -> Staunch:
    """Among several, those past help are passed by."""
    keys, places = draft.find_some(names_of(command)), set()
    for key in [key for key in keys if not allowed.refusal(draft.rules, draft.cast[key], "staunch")] or keys:
        places.add(at := _location(draft, key, command.at))
        draft.keep(key, care.staunch(draft.rules, draft.cast[key], at))
    at = places.pop() if len(places) == 1 else command.at
    return Staunch(draft.names[keys[0]], at) if len(keys) == 1 else Staunch(at=at, names=draft.spelt(keys))


def heal(draft: Draft, command: Heal) -> Heal:
    key = draft.find(command.name)
    rules, character = draft.rules, draft.cast[key]
    command = replace(command, name=character.name, at=_location(draft, key, command.at))
    if command.points is not None and command.wound is None:
        points = parsing.healing(str(command.points))
        draft.keep(key, care.heal(rules, character, points, command.at, draft.roller, command.both))
        return command
    if command.points is not None or command.wound is None or command.at is None or command.both:
        raise Refusal("heal-what")
    name = pick(command.wound, GRADE_NAMES, FIELDS["grade"])
    grade = next(grade for grade in GRADES if grade == name)
    draft.keep(key, care.heal_wound(rules, character, command.at, grade))
    return replace(command, wound=grade)


def wake(draft: Draft, command: Wake) -> Wake:
    key = draft.find(command.name)
    draft.keep(key, care.wake(draft.rules, draft.cast[key]))
    return Wake(draft.names[key])


def rest(draft: Draft, command: Rest) -> Rest:
    within(FIELDS["days"], command.days, 1, limits.DAYS)
    named = draft.find_each(command.names)
    keys = named or [key for key in sorted(stage.order(draft.state)) if not draft.cast[key].dead]
    refusals = {key: allowed.refusal(draft.rules, draft.cast[key], "rest") for key in keys}
    if bleeders := [key for key, why in refusals.items() if why and why.code == "rest-bleeding"]:
        raise Refusal("rest-bleeding", names=[draft.cast[key].name for key in bleeders])
    for key in keys:
        draft.keep(key, care.rest(draft.rules, draft.cast[key], command.days))
    return replace(command, names=draft.spelt(named))


def repair(draft: Draft, command: Repair) -> Repair:
    key = draft.find(command.name)
    within(FIELDS["pd"], 1 if command.pd is None else command.pd, 1, limits.DAMAGE)
    draft.keep(key, armour.repair(draft.rules, draft.cast[key], command.pd))
    return replace(command, name=draft.names[key])
