"""Shortcuts through time give what living through it gives."""

from random import Random

from balafre.rules import allowed, care, countdown, rest
from balafre.rules.dice import SeededRoller
from balafre.rules.turns import end_turns
from tests.rules.battered import battered

FIXED = ["1", "1", "2", "3", "5", "0"]
DICE = [*FIXED, "1d4", "1d6-2", "(2d4+1)/2"]


class Later:
    """Gives a single turn the dice that it has as turn `number` of many."""

    def __init__(self, roller, number):
        self.roller, self.number = roller, number

    def roll(self, purpose, dice):
        return self.roller.roll(f"{purpose.removesuffix('-1')}-{self.number}", dice)


class Worst:
    def roll(self, purpose, dice):
        return tuple(dice.sides) if purpose.startswith("loss") else (1,) * len(dice.sides)


def hurts(character):
    wounds = {
        at: (hurt.lost, [wound.grade for wound in hurt.wounds]) for at, hurt in character.injuries.items()
    }
    return character.lost, wounds


def test_many_turns_at_once_are_as_many_single_turns_with_the_same_dice():
    for seed in range(400):
        dice = Random(seed)
        (rules, start), turns = battered(dice, DICE), dice.choice([2, 3, 8, 30])
        slowly = start
        for number in range(1, turns + 1):
            slowly, _ = end_turns(rules, slowly, 1, Later(SeededRoller(seed), number))
        assert end_turns(rules, start, turns, SeededRoller(seed))[0] == slowly, seed


def test_dies_in_is_what_playing_the_turns_out_with_the_worst_rolls_gives():
    outcomes = set()
    for seed in range(200):
        rules, start = battered(Random(seed), DICE)
        after, turns = start, 0
        while not after.dead:
            before, after, turns = after, end_turns(rules, after, 1, Worst())[0], turns + 1
            if (turns > 30 and hurts(before) == hurts(after)) or before == after:
                break
        expected = turns if after.dead and turns else None
        assert countdown.dies_in(rules, start) == expected, seed
        outcomes.add(expected)
    assert None in outcomes
    assert len(outcomes) > 20


def test_many_days_at_once_are_as_many_single_days_with_the_same_dice():
    ends = set()
    for seed in range(400):
        dice = Random(seed)
        rules, start = battered(dice, [*DICE, "9"], by_the_day=1)
        start = start if start.dead else care.staunch(rules, start, None)[0]
        if not allowed.refusal(rules, start, "rest"):
            slowly, days, pace = start, dice.choice([2, 3, 8, 30]), dice.choice(["march", "rest", "nursed"])
            for number in range(1, days + 1):
                if not slowly.dead:
                    slowly, _ = rest.rest(rules, slowly, 1, pace, Later(SeededRoller(seed), number))
            assert rest.rest(rules, start, days, pace, SeededRoller(seed))[0] == slowly, seed
            ends.add("dead" if slowly.dead else "worse" if slowly.lost > start.lost else "better")
    assert ends == {"dead", "worse", "better"}


def test_recovery_days_are_the_rest_after_which_nothing_more_heals():
    outcomes = set()
    for seed in range(250):
        dice = Random(seed)
        rules, character = battered(dice, FIXED, by_the_day=0.6)
        days = rest.recovery_days(rules, character)
        character = character if character.dead else care.staunch(rules, character, None)[0]
        is_ill = any(effect.days and effect.lose for effect in character.effects)
        assert (days is None) == bool(allowed.refusal(rules, character, "rest") or is_ill), seed
        if days:
            character = rest.rest(rules, character, begun := dice.randrange(days))[0]
            days = rest.recovery_days(rules, character)
            early, healed, later = (
                hurts(rest.rest(rules, character, n)[0]) for n in (days - 1, days, 10_000)
            )
            assert early != healed == later, seed
            outcomes.add(begun + days)
        elif days == 0:
            assert hurts(rest.rest(rules, character, 10_000)[0]) == hurts(character), seed
    assert len(outcomes) > 20
