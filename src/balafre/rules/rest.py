"""Days of rest: what heals, and what diseases take. The source has none of this: all are house rules.

A day goes: losses, death, healing, gains, durations. Days are taken a stretch at a time, so ten thousand
cost no more than one.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import ZERO, multiple
from balafre.base.refusal import Refusal
from balafre.rules import allowed, health, pools
from balafre.rules.aftermath import conclude
from balafre.rules.character import Character, Wound
from balafre.rules.dice import Roller, SeededRoller
from balafre.rules.ruleset.model import Grade, Rules
from balafre.rules.steps import Outcome, Step, label_of, step
from balafre.rules.tallies import Tally, dice_needed, tallies_of


def _daily(character: Character, who: int = 0) -> list[Tally]:
    return tallies_of(character, (effect for effect in character.effects if effect.days), who)


def must_bound_rolls(characters: Iterable[Character], days: int) -> None:
    """Refuse at once the days for which effects could roll too many dice."""
    dice = sum(dice_needed(_daily(character), days) for character in characters)
    if dice > limits.DICE_ROLLED:
        raise Refusal("too-many-daily-rolls", dice=dice, most=limits.DICE_ROLLED)


def rest(
    rules: Rules,
    character: Character,
    days: int,
    pace: str = "rest",
    roller: Roller | None = None,
    who: int = 0,
    *,
    ends_faint: bool = True,
) -> Outcome:
    """It ends a faint and the effects that last some turns. Only those that last days lose or gain."""
    allowed.require(rules, character, "rest")
    after, factor = replace(character, fainted=False) if ends_faint else character, rules.paces.of(pace)
    healing, tallies = rules.rest.hp_per_day * factor, _daily(character, who)
    if tallies:
        after, lived, steps = _ail(rules, after, tallies, roller or SeededRoller(0), days, healing)
    else:
        (after, steps), lived = health.regain(rules, after, healing * days, "care.rest"), days
    gained = sum(tally.points for tally in tallies if tally.kind == "gain")
    after, told = _mend(rules, after, lived * factor, gained)
    steps += told
    is_hurt = bool(character.lost or character.injuries)
    if factor != 1 and (is_hurt or steps):
        steps.insert(0, step(rules, character, "care.pace.factor", pace=pace, factor=factor))
    steps = steps or [step(rules, character, "care.rest.waiting" if is_hurt else "care.rest.idle")]
    after, told = (after, []) if after.dead else _age_effects(rules, after, days)
    return conclude(rules, character, after, steps + told)


def _ail(
    rules: Rules, character: Character, tallies: list[Tally], roller: Roller, days: int, healing: Fraction
) -> tuple[Character, int, list[Step]]:
    """Global PV under effects that work by the day, and how many days the character lived through."""
    full, lost, lived, dead, fell = health.max_hp(rules, character), character.lost, 0, False, False
    fatal = full - health.death_limit(rules, character)
    while lived < days and not dead:
        faces = {tally: tally.roll(roller, lived + 1) for tally in tallies if tally.lasts(lived + 1)}
        lose, gain = (
            sum(tally.worth(shown) for tally, shown in faces.items() if tally.kind == kind)
            for kind in ("loss", "gain")
        )
        worsening, margin = lose - healing - gain, fatal - lost - lose
        stretch = 1 if any(faces.values()) else min([days, *(tally.times or days for tally in faces)]) - lived
        survived = 0 if margin <= 0 else min(stretch, ceil(margin / worsening)) if worsening > 0 else stretch
        dead = survived < stretch
        for tally, shown in faces.items():
            tally.count(shown, survived + (dead and tally.kind == "loss"))
        lost, lived = max(ZERO, lost + worsening * survived) + lose * dead, lived + survived
        fell = fell or lost >= full
    after = replace(character, lost=lost, dead=dead, checks=() if fell else character.checks)
    taken = Fraction(sum(tally.points for tally in tallies if tally.kind == "loss"))
    was, now = full - character.lost, full - lost
    sums = {"before": was, "lost": taken, "healed": now - was + taken, "after": now}
    steps = [told for tally in tallies if tally.counted for told in tally.told(rules, character)]
    steps.append(step(rules, character, "effect.days.summed", days=lived + dead, **sums))
    if fell and character.checks:
        steps.append(step(rules, character, "check.lapse.dropped"))
    return after, lived, steps


def _mend(rules: Rules, character: Character, days: int, gained: int) -> Outcome:
    """So many days' worth of healing for each location. Days add up from one rest to the next."""
    after, steps = pools.refill_all(rules, character, rules.rest.pool_per_day * days + gained, "care.rest")
    for location, injury in character.injuries.items() if rules.edition == "wounds" and days else ():
        kept = []
        for wound in injury.wounds:
            needed = closing_days(rules, wound.grade)
            if needed is not None and wound.days_rested + days >= needed:
                steps.append(step(rules, character, "care.rest.closed", location=location, grade=wound.grade))
            else:
                kept.append(Wound(wound.grade, wound.days_rested + days))
        after = after.with_injury(location, replace(injury, wounds=tuple(kept)))
    return after, steps


