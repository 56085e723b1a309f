"""Our creatures' numbers, against the lab's fresh party of four."""

import pytest

from balafre.exchange.bestiary import creatures
from balafre.lab.simulation.fights import simulate
from balafre.lab.yardsticks import against_fresh_party
from balafre.rules.ruleset.loading import preset


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_each_band_is_a_real_fight_and_only_the_dragon_is_deadly(edition):
    rules = preset(edition)
    dangers = {
        each.sheet.name: simulate(
            against_fresh_party(rules, each.fields, each.band), 1_000, seed=1
        ).danger.value
        for each in creatures.entries(rules, "en")
    }
    assert 0.5 < dangers.pop("Dragon") < 0.98
    assert {name: danger for name, danger in dangers.items() if not 0.05 <= danger < 0.5} == {}
