"""The end of a turn: bleeding, losses, death, gains, then durations."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold
from balafre.base.numbers import ZERO
from balafre.base.refusal import Refusal
from balafre.rules import bleeding, countdown, health, pools
from balafre.rules.aftermath import conclude, settle
from balafre.rules.character import Character, Effect
from balafre.rules.dice import Dice, Roller, parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step

# A step shows no more; the entry keeps them all.
_FACES_SHOWN = 21


class _Tally:
    """What one effect takes (`loss`) or gives (`gain`) over one command's turns."""

    def __init__(self, effect: Effect, kind: str, dice: Dice, who: int) -> None:
        self.effect, self.kind, self.dice = effect, kind, dice
        self.purpose = f"{kind}-{who}-{fold(effect.name)}"
        self.turns = self.points = 0
        self.faces: list[int] = []

    def lasts(self, turn: int) -> bool:
        return self.effect.turns is None or turn <= self.effect.turns

    def roll(self, roller: Roller, turn: int) -> tuple[int, ...]:
        return roller.roll(f"{self.purpose}-{turn}", self.dice) if self.dice.rolls else ()

    def count(self, faces: tuple[int, ...], turns: int = 1) -> int:
        points = self.dice.total(faces) * turns
        self.turns, self.points = self.turns + turns, self.points + points
        self.faces = [*self.faces, *faces][:_FACES_SHOWN]
        return points

    def rolled(self, rules: Rules, character: Character) -> list[Step]:
        """A fixed number needs no explaining for a single turn."""
        return [self.told(rules, character)] if self.faces else []

    def told(self, rules: Rules, character: Character) -> Step:
        key = f"effect.{self.kind}.{'rolled' if self.dice.rolls else 'fixed'}"
        values = {"turns": self.turns, "points": self.points}
        formula, label = str(self.dice), self.effect.name
        return step(rules, character, key, label=label, formula=formula, faces=list(self.faces), **values)


def must_bound_rolls(characters: Iterable[Character], turns: int) -> None:
    """Refuse at once the turns for which effects could roll too many dice."""
    dice = sum(
        len(tally.dice.sides) * min(turns, tally.effect.turns or turns)
        for character in characters
        for tally in _tallies(character, 0)
    )
    if dice > limits.DICE_ROLLED:
        raise Refusal("too-many-rolls", dice=dice, most=limits.DICE_ROLLED)


def end_turns(rules: Rules, character: Character, turns: int, roller: Roller, who: int = 0) -> Outcome:
    """`who` tells this character's dice from the others'. Off stage, time stands still."""
    if character.dead or character.off_stage:
        return character, []
    after, steps, tallies = character, list[Step](), _tallies(character, who)
    eventful = min(turns, max((tally.effect.turns or turns for tally in tallies), default=0))
    if eventful:
        after, steps = (
            _one_turn(rules, after, tallies, roller)
            if eventful == 1
            else _several_turns(rules, after, tallies, roller, eventful)
        )
    after, told = bleeding.bleed(rules, after, turns - eventful)
    steps += told
    after = countdown.aged(after, turns - eventful) if turns > eventful else after
    steps += [] if after.dead else _durations(rules, character, turns)
    return conclude(rules, character, after, steps) if steps else (character, [])


def _tallies(character: Character, who: int) -> list[_Tally]:
    return [
        _Tally(effect, kind, parse_dice(formula), who)
        for effect in character.effects
        for kind, formula in (("loss", effect.lose), ("gain", effect.gain))
        if formula
    ]


