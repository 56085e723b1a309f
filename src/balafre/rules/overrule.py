"""The GM's last word: a changed sheet, or any value or state set by hand."""

from fractions import Fraction

from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.rules import armour, health, pools
from balafre.rules.character import Character, Sheet, Wound
from balafre.rules.ruleset.model import GRADES, Rules
from balafre.rules.sheets import score_field
from balafre.rules.steps import Outcome, Value, step
from balafre.rules.terms import FIELDS

_MOST_WOUNDS = 100


def change_sheet(rules: Rules, character: Character, sheet: Sheet) -> Outcome:
    """Losses and wounds stay and the maxima follow. New armour is unworn; a minor keeps no local injury."""
    old, after = character.sheet, replace(character, sheet=sheet)
    if sheet.armour != old.armour:
        after = replace(after, wear={})
    if sheet.minor:
        after = replace(after, injuries={}, maimed=())
    elif sheet.body != old.body and (character.injuries or character.maimed):
        raise Refusal("body-injured", name=old.name)
    for location in after.injuries if rules.edition == "pools" else ():
        if health.pool_left(rules, character, location) and not health.pool_left(rules, after, location):
            after = pools.emptied(rules, after, location)
    steps, was = [], asdict(old)
    for field, value in asdict(sheet).items():
        if value != was[field] and field != "weapons":
            label = score_field(rules) if field == "score" else field
            form = field if field in ("armour", "body", "type") else "value"
            values: dict[str, Value] = {"before": was[field], "after": value}
            if isinstance(value, bool):
                form, values = "yes" if value else "no", {}
            steps.append(step(rules, after, f"gm.sheet.{form}", field=label, **values))
    return after, steps


def set_hp(rules: Rules, character: Character, hp: Fraction) -> Outcome:
    most = health.max_hp(rules, character)
    within(FIELDS["hp"], hp, -100 * limits.DAMAGE, most)
    told = step(rules, character, "gm.overrule.hp", before=health.hp(rules, character), after=hp)
    return replace(character, lost=most - hp), [told]


def set_pool(rules: Rules, character: Character, location: str, hp: Fraction) -> Outcome:
    if rules.edition != "pools":
        raise Refusal("other-edition", what="pool")
    size, before = health.pool(rules, character, location), health.pool_left(rules, character, location)
    within(health.place_of(rules, character, location), hp, 0, size)
    after = character.with_injury(location, replace(character.injury(location), lost=size - hp))
    if before and not hp:
        after = pools.emptied(rules, after, location)
    return after, [step(rules, character, "gm.overrule.pool", location=location, before=before, after=hp)]


def set_wounds(rules: Rules, character: Character, location: str, counts: tuple[int, int, int]) -> Outcome:
    """Light, serious and critical wounds, as given: they do not merge until the next blow."""
    if rules.edition != "wounds":
        raise Refusal("other-edition", what="wounds")
    injury, wounds = character.injury(location), list[Wound]()
    for grade, count in zip(GRADES, counts, strict=True):
        within(health.place_of(rules, character, location), count, 0, _MOST_WOUNDS)
        kept = [wound for wound in injury.wounds if wound.grade == grade][:count]
        wounds += kept + [Wound(grade)] * (count - len(kept))
    values = {str(grade): count for grade, count in zip(GRADES, counts, strict=True)}
    told = step(rules, character, "gm.overrule.wounds", location=location, **values)
    return character.with_injury(location, replace(injury, wounds=tuple(wounds))), [told]


def set_pd(rules: Rules, character: Character, piece: str, pd: int) -> Outcome:
    full = armour.full_pd(rules, character.sheet.armour)[piece]
    within(FIELDS["pd"], pd, 0, full)
    wear = {key: worn for key, worn in (character.wear | {piece: full - pd}).items() if worn}
    before = armour.pd_left(rules, character)[piece]
    told = step(rules, character, "gm.overrule.pd", armour=piece, before=before, after=pd)
    return replace(character, wear=wear), [told]


def set_usable(rules: Rules, character: Character, location: str, usable: bool) -> Outcome:
    """Give back or take away a part of a limb, with the parts below it."""
    body = health.body_of(rules, character)
    place, parts = body.locations[location], set(body.with_parts_below(location))
    if place.zone != "limb":
        raise Refusal("not-a-limb", location=place)
    maimed = set(character.maimed) - parts if usable else set(character.maimed) | parts
    after = replace(character, maimed=tuple(sorted(maimed)))
    if usable and location in health.disabled(rules, after):
        raise Refusal("disabled-by-wound", location=place)
    key = "gm.overrule.enabled" if usable else "gm.overrule.disabled"
    return after, [step(rules, character, key, location=location)]


def reopen(rules: Rules, character: Character, location: str) -> Outcome:
    after = character.with_injury(location, replace(character.injury(location), staunched=False))
    return after, [step(rules, character, "gm.overrule.reopened", location=location)]


def drop_checks(rules: Rules, character: Character) -> Outcome:
    return replace(character, checks=()), [step(rules, character, "gm.overrule.checks")]


def set_state(rules: Rules, character: Character, state: str) -> Outcome:
    """A state that the PV or the injuries contradict would not last a moment, so it is refused."""
    after = replace(character, dead=state == "dead", fainted=state == "unconscious")
    if character.dead:
        after = replace(after, turns_suffocating=0)
    hp, limit = health.hp(rules, after), health.death_limit(rules, after)
    if state != "dead" and hp <= limit:
        raise Refusal("state-needs-hp", name=character.name, hp=hp, limit=limit)
    if state == "conscious" and health.held_down(rules, after):
        raise Refusal("cannot-wake", name=character.name)
    return after, [step(rules, character, "gm.overrule.state", state=state)]
