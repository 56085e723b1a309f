import pytest

from balafre.base import limits
from tests.rules.hero import Hero, refusal


def battered():
    """General 70, physical 5, left arm 5, right arm 10, left leg 50."""
    hero = Hero(ste=200, spl=90).hit(20, "head").hit(1, "abdomen").hit(1, "left-hand")
    return hero.hit(1, "right-hand", times=2).hit(40, "left-shin")


@pytest.mark.parametrize(
    ("using", "penalty"),
    [("mind", 70), (None, 75), ("corps", 75), ("bras droit", 85), ("arms", 90), ("jambes", 125)],
)
def test_a_check_suffers_what_it_is_made_with_less_the_modifier(using, penalty):
    hero = battered().play("ask", names=["A"], label="Climb", modifier=20, **{"with": using})
    assert hero["checks"] == [{"kind": "asked", "name": "Climb", "penalty": penalty - 20}]


@pytest.mark.parametrize(("die", "form"), [(50, "passed"), (51, "failed")])
def test_it_passes_on_a_d100_of_at_most_skill_less_penalty_with_no_consequence(die, form):
    hero = Hero(con=12).hit(9, "chest").ask("Climb", skill=60).do("check", answer=die)
    assert (list(hero.steps), hero["state"], hero.checks) == ([f"asked.check.{form}"], "conscious", [])


def test_without_a_skill_it_takes_pass_or_fail():
    hero = Hero(con=12).ask("Climb")
    assert refusal(hero.do, "check", answer="roll") == "no-skill"
    assert "asked.check.declared-fail" in hero.do("check", answer="fail").steps


@pytest.mark.parametrize(
    ("label", "target"),
    [("Résistance", 17), ("CONSTITUTION", 14), ("perception", 11), ("spl", 11), ("Souplesse", 11)],
)
def test_a_scores_name_rolls_that_score_on_the_editions_die(label, target):
    hero = Hero(con=12, resistance=15, perception=9, spl=11).hit(9, "chest").ask(label, modifier=2)
    assert refusal(hero.do, "check", answer=21) == "out-of-range"
    failed = hero.do("check", answer=20).steps["asked.check.failed"]["values"]
    assert (failed["target"], failed["die"], hero["state"]) == (target, 20, "conscious")


def test_in_wounds_spl_suffers_on_the_d100():
    assert battered().ask("SPL", modifier=10).checks == [("asked", 65)]


def test_only_a_whole_name_with_no_skill_means_a_score():
    hero = Hero(con=12).hit(9, "chest").ask("Perception", skill=50).ask("Percep").ask("Perception")
    assert hero.checks == [("asked", 10), ("asked", 10), ("asked", 0)]


def test_a_disabled_part_is_pointed_out():
    hero = Hero(con=12).hit(24, "left-shin").play("ask", names=["A"], label="Jump", **{"with": "legs"})
    assert hero.steps["asked.check.disabled"]["values"] == {"locations": ["left-shin"]}
    assert "asked.check.disabled" not in hero.ask("Think").steps


def test_it_lapses_like_any_other_and_the_unconscious_are_not_asked():
    hero = Hero(con=12).ask("Climb").hit(39, type="fire")
    assert (hero.checks, refusal(hero.ask, "Climb")) == ([], "asked-unconscious")


def test_bad_requests_are_refused():
    wolf = Hero(con=9, body="quadruped")
    assert refusal(wolf.ask, "Grab", **{"with": "arms"}) == "no-such-limbs"
    assert refusal(wolf.ask, "") == "label-empty"
    for _ in range(limits.ASKED_CHECKS):
        wolf.ask("Howl")
    assert refusal(wolf.ask, "Howl") == "too-many-checks"
