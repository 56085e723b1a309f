"""First aid, clotting, days and scars. `test_oracle` and `test_turns` mix them at random."""

import pytest

from balafre.rules import scars
from balafre.rules.blow import Blow, strike
from balafre.rules.character import Character, Sheet
from balafre.rules.countdown import dies_in
from balafre.rules.dice import SeededRoller, parse_dice
from balafre.rules.ruleset.loading import preset, with_settings
from tests.rules.hero import Hero, refusal


def test_first_aid_suffers_the_general_penalty_and_the_better_arm():
    hero = Hero(con=12, first_aid=70).hit(9, "chest").hit(3, "left-hand").hit(6, "right-hand")
    assert hero.do("staunch", by="A", roll=51)["staunched"] == []
    assert hero.do("staunch", by="A", roll=50)["staunched"] == ["chest"]


def test_with_no_score_first_aid_takes_no_roll_and_ties_go_by_the_table():
    hero = Hero(con=12).hit(9, "abdomen").hit(9, "chest").do("staunch", by="A")
    assert (hero["staunched"], hero.report.entry["dice"]) == (["chest"], {})


@pytest.mark.parametrize(
    ("change", "bandaging", "healing"),
    [
        ({"kind": "edit", "state": "unconscious"}, "helper-unable", "helper-unable"),
        ({"kind": "edit", "state": "dead"}, "is-dead", "is-dead"),
        ({"kind": "bench"}, "off-stage", "off-stage"),
        ({"kind": "edit", "disable": ["left-hand", "right-hand"]}, "helper-armless", None),
        ({"kind": "edit", "body": "quadruped"}, "helper-armless", None),
    ],
)
def test_a_helper_must_be_there_and_able(change, bandaging, healing):
    hero = Hero(con=12).hit(9, "chest")
    hero.campaign.add("B", con=12)
    hero.play(**change, names=["B"])
    assert refusal(hero.do, "staunch", by="B") == bandaging
    if healing:
        assert refusal(hero.do, "heal", points=1, by="B") == healing
    else:
        assert hero.do("heal", points=1, by="B")["hp"] == 31


@pytest.mark.parametrize("care", [{"kind": "staunch"}, {"kind": "heal", "points": 1}])
def test_care_spends_the_go_of_a_helper_who_is_marked(care):
    hero = Hero(con=12).hit(9, "chest").play("next").play(**care, name="A", by="A")
    assert (hero.campaign.show()["acting"], hero.campaign.show()["spent"]) == ("A", ["A"])


def test_a_stun_on_one_who_has_played_lasts_one_more_turn_that_costs_nothing():
    hero = Hero(con=12).hit(9, "left-thigh").play("next").do("staunch", by="A")
    hero.effect("Choc", helpless=True, turns=1, lose=2)
    assert [(hero.turn()["hp"], len(hero["effects"])) for _ in range(2)] == [(32.5, 1), (32.5, 0)]


def test_a_blow_or_reopening_starts_the_count_towards_clotting_again():
    for again in (lambda hero: hero.hit(1, "chest"), lambda hero: hero.do("edit", reopen=["chest"])):
        hero = again(Hero({"clotting": 3}, con=12).hit(9, "chest").turn(2))
        assert [hero.turn()["staunched"] for _ in range(3)] == [[], [], ["chest"]]


def test_clotting_at_3_makes_a_usual_blow_fatal_14_times_in_100_rather_than_50():
    def fatal(rules):
        aude, rolls = Character(Sheet("Aude", 12)), [a + b + 2 for a in range(1, 7) for b in range(1, 7)]
        faces = {key: at.d100[1] - at.d100[0] + 1 for key, at in rules.bodies["human"].locations.items()}
        deaths = 0
        for damage in set(rolls):
            for at, count in faces.items():
                hurt, _ = strike(rules, aude, Blow(parse_dice(str(damage)), at=at), SeededRoller(0))
                deaths += rolls.count(damage) * count * bool(dies_in(rules, hurt))
        return round(deaths / 36)

    assert (fatal(preset("pools")), fatal(with_settings(preset("pools"), {"clotting": 3}))) == (50, 14)


@pytest.mark.parametrize("label", ["Sommeil", "asleep"])
def test_a_sleeper_who_wakes_in_time_loses_the_effect(label):
    hero = Hero(con=12).effect(label, helpless=True).effect("Liens", helpless=True)
    hero.do("finish", situation="asleep").do("check", answer="pass")
    assert [each["name"] for each in hero["effects"]] == ["Liens"]


def test_nursing_closes_a_wound_twice_as_soon_and_a_march_only_ends_a_faint():
    hero = Hero(ste=60).hit(10, "chest").do("edit", state="unconscious").rest(9, pace="marche")
    assert (hero["hp"], hero["state"]) == (50, "conscious")
    assert [hero.rest(days, pace="nursed").wounds("chest")[0] for days in (3, 1)] == [1, 0]


def test_named_rest_leaves_the_clock_alone():
    table = Hero(con=12).turn(2).rest(3, names=["A"]).campaign.show()
    assert (table["day"], table["turn"]) == (1, 3)


def test_a_disease_kills_before_the_days_healing():
    hero = Hero(con=12).effect("Peste", days=30, lose=11)
    assert (hero["dies_in"], hero.rest(4)["state"]) == (None, "unconscious")
    assert (hero.rest(30)["state"], hero["hp"]) == ("dead", -12)


def test_recovery_counts_each_daily_gain_for_its_own_days():
    hero = Hero(con=12).do("edit", hp=19).effect("Baume", days=2, gain=3).effect("Tisane", days=5, gain=1)
    # 5 PV a day for 2 days, then 2 for 3 days, then 1 for 4.
    assert (hero["recovery_days"], hero.rest(8)["hp"], hero.rest(1)["hp"]) == (9, 38, 39)


def test_days_that_would_roll_too_many_dice_are_refused():
    hero = Hero(con=12).effect("Peste", days=10_000, lose="2d2-4")
    assert refusal(hero.rest, 5_001) == "too-many-daily-rolls"


@pytest.mark.parametrize(
    ("edition", "score", "blows", "scarring"),
    [("pools", 12, [17, 1, 1], [1]), ("wounds", 60, [1, 1, 1, 1, 21], [3]), ("wounds", 60, [42], [0])],
)
def test_a_scar_is_left_by_the_blow_that_reaches_a_half(edition, score, blows, scarring):
    rules, start = preset(edition), Character(Sheet("A", score))
    hurt, steps, losses = start, [], []
    for damage in blows:
        hurt, told = strike(rules, hurt, Blow(parse_dice(str(damage)), at="abdomen"), SeededRoller(0))
        losses.append(len(steps) + [step.rule for step in told].index("blow.loss"))
        steps += told
    assert scars.left(rules, start, steps) == [(losses[rank], "abdomen") for rank in scarring]
