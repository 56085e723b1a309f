"""Each character's PV over the fight, with what changed them."""

from fractions import Fraction
from typing import NamedTuple

from balafre.campaign.hindsight import Timeline
from balafre.rules import health
from balafre.rules.steps import Step


class Point(NamedTuple):
    """`moment` counts the entries since the fight began; the first point of a story may be at 0."""

    moment: int
    entry: int
    turn: int
    hp: Fraction
    steps: list[Step]


class Story(NamedTuple):
    name: str
    max_hp: Fraction
    death_limit: Fraction
    points: list[Point]


def stories(timeline: Timeline) -> dict[int, Story]:
    """For those still in the cast, by id."""
    state = timeline.start
    points = {
        key: [Point(0, state.clock.since, state.clock.turn, health.hp(state.rules, character), [])]
        for key, character in state.cast.items()
    }
    for moment, replayed in enumerate(timeline.moments, 1):
        turn, now = state.clock.turn, replayed.state
        for key, character in state.change_to(now).cast.items():
            if character:
                steps = [step for step in replayed.steps if step.who == key]
                point = Point(moment, replayed.entry.id, turn, health.hp(now.rules, character), steps)
                points.setdefault(key, []).append(point)
        state = now
    return {
        key: Story(
            each.name, health.max_hp(state.rules, each), health.death_limit(state.rules, each), points[key]
        )
        for key, each in state.cast.items()
    }
