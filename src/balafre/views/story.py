"""Each character's PV over the fight, with what changed them."""

from fractions import Fraction
from typing import NamedTuple

from balafre.campaign.history.timeline import Timeline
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
        change = state.change_to(now)
        # New rules can move the PV of someone to whom nothing happened.
        for key, character in (now.cast if change.rules else change.cast).items():
            if character is None:
                continue
            hp, steps = health.hp(now.rules, character), [step for step in replayed.steps if step.who == key]
            if key in change.cast or hp != points[key][-1].hp:
                points.setdefault(key, []).append(Point(moment, replayed.entry.id, turn, hp, steps))
        state = now
    return {
        key: Story(
            each.name, health.max_hp(state.rules, each), health.death_limit(state.rules, each), points[key]
        )
        for key, each in state.cast.items()
    }
