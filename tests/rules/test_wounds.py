import pytest

from tests.rules.hero import Hero, refusal

LIGHT, SERIOUS, CRITICAL = (1, 0, 0), (0, 1, 0), (0, 0, 1)


@pytest.mark.parametrize(
    ("ste", "at", "serious", "critical"),
    [
        (50, "head", 5, 20),
        (50, "throat", 5, 20),
        (45, "head", 5, 20),
        (51, "head", 6, 21),
        (50, "chest", 20, 41),
        (50, "left-hand", 20, 41),
        (45, "abdomen", 20, 40),
        (51, "right-thigh", 21, 41),
    ],
)
def test_net_damage_gives_the_grade(ste, at, serious, critical):
    grades = [Hero(ste=ste).hit(n, at).wounds(at) for n in (serious - 1, serious, critical - 1, critical)]
    assert grades == [LIGHT, SERIOUS, SERIOUS, CRITICAL]


def test_what_armour_stops_does_not_count_towards_the_grade():
    assert Hero(ste=50, armour="plate").hit(22, "chest", "slashing").wounds("chest") == LIGHT
    assert Hero(ste=50, armour="plate").hit(3, "chest", "slashing").wounds("chest") == (0, 0, 0)


def test_four_light_wounds_become_a_serious_one_at_no_cost():
    hero = Hero(ste=50).hit(1, "chest", times=3)
    assert hero.wounds("chest") == (3, 0, 0)
    assert (hero.hit(1, "chest").wounds("chest"), hero["hp"]) == (SERIOUS, 46)


def test_two_serious_wounds_become_a_critical_one():
    assert Hero(ste=50).hit(20, "chest", times=2).wounds("chest") == CRITICAL


def test_wounds_merge_per_location():
    hero = Hero(ste=50).hit(20, "left-hand").hit(20, "left-forearm")
    assert (hero.wounds("left-hand"), hero.wounds("left-forearm")) == (SERIOUS, SERIOUS)
    assert hero.penalties == {"left-arm": 100}


def test_merged_over_the_body_a_blow_to_one_limb_heals_another():
    hero = Hero({"merging": "body"}, ste=50).hit(20, "left-hand").hit(20, "right-foot")
    assert (hero.wounds("left-hand"), hero.wounds("right-foot")) == ((0, 0, 0), CRITICAL)


@pytest.mark.parametrize(
    ("at", "damage", "penalties", "conditions"),
    [
        ("left-shin", 1, {"left-leg": 5}, []),
        ("left-shin", 20, {"left-leg": 50}, []),
        ("left-shin", 41, {}, []),
        ("abdomen", 1, {"physical": 5}, []),
        ("abdomen", 20, {"physical": 40}, []),
        ("abdomen", 41, {"physical": 80}, ["cannot-eat"]),
        ("chest", 1, {}, []),
        ("chest", 20, {"physical": 60}, []),
        ("chest", 41, {}, ["suffocating"]),
        ("throat", 1, {}, []),
        ("throat", 5, {"physical": 70}, []),
        ("throat", 20, {}, ["suffocating"]),
        ("head", 1, {}, []),
        ("head", 5, {"general": 70}, []),
        ("head", 20, {}, ["coma"]),
    ],
)
def test_each_wound_has_its_effect(at, damage, penalties, conditions):
    hero = Hero(ste=50).hit(damage, at)
    assert (hero.penalties, hero["conditions"]) == (penalties, conditions)
    assert hero["state"] == ("unconscious" if conditions == ["coma"] else "conscious")


def test_a_critical_wound_disables_the_whole_limb_until_it_is_healed():
    hero = Hero(ste=50).hit(41, "left-foot")
    assert hero["disabled"] == ["left-foot", "left-shin", "left-thigh"]
    assert hero.do("heal", at="left-foot", wound="critical")["disabled"] == []


def test_suffocation_alerts_each_turn_and_does_not_kill_by_itself():
    hero = Hero(ste=50).hit(20, "throat").do("staunch").turn(100).turn()
    assert hero.steps["wounds.suffocation.alert"]["values"] == {"turns": 101}
    assert (hero["state"], hero["dies_in"]) == ("conscious", None)


def test_suffocation_kills_after_the_turns_of_the_setting():
    hero = Hero({"suffocation_turns": 3}, ste=50).hit(20, "throat").do("staunch")
    assert (hero["dies_in"], refusal(hero.rest, 1)) == (3, "rest-suffocating")
    assert hero.turn(2)["state"] == "conscious"
    assert hero.turn()["state"] == "dead"


def test_breath_comes_back_when_the_wound_is_healed():
    hero = Hero({"suffocation_turns": 3, "bleeding": "off"}, ste=100).hit(25, "throat").turn(2)
    assert hero.do("heal", at="throat", wound="critical").hit(25, "throat")["dies_in"] == 3
