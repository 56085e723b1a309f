"""Bandages, healing, waking, rest and repair."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import pick
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Heal, Repair, Rest, Staunch, Wake, names_of
from balafre.campaign.draft import Draft
from balafre.campaign.handlers.turns import pass_days
from balafre.rules import allowed, armour, care, parsing, rest as resting
from balafre.rules.ruleset.model import GRADES
from balafre.rules.steps import step
from balafre.rules.terms import FIELDS, GRADE_NAMES, PACES


def _location(draft: Draft, key: int, typed: str | None) -> str | None:
    return None if typed is None else parsing.location(draft.rules, draft.cast[key], typed)


def staunch(draft: Draft, command: Staunch) -> Staunch:
    """Among several, those past help are passed by."""
    keys, places = draft.find_some(names_of(command)), set()
    if command.by is not None:
        return _first_aid(draft, keys, draft.find(command.by), command)
    if command.roll is not None:
        raise Refusal("roll-needs-helper")
    for key in [key for key in keys if not allowed.refusal(draft.rules, draft.cast[key], "staunch")] or keys:
        with draft.for_one(key):
            places.add(at := _location(draft, key, command.at))
            draft.keep(key, care.staunch(draft.rules, draft.cast[key], at))
    at = places.pop() if len(places) == 1 else command.at
    return Staunch(draft.names[keys[0]], at) if len(keys) == 1 else Staunch(at=at, names=draft.spelt(keys))


def _first_aid(draft: Draft, keys: list[int], helper: int, command: Staunch) -> Staunch:
    if len(keys) > 1:
        raise Refusal("first-aid-one")
    key, roll = keys[0], None if command.roll is None else parsing.d100(command.roll)
    at = _location(draft, key, command.at)
    draft.keep(key, care.first_aid(draft.rules, draft.cast[helper], draft.cast[key], at, draft.roller, roll))
    draft.acts([helper])
    return Staunch(draft.names[key], at, by=draft.names[helper], roll=roll)


def heal(draft: Draft, command: Heal) -> Heal:
    key = draft.find(command.name)
    rules, character = draft.rules, draft.cast[key]
    command = replace(command, name=character.name, at=_location(draft, key, command.at))
    if command.by is not None:
        helper = draft.find(command.by)
        if refusal := allowed.helper_refusal(rules, draft.cast[helper], "heal"):
            raise refusal
        command = replace(command, by=draft.names[helper])
        draft.tell(key, step(rules, character, "care.heal.helper", helper=command.by))
        draft.acts([helper])
    if command.everywhere and (command.points is None or command.at or command.wound or command.both):
        raise Refusal("heal-everywhere-alone")
    if command.points is not None and command.wound is None:
        points = parsing.healing(str(command.points))
        if command.everywhere:
            draft.keep(key, care.heal_everywhere(rules, character, points, draft.roller))
        else:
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
    """With no names the days go by for everyone, which closes the fight."""
    within(FIELDS["days"], command.days, 1, limits.DAYS)
    pace = None if command.pace is None else pick(command.pace, PACES, FIELDS["pace"])
    named = draft.find_each(command.names)
    present = [key for key in sorted(stage.order(draft.state)) if not draft.cast[key].dead]
    keys = named if command.names else present
    refusals = {key: allowed.refusal(draft.rules, draft.cast[key], "rest") for key in keys}
    bleeders = [draft.cast[key].name for key, why in refusals.items() if why and why.code == "rest-bleeding"]
    if bleeders and not draft.lenient:
        raise Refusal("rest-bleeding", names=bleeders)
    resting.must_bound_rolls((draft.cast[key] for key in keys), command.days)
    for key in keys:
        how = (command.days, pace or "rest", draft.roller, key)
        with draft.for_one(key):
            draft.keep(key, resting.rest(draft.rules, draft.cast[key], *how, ends_faint=not draft.is_old))
    if not command.names:
        pass_days(draft, command.days)
    return replace(command, names=draft.spelt(named), pace=pace)


def repair(draft: Draft, command: Repair) -> Repair:
    key = draft.find(command.name)
    within(FIELDS["pd"], 1 if command.pd is None else command.pd, 1, limits.DAMAGE)
    draft.keep(key, armour.repair(draft.rules, draft.cast[key], command.pd))
    return replace(command, name=draft.names[key])
