import pytest

from tests.rules.hero import Hero, refusal


@pytest.mark.parametrize(
    ("threshold", "at", "damage", "penalty"),
    [
        (1, "chest", 11, None),
        (1, "chest", 12, 0),
        (1, "chest", 15, 3),
        (1, "head", 5, None),
        (1, "head", 6, 0),
        (1, "left-thigh", 23, None),
        (1, "left-thigh", 25, 0),
        (1, "left-thigh", 27, 1),
        ("1/2", "chest", 5, None),
        ("1/2", "chest", 8, 2),
        ("off", "chest", 30, None),
    ],
)
def test_a_heavy_loss_calls_for_resistance_with_the_excess_as_penalty(threshold, at, damage, penalty):
    checks = Hero({"shock_threshold": threshold}, con=12).hit(damage, at).checks
    assert checks == ([] if penalty is None else [("resistance", penalty)])


def test_in_wounds_resistance_is_inert_unless_the_threshold_is_lowered():
    assert [Hero(ste=50).hit(damage).checks for damage in (49, 50)] == [[], []]
    assert Hero({"shock_threshold": "0.5"}, ste=50).hit(30).checks == [("resistance", 5)]


@pytest.mark.parametrize(
    ("sheet", "damage", "highest"),
    [({"con": 12}, 9, 9), ({"con": 12, "resistance": 16}, 9, 13), ({"ste": 50}, 30, 45)],
)
def test_a_check_passes_up_to_score_less_penalty_whatever_the_wounds(sheet, damage, highest):
    def after(die):
        return Hero({"shock_threshold": "1/2"}, **sheet).hit(damage, "chest").do("check", answer=die)["state"]

    assert [after(highest), after(highest + 1)] == ["conscious", "unconscious"]


@pytest.mark.parametrize(("score", "faces"), [({"con": 12}, 20), ({"ste": 24}, 100)])
def test_the_die_is_a_d20_or_a_d100(score, faces):
    hero = Hero({"shock_threshold": "1/2"}, **score).hit(12)
    assert [refusal(hero.do, "check", answer=die) for die in (0, faces + 1)] == ["out-of-range"] * 2
    assert hero.do("check", answer="roll").report.entry["dice"]["check"]["dice"] == f"1d{faces}"


def test_constitution_comes_after_resistance_and_is_rolled_against_con():
    hero = Hero(con=12, resistance=18).hit(36, "chest").do("check", answer="pass")
    assert hero.checks == [("constitution", 0)]
    assert hero.do("check", answer=13)["state"] == "unconscious"


def test_checks_wait_oldest_first_and_block_nothing():
    assert Hero(con=12).hit(14).turn().hit(12).checks == [("resistance", 2), ("resistance", 0)]


def test_checks_lapse_with_consciousness():
    hero = Hero(con=12).hit(14).hit(12).do("check", answer="fail")
    assert (hero.checks, refusal(hero.do, "check", answer="pass")) == ([], "no-check")
    assert Hero(con=12).hit(14).hit(25).do("heal", points=9).checks == []


def test_a_failed_check_lasts_until_woken():
    hero = Hero(con=12).hit(12).do("check", answer="fail").do("heal", points=12).turn(3)
    assert hero["state"] == "unconscious"
    assert hero.do("wake")["state"] == "conscious"


@pytest.mark.parametrize("situation", ["drugged", "tied"])
def test_the_drugged_and_the_tied_die(situation):
    assert Hero(con=12).do("finish", situation=situation)["state"] == "dead"


@pytest.mark.parametrize("situation", ["asleep", "bound"])
def test_an_unconscious_target_dies_with_no_check(situation):
    assert Hero(con=12).hit(39).do("finish", situation=situation)["state"] == "dead"


@pytest.mark.parametrize(
    ("sheet", "blow", "highest"),
    [
        ({"con": 12, "perception": 13}, {"situation": "asleep"}, 13),
        ({"con": 12, "perception": 13}, {"situation": "asleep", "penalty": -2}, 15),
        ({"con": 12, "spl": 14}, {"situation": "bound"}, 9),
        ({"con": 12, "spl": 14}, {"situation": "bound", "penalty": 3}, 11),
        ({"con": 12, "spl": 14}, {"situation": "bound", "penalty": 7, "blind": True}, 3),
        ({"ste": 50, "perception": 60}, {"situation": "asleep", "penalty": 2}, 50),
        ({"ste": 50, "spl": 70}, {"situation": "bound", "blind": True}, 25),
    ],
)
def test_the_sleeping_and_the_bound_escape_unharmed_or_die(sheet, blow, highest):
    spared, killed = (
        Hero(**sheet).do("finish", **blow).do("check", answer=n) for n in (highest, highest + 1)
    )
    assert (spared["state"], spared["hp"], killed["state"]) == ("conscious", spared["max_hp"], "dead")


@pytest.mark.parametrize("penalty", [2, 8])
def test_a_bound_targets_penalty_is_3_to_7(penalty):
    assert refusal(Hero(con=12).do, "finish", situation="bound", penalty=penalty) == "out-of-range"


def test_without_a_score_on_the_sheet_the_answer_is_pass_or_fail():
    hero = Hero(con=12).do("finish", situation="asleep")
    assert [refusal(hero.do, "check", answer=answer) for answer in ("roll", 3)] == ["no-score"] * 2
    assert hero.do("check", answer="fail")["state"] == "dead"
