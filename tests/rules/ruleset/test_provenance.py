import pytest

from tests.rules.hero import Hero


@pytest.mark.parametrize(
    ("score", "settings", "step", "provenance"),
    [
        ({"con": 20}, {}, "armour.absorb.stopped", "source"),
        ({"ste": 50}, {}, "armour.absorb.stopped", "house"),
        ({"con": 20}, {}, "blow.loss.plain", "source"),
        ({"ste": 50}, {}, "blow.loss.plain", "interpretation"),
        ({"con": 20}, {}, "body.table.rolled", "house"),
        ({"con": 20}, {}, "check.resistance.due", "source"),
        ({"con": 20}, {"shock_threshold": "1/2"}, "check.resistance.due", "house"),
        ({"ste": 50}, {}, "wounds.merge.critical", "interpretation"),
        ({"ste": 50}, {"merging": "body"}, "wounds.merge.critical", "source"),
    ],
)
def test_a_step_says_where_its_rule_comes_from(score, settings, step, provenance):
    hero = Hero(settings, armour="plate", **score).hit(23, 30, "slashing", times=2)
    assert hero.steps[step]["provenance"] == provenance
