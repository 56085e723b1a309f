"""The GM's last word: a changed sheet, or any value or state set by hand."""

from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import within
from balafre.base.refusal import Refusal, located
from balafre.rules import armour, health, pools, weapons
from balafre.rules.aftermath import must_be_storable
from balafre.rules.character import PIECES, SUIT, Character, Sheet, Slot, Wound, wear_key
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.model import GRADES, Rules
from balafre.rules.sheets import score_field
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import FIELDS

_MOST_WOUNDS = 100


def change_sheet(rules: Rules, character: Character, sheet: Sheet) -> Outcome:
    """Losses, wounds and wear stay, and the maxima follow. A minor keeps no local injury."""
    old, after = character.sheet, replace(character, sheet=sheet)
    if sheet.minor:
        after = replace(after, injuries={}, maimed=())
    elif sheet.body != old.body and (character.injuries or character.maimed):
        raise Refusal("body-injured", name=old.name)
    for location in pools.newly_empty(rules, character, rules, after):
        after = pools.emptied(rules, after, location)
    steps = [*_sheet_steps(rules, old, after), *weapons.changes(rules, character, after)]
    for slot in (slot for slot in (SUIT, *PIECES) if getattr(sheet, slot) != getattr(old, slot)):
        after = replace(
            after, given_armour={key: row for key, row in after.given_armour.items() if key != slot}
        )
        for layer, left in armour.pd_left(rules, after, slot).items():
            if after.wear.get(wear_key(slot, layer)):
                steps.append(armour.told(rules, after, "armour.worn.kept", slot, layer, pd=left))
    return after, steps


def must_stay_awake(rules: Rules, before: Character, after: Character) -> None:
    """The relentless are never unconscious, so an edit can neither make one so, nor make one of a sleeper."""
    if after.sheet.relentless and not after.dead:
        was_down = health.state(rules, before) == "unconscious"
        if after.fainted or (was_down and health.held_down(rules, after)):
            raise Refusal("relentless-unconscious", name=before.name)


def _sheet_steps(rules: Rules, old: Sheet, character: Character) -> Iterator[Step]:
    for field in SHEET_FIELDS.values():
        before, after = getattr(old, field.attribute), getattr(character.sheet, field.attribute)
        is_other_score = field.attribute == "score" and field.id != score_field(rules)
        if before == after or field.kind == "weapons" or is_other_score:
            continue
        if field.kind == "factors":
            for kind in dict(before) | dict(after):
                if (was := old.factor(kind)) != (now := character.sheet.factor(kind)):
                    yield step(rules, character, "gm.sheet.takes", type=kind, before=was, after=now)
        elif field.group == "pieces":
            yield step(rules, character, "gm.sheet.piece", field=field.id, before=before, after=after)
        elif field.kind == "switch":
            yield step(rules, character, "gm.sheet.yes" if after else "gm.sheet.no", field=field.id)
        elif field.group == "notes":
            yield step(rules, character, "gm.sheet.secret", field=field.id)
        else:
            form = field.id if field.kind == "choice" else "value"
            yield step(rules, character, f"gm.sheet.{form}", field=field.id, before=before, after=after)


def set_hp(rules: Rules, character: Character, hp: Fraction) -> Outcome:
    most = health.max_hp(rules, character)
    with located("hp-above-maximum" if hp > 0 else "hp-too-low", name=character.name, most=most):
        within(FIELDS["hp"], hp, -100 * limits.DAMAGE, most)
    told = step(rules, character, "gm.overrule.hp", before=health.hp(rules, character), after=hp)
    after = replace(character, lost=most - hp)
    must_be_storable(character, after, limits.TYPED_DENOMINATOR)
    return after, [told]


def set_pool(rules: Rules, character: Character, location: str, hp: Fraction) -> Outcome:
    if rules.edition != "pools":
        raise Refusal("other-edition", what="pool")
    size, before = pools.size(rules, character, location), pools.left(rules, character, location)
    within(health.place_of(rules, character, location), hp, 0, size)
    after = pools.with_left(rules, character, location, hp)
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
    """`piece` is a layer of the suit, or else `helmet`, `bracers` or `greaves`."""
    suit = armour.pd_left(rules, character)
    slot: Slot = SUIT if piece in suit else next(each for each in PIECES if each == piece)
    layer = piece if slot == SUIT else armour.worn(character.sheet, slot) or ""
    within(FIELDS["pd"], pd, 0, rules.armours[layer].pd or 0)
    before = armour.pd_left(rules, character, slot)[layer]
    told = armour.told(rules, character, "gm.overrule.pd", slot, layer, before=before, after=pd)
    return armour.with_pd(rules, character, slot, layer, pd), [told]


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
    after = character.with_bandage(location, False)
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
