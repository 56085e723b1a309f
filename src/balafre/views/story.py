"""Each character's PV over the fight, with what changed them."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from balafre.campaign.history.fight_history import Timeline
from balafre.campaign.state import State
from balafre.rules import health
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Step

# The rule of the step that says whose go it is, which is no part of what befalls anyone.
_MARKER = "fight.order"


class Point(NamedTuple):
    """`moment` counts the entries since the fight began; the first point of a story may be at 0.

    `rules` were in force then. A rest is of the `day` on which it ends.
    """

    moment: int
    entry: int
    turn: int
    hp: Fraction
    rules: Rules
    steps: tuple[Step, ...] = ()
    day: int = 1


class Story(NamedTuple):
    """One who has `left` the campaign is as they last were."""

    name: str
    max_hp: Fraction
    death_limit: Fraction
    feminine: bool
    left: bool
    points: list[Point]


class Stories(NamedTuple):
    """`turns` holds the turn in progress at each moment."""

    turns: list[int]
    stories: dict[int, Story]


def stories_of(timeline: Timeline, keys: Collection[int], most_told: int | None = None) -> Stories:
    """These characters' stories, in one pass. Only the last `most_told` points of each keep their steps.

    Whoever came after the fight has only the point of their arrival.
    """
    state, wanted, turns = timeline.start, set(keys), list[int]()
    stories: dict[int, Story] = {}

    def add(key: int, now: State, point: Point) -> None:
        rules, character = now.rules, now.cast[key]
        points = stories[key].points if key in stories else []
        points.append(point)
        if most_told and len(points) > most_told:
            points[-most_told - 1] = points[-most_told - 1]._replace(steps=())
        limits = health.max_hp(rules, character), health.death_limit(rules, character)
        stories[key] = Story(character.name, *limits, character.sheet.feminine, False, points)

    for key in wanted & state.cast.keys():
        hp = health.hp(state.rules, state.cast[key])
        add(key, state, Point(0, state.clock.since, state.clock.turn, hp, state.rules))
    for moment, (entry, now) in enumerate(timeline, 1):
        if entry.id > timeline.fight.last:
            for key in wanted.intersection(entry.after.cast, now.cast) - stories.keys():
                hp = health.hp(now.rules, now.cast[key])
                add(key, now, Point(len(turns), entry.id, state.clock.turn, hp, now.rules))
            state = now
            continue
        turns.append(state.clock.turn)
        # New rules can move the PV of someone to whom nothing happened.
        for key in wanted.intersection(now.cast if entry.after.rules else entry.after.cast):
            if key not in now.cast:
                continue
            hp = health.hp(now.rules, now.cast[key])
            if key in entry.after.cast or hp != stories[key].points[-1].hp:
                steps = tuple(step for step in entry.steps if step.who == key and step.rule != _MARKER)
                add(key, now, Point(moment, entry.id, turns[-1], hp, now.rules, steps, now.clock.day))
        state = now
    return Stories(turns, {key: stories[key]._replace(left=key not in state.cast) for key in sorted(stories)})