def _age_effects(rules: Rules, character: Character, days: int) -> Outcome:
    kept, steps = [], []
    for effect in character.effects:
        if effect.days and effect.days > days:
            kept.append(replace(effect, days=effect.days - days))
            steps.append(
                step(rules, character, "effect.days.left", **label_of(effect), days=effect.days - days)
            )
        elif effect.days or effect.turns:
            steps.append(step(rules, character, "effect.duration.ended", **label_of(effect)))
        else:
            kept.append(effect)
    return replace(character, effects=tuple(kept), seared=False), steps


def recovery_days(rules: Rules, character: Character) -> int | None:
    """The days of rest, once bandaged, after which nothing more would heal, with the worst rolls.

    `None` if rest is forbidden, or while a disease costs PV.
    """
    tallies = _daily(character)
    if character.dead or allowed.restless(rules, character) or any(each.kind == "loss" for each in tallies):
        return None
    gains = [(tally.times or 0, tally.dice.lowest) for tally in tallies]
    rates, factor, injuries = rules.rest, rules.paces.rest, character.injuries
    days = [_days_to_heal(character.lost, multiple(rates.hp_per_day, factor), gains)]
    if rules.edition == "pools" and injuries:
        lost = max(min(each.lost, pools.size(rules, character, key)) for key, each in injuries.items())
        days.append(_days_to_heal(lost, multiple(rates.pool_per_day, factor), gains))
    for wound in (wound for injury in injuries.values() for wound in injury.wounds):
        if factor and (needed := closing_days(rules, wound.grade)):
            days.append(max(1, ceil((needed - wound.days_rested) / factor)))
    return max(days)


def _days_to_heal(lost: Fraction, rate: Fraction, gains: list[tuple[int, int]]) -> int:
    """At `rate` a day, helped by gains that each give so many points for so many days."""
    done = 0
    for end in sorted({days for days, points in gains if points}):
        speed = rate + sum(points for days, points in gains if days >= end)
        if lost <= speed * (end - done):
            return done + ceil(lost / speed)
        lost, done = lost - speed * (end - done), end
    return done + ceil(lost / rate) if rate else done


def needs_more_than_rest(rules: Rules, character: Character) -> bool:
    """Whether any rest would leave something: a lost limb, or a wound that only healing closes."""
    rates, injuries = rules.rest, character.injuries.values()
    return bool(
        character.maimed
        or (character.lost and not rates.hp_per_day)
        or (any(injury.lost for injury in injuries) and not rates.pool_per_day)
        or any(not closing_days(rules, wound.grade) for injury in injuries for wound in injury.wounds)
    )


def closing_days(rules: Rules, grade: Grade) -> int | None:
    rates = rules.rest
    return {"light": rates.light_days, "serious": rates.serious_days, "critical": rates.critical_days}[grade]
