import pytest

from tests.rules.hero import Hero, refusal


def test_staunching_stops_one_location_or_all():
    hero = Hero(con=12).hit(9, "abdomen").hit(3, "head")
    assert [hero["bleeding"], hero.do("staunch", at="head")["bleeding"]] == [3, 1]
    assert (hero.do("staunch").turn(50)["hp"], hero["dies_in"]) == (24, None)


def test_only_a_blow_that_damages_the_location_reopens_it():
    hero = Hero(con=12, armour="plate").hit(12, "abdomen", "slashing").do("staunch")
    assert hero.hit(3, "abdomen", "slashing").hit(4, "chest", "slashing")["bleeding"] == 0
    assert hero.hit(4, "abdomen", "slashing")["bleeding"] == 1


def test_healing_gives_global_pv_or_one_pools_up_to_the_maximum():
    hero = Hero(con=12).hit(9, "abdomen")
    assert (hero.do("heal", points="2,5")["hp"], hero.pool("abdomen")) == (32.5, 27)
    assert (hero.do("heal", points=99, at="abdomen")["hp"], hero.pool("abdomen")) == (32.5, 36)
    assert hero.do("heal", points=99)["hp"] == 39


def test_healing_a_wound_removes_one_and_gives_no_pv():
    hero = Hero(ste=50).hit(2, "chest", times=2).do("heal", at="chest", wound="light")
    assert (hero.wounds("chest"), hero["hp"]) == ((1, 0, 0), 46)
    assert refusal(hero.do, "heal", at="chest", wound="serious") == "no-such-wound"


def test_each_edition_heals_a_location_in_its_own_way():
    assert refusal(Hero(ste=50).do, "heal", points=3, at="head") == "heal-needs-wound"
    assert refusal(Hero(con=12).do, "heal", wound="light", at="head") == "heal-needs-points"


def test_unconsciousness_from_pv_or_coma_ends_with_its_cause_and_not_by_waking():
    down, comatose = Hero(con=12).hit(41), Hero(ste=50).hit(20, "head")
    assert [refusal(hero.do, "wake") for hero in (down, comatose)] == ["cannot-wake"] * 2
    assert [down.do("heal", points=points)["state"] for points in (2, 1)] == ["unconscious", "conscious"]
    assert comatose.do("heal", at="head", wound="critical")["state"] == "conscious"


def test_a_disabled_limb_stays_so_until_the_gm_rules_otherwise():
    hero = Hero(con=12).hit(12, "left-forearm").do("staunch").rest(100)
    assert (hero["disabled"], hero.penalties) == (["left-forearm", "left-hand"], {})
    assert hero.do("edit", enable=["left-forearm"])["disabled"] == []


@pytest.mark.parametrize(("kind", "fields"), [("heal", {"points": 99}), ("staunch", {}), ("wake", {})])
def test_no_care_helps_the_dead(kind, fields):
    assert refusal(Hero(con=12).hit(51).do, kind, **fields) == "is-dead"


def test_rest_is_refused_while_bleeding():
    assert refusal(Hero(con=12).hit(9, "chest").rest, 1) == "rest-bleeding"
    assert Hero(con=12).hit(8, "chest").rest(1)["hp"] == 32


def test_a_day_of_rest_gives_1_pv_globally_and_to_each_pool():
    hero = Hero(con=12).hit(8, "chest").hit(2, "head").rest(3)
    assert (hero["hp"], hero.pool("chest"), hero.pool("head")) == (30, 31, 24)


def test_a_day_of_rest_gives_2_pv_in_wounds():
    assert Hero(ste=50).hit(19).rest(3)["hp"] == 37


@pytest.mark.parametrize(("damage", "days"), [(1, 7), (20, 30)])
def test_a_wound_closes_once_its_days_of_rest_add_up(damage, days):
    hero = Hero(ste=50).hit(damage, "chest").do("staunch").rest(2).rest(days - 3)
    assert sum(hero.wounds("chest")) == 1
    assert sum(hero.rest(1).wounds("chest")) == 0


def test_a_critical_wound_closes_only_by_healing():
    hero = Hero(ste=50).hit(41, "abdomen").do("staunch").rest(10_000)
    assert (hero.wounds("abdomen"), hero["hp"]) == ((0, 0, 1), 50)


def test_when_a_score_changes_losses_and_wounds_stay_and_the_maxima_follow():
    hero = Hero(con=12).hit(9, "abdomen").do("edit", con=16)
    assert (hero["hp"], hero["locations"]["abdomen"], hero.penalties) == (43, {"hp": 39, "max_hp": 48}, {})
    hero = Hero(ste=50).hit(20, "chest").do("edit", ste=90)
    assert (hero["hp"], hero.wounds("chest")) == (70, (0, 1, 0))