def _one_turn(rules: Rules, character: Character, tallies: list[_Tally], roller: Roller) -> Outcome:
    after, steps = bleeding.bleed(rules, character, 1)
    after = countdown.without_second_check(character, after)
    for tally in (each for each in tallies if each.kind == "loss"):
        points, hp = tally.count(tally.roll(roller, 1)), health.hp(rules, after)
        after = replace(after, lost=after.lost + points)
        values = {"points": Fraction(points), "before": hp, "after": hp - points}
        steps += [
            *tally.rolled(rules, after),
            step(rules, after, "effect.loss.global", label=tally.effect.name, **values),
        ]
    if after.dead or health.hp(rules, after) <= health.death_limit(rules, after):
        return replace(after, dead=True), steps
    for tally in (each for each in tallies if each.kind == "gain" and _can_gain(rules, after)):
        gained = Fraction(tally.count(tally.roll(roller, 1)))
        after, told = health.regain(rules, after, gained, "effect.gain", label=tally.effect.name)
        steps += [*tally.rolled(rules, after), *told]
        for location in after.injuries if rules.edition == "pools" else ():
            after, told = pools.refill(rules, after, location, gained, "effect.gain")
            steps += told
    return countdown.aged(after, 1), steps


def _can_gain(rules: Rules, character: Character) -> bool:
    return bool(character.lost or (rules.edition == "pools" and character.injuries))


def _several_turns(
    rules: Rules, character: Character, tallies: list[_Tally], roller: Roller, turns: int
) -> Outcome:
    """A stretch at a time, or a turn at a time while dice are rolled; told as one sum."""
    after, done, bled, lapsed = character, 0, ZERO, False
    while done < turns and not after.dead:
        flows = bleeding.flows(rules, after)
        active = [tally for tally in tallies if tally.lasts(done + 1)]
        if not flows and not _can_gain(rules, after) and all(tally.kind == "gain" for tally in active):
            active = []
        faces = {tally: tally.roll(roller, done + 1) for tally in active}
        lose, gain = (
            sum(tally.dice.total(faces[tally]) for tally in active if tally.kind == kind)
            for kind in ("loss", "gain")
        )
        steady = 1 if any(faces.values()) else countdown.steady_turns(rules, after, flows, lose, gain)
        stretch = min(turns - done, steady or turns)
        after = countdown.advance(rules, after, flows, lose, gain, stretch)
        for tally in (each for each in active if each.kind == "loss" or not after.dead):
            tally.count(faces[tally], stretch)
        done += stretch
        if flows:
            bled += bleeding.total(rules, flows) * stretch
        if after.checks and not after.dead and not settle(rules, after).checks:
            after, lapsed = replace(after, checks=()), bool(character.checks)
    steps = list(_summary(rules, character, after, tallies, bled, done))
    return after, steps + [step(rules, after, "check.lapse.dropped")] * lapsed


def _summary(
    rules: Rules, before: Character, after: Character, tallies: list[_Tally], bled: Fraction, turns: int
) -> Iterator[Step]:
    yield from (tally.told(rules, before) for tally in tallies if tally.turns)
    lost = sum(tally.points for tally in tallies if tally.kind == "loss")
    was, now = health.hp(rules, before), health.hp(rules, after)
    if bled or lost or now != was:
        sums = {"bled": bled, "lost": Fraction(lost), "gained": now - was + bled + lost}
        yield step(rules, before, "effect.turn.summed", turns=turns, before=was, after=now, **sums)
    for location in before.injuries if rules.edition == "pools" else ():
        had, has = pools.left(rules, before, location), pools.left(rules, after, location)
        if had != has:
            values = {"before": had, "after": has, "pool": pools.size(rules, before, location)}
            yield step(rules, before, "effect.turn.pool", location=location, **values)
    if after.turns_suffocating > before.turns_suffocating:
        yield step(rules, before, "wounds.suffocation.alert", turns=after.turns_suffocating)
    if after.dead and now > health.death_limit(rules, after):
        yield step(rules, before, "wounds.asphyxia.dies")


def _durations(rules: Rules, character: Character, turns: int) -> list[Step]:
    return [
        step(rules, character, "effect.duration.left", label=effect.name, turns=effect.turns - turns)
        if effect.turns > turns
        else step(rules, character, "effect.duration.ended", label=effect.name)
        for effect in character.effects
        if effect.turns is not None
    ]
