"""Global PV, the body, and what every blow goes through."""

import pytest

from tests.rules.hero import Hero
from tests.rules.tables import BODY, location_of


@pytest.mark.parametrize(("rounding", "maximum"), [("exact", 29.25), ("down", 29), ("up", 30)])
def test_global_pv_are_three_and_a_quarter_times_con(rounding, maximum):
    assert Hero({"rounding": rounding}, con=9)["max_hp"] == maximum


def test_global_pv_are_ste():
    assert Hero(ste=47)["max_hp"] == 47


@pytest.mark.parametrize(
    ("score", "damage", "state"),
    [
        ({"con": 12}, 38, "conscious"),
        ({"con": 12}, 39, "unconscious"),
        ({"con": 12}, 50, "unconscious"),
        ({"con": 12}, 51, "dead"),
        ({"ste": 50}, 49, "conscious"),
        ({"ste": 50}, 50, "unconscious"),
        ({"ste": 50}, 74, "unconscious"),
        ({"ste": 50}, 75, "dead"),
        ({"ste": 45}, 67, "unconscious"),
        ({"ste": 45}, 68, "dead"),
    ],
)
def test_one_falls_at_0_and_dies_at_the_limit(score, damage, state):
    assert Hero(**score).hit(damage)["state"] == state


@pytest.mark.parametrize(("field", "low", "high"), [("con", 3, 20), ("ste", 30, 100)])
def test_an_unusual_score_is_accepted_with_a_warning(field, low, high):
    warned = ["health.usual.outside" in Hero(**{field: n}).steps for n in (low - 1, low, high, high + 1)]
    assert warned == [True, False, False, True]


def test_every_face_of_the_d100_has_its_location():
    hero = Hero(con=1000)
    for roll in range(1, 101):
        assert hero.hit(1, roll).steps["body.table.rolled"]["values"]["location"] == location_of(roll)


def test_a_d100_showing_00_is_100():
    assert Hero(con=10).hit(1, "00").pool("right-foot") == 9


def test_each_pool_is_a_multiple_of_con():
    pools = {location: shown["max_hp"] for location, shown in Hero(con=7)["locations"].items()}
    assert pools == {location: 7 * multiple for location, (_, multiple) in BODY.items()}


@pytest.mark.parametrize(
    ("at", "loss"),
    [("head", 6), ("throat", 6), ("chest", 3), ("abdomen", 3), ("left-hand", 1.5), ("none", 3)],
)
def test_the_zone_multiplies_the_global_loss_in_pools_only(at, loss):
    assert Hero(con=12).hit(3, at)["hp"] == 39 - loss
    assert Hero(ste=50).hit(3, at)["hp"] == 47


@pytest.mark.parametrize(("rounding", "hp"), [("exact", 37.5), ("down", 38), ("up", 37)])
def test_rounding_applies_to_the_global_loss_and_not_to_the_pool(rounding, hp):
    hero = Hero({"rounding": rounding}, con=12).hit(3, "left-hand")
    assert (hero["hp"], hero.pool("left-hand")) == (hp, 9)


def test_global_pv_fall_even_beyond_what_the_pool_held():
    hero = Hero(con=12).hit(30, "left-hand")
    assert (hero["hp"], hero.pool("left-hand")) == (24, 0)


@pytest.mark.parametrize("kind", ["fire", "fall", "poison", "spell"])
def test_fire_falls_poison_and_spells_have_a_location_only_if_the_gm_names_one(kind):
    assert Hero(con=12).hit(5, None, kind)["locations"] == Hero(con=12)["locations"]
    assert Hero(con=12).hit(5, "head", kind)["hp"] == 29


def test_a_weapon_with_no_location_rolls_one():
    hero = Hero(con=12).hit(5, None, seed=1)
    (roll,) = hero.report.entry["dice"]["location-1"]["faces"]
    assert hero.pool(location_of(roll)) == 12 * BODY[location_of(roll)][1] - 5


def test_several_targets_share_the_damage_roll_and_not_the_location():
    hero = Hero(con=1000).play("add", name="B", con=1000)
    hero.play("hit", targets=["A", "B"], damage="10d10", seed=1)
    dice = hero.report.entry["dice"]
    for rank, shown in enumerate(hero.report.characters, 1):
        pool = shown["locations"][location_of(dice[f"location-{rank}"]["faces"][0])]
        assert pool["max_hp"] - pool["hp"] == sum(dice["damage"]["faces"])
    assert dice["location-1"] != dice["location-2"]


def test_a_blow_on_the_dead_changes_nothing_and_they_do_not_bleed():
    hero = Hero(con=12, armour="plate").hit(60, "chest", "blunt")
    corpse = hero.campaign.status("A")
    assert hero.hit(9, "head", "slashing").turn(5).campaign.status("A") == corpse
    assert (corpse["bleeding"], corpse["dies_in"]) == (0, None)


def test_a_minor_has_no_location_factor_penalty_or_bleeding():
    hero = Hero(con=12, minor=True).hit(11, "head").turn(3)
    assert (hero["hp"], hero["locations"], hero.penalties, hero["sheet"]["npc"]) == (28, {}, {}, True)


def test_a_minor_has_armour_and_resistance():
    hero = Hero(con=8, minor=True, armour="plate").hit(12, None, "slashing")
    assert (hero["hp"], hero["armour_pd"], hero.checks) == (17, {"plate": 32}, [("resistance", 1)])


def test_a_promoted_minor_keeps_the_loss():
    hero = Hero(con=12, minor=True).hit(10, "head").do("edit", minor=False)
    assert (hero["hp"], hero.pool("head")) == (29, 24)


@pytest.mark.parametrize(
    ("blows", "each_location", "both_legs"),
    [
        ({"left-foot": 2}, 1, 1),
        ({"left-foot": 3}, 0.75, 1),
        ({"left-foot": 3, "right-thigh": 12}, 0.25, 1),
        ({"left-thigh": 24, "right-thigh": 5}, 0.25, 1),
        ({"left-thigh": 24, "right-thigh": 6}, 0.25, 0.75),
        ({"left-foot": 12, "right-shin": 24}, 0.25, 0.75),
        ({"left-thigh": 24, "right-thigh": 24}, 0, 0),
        ({"left-hand": 12, "chest": 20}, 1, 1),
    ],
)
def test_movement_falls_by_a_quarter_per_quarter_lost_on_the_legs(blows, each_location, both_legs):
    for setting, left in (("each-location", each_location), ("both-legs", both_legs)):
        hero = Hero({"movement": setting}, con=12)
        for at, damage in blows.items():
            hero.hit(damage, at)
        assert hero["movement"] == left


@pytest.mark.parametrize(("damage", "times", "left"), [(1, 1, 1), (1, 2, 0.75), (20, 1, 0.5), (41, 1, 0.25)])
def test_wounds_slow_by_their_share(damage, times, left):
    assert Hero(ste=50).hit(damage, "left-shin", times=times)["movement"] == left


def test_a_program_may_change_the_status_that_it_is_given():
    hero = Hero(ste=60).hit(45, "left-hand")
    for key in ("penalties", "disabled"):
        hero[key].clear()
    hero["conditions"].append("coma")
    assert (len(hero["penalties"]), len(hero["disabled"]), hero["conditions"]) == (6, 4, [])
