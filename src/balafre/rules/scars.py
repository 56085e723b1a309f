"""Scars. None is stored: they are read from the steps of the blows, so every campaign has its own."""

from collections.abc import Sequence

from balafre.rules import health, pools, wounds
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Step


def left(rules: Rules, before: Character, steps: Sequence[Step]) -> list[tuple[int, str]]:
    """The scars that one entry's `steps` leave on a character: the index of each blow's step, and where.

    A blow leaves one when it takes a location's share from under the rules' to that or more.
    """
    character, found = before, []
    hurt = pools.drain if rules.edition == "pools" else wounds.inflict
    for index, told in enumerate(steps):
        location, net = told.values.get("location"), told.values.get("net")
        if told.rule == "blow.loss" and isinstance(location, str) and isinstance(net, int):
            was = health.share(rules, character, location)
            character, _ = hurt(rules, character, location, net)
            if was < rules.scars.share <= health.share(rules, character, location):
                found.append((index, location))
    return found