def test_a_lower_score_can_empty_a_pool_or_kill():
    assert Hero(con=12).hit(8, "left-hand").do("edit", con=8)["disabled"] == ["left-hand"]
    assert Hero(con=12).hit(34).do("edit", con=8)["state"] == "dead"


def test_each_piece_of_armour_keeps_its_wear_and_one_never_worn_is_new():
    hero = Hero(con=12, armour="mail").hit(5, "chest", "slashing")
    assert hero.do("edit", shield=5)["armour_pd"] == {"mail": 19}
    assert hero.do("edit", armour="mail-gambeson")["armour_pd"] == {"mail": 19, "gambeson": 5}
    assert hero.do("edit", armour="none")["armour_pd"] == {}
    assert hero.do("edit", armour="plate").hit(5, "chest", "slashing").do("repair")["armour_pd"] == {
        "plate": 35
    }
    assert hero.do("edit", armour="mail")["armour_pd"] == {"mail": 19}


def test_healing_takes_dice_and_a_bare_fraction_stays_exact():
    hero = Hero(con=12).hit(11, type="fire")
    assert [hero.do("heal", points=points)["hp"] for points in ("7/2", "(7)/2", "3d1-1")] == [
        31.5,
        34.5,
        36.5,
    ]
    assert refusal(hero.do, "heal", points="1/0") == "dice-by-zero"
    assert refusal(hero.do, "heal", points="much") == "not-a-number"


@pytest.mark.parametrize(("at", "hp"), [("head", 35), ("chest", 37), ("left-thigh", 38)])
def test_healing_both_mirrors_a_blow(at, hp):
    hero = Hero(con=12).hit(5, at).do("heal", points=3, at=at, both=True)
    assert (hero["hp"], hero["locations"][at]["max_hp"] - hero.pool(at)) == (hp, 2)


def test_healing_both_needs_a_pool():
    assert refusal(Hero(con=12).do, "heal", points=3, both=True) == "heal-both-where"
    assert refusal(Hero(ste=60).do, "heal", points=3, at="head", both=True) == "heal-both-wounds"
    assert refusal(Hero(con=12, minor=True).do, "heal", points=3, at="head", both=True) == "minor-no-location"


def test_a_healed_shoulder_leaves_the_arm_lost_and_says_so():
    hero = Hero(con=12).hit(24, "left-shoulder").do("heal", points=24, at="left-shoulder")
    arm = ["left-shoulder", "left-upper-arm", "left-forearm", "left-hand"]
    assert hero.steps["pools.limb.still"]["values"] == {"locations": arm}


@pytest.mark.parametrize("change", [{"hp": 20}, {"con": 40}])
def test_the_dead_stay_dead_whatever_their_pv_and_the_log_says_so(change):
    hero = Hero(con=12).hit(60, type="fire").do("edit", **change)
    assert (hero["state"], "gm.overrule.still-dead" in hero.steps) == ("dead", True)


def test_pv_too_fine_to_store_are_refused_beforehand():
    hero = Hero(con=12).hit(11, type="fire")
    hero.do("heal", points="1/999999999999").do("heal", points="1/999999999998")
    before = hero["hp"]
    assert (refusal(hero.do, "heal", points="1/999999999997"), hero["hp"]) == ("too-fine", before)
    assert hero.do("heal", points=11)["hp"] == 39


def test_the_gm_can_overrule_any_value_with_a_note():
    hero = Hero(con=12).do("edit", hp="7,5", pools={"ventre": 18}, disable=["left-shin"], note="a curse")
    assert (hero["hp"], hero.pool("abdomen"), hero["disabled"]) == (7.5, 18, ["left-foot", "left-shin"])
    assert hero.steps["gm.overrule.note"]["values"] == {"note": "a curse"}
    assert hero.do("staunch").do("edit", reopen=["abdomen"])["bleeding"] == 2
    assert Hero(ste=50).do("edit", wounds={"chest": [2, 1, 0]}).wounds("chest") == (2, 1, 0)


def test_the_gm_can_raise_the_dead_given_pv_to_live_on():
    hero = Hero(con=12).hit(51)
    assert refusal(hero.do, "edit", state="conscious") == "state-needs-hp"
    assert refusal(hero.do, "edit", state="conscious", hp=0) == "cannot-wake"
    assert hero.do("edit", state="conscious", hp=1)["state"] == "conscious"
