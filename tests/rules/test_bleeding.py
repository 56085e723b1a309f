import pytest

from tests.rules.hero import Hero


@pytest.mark.parametrize(
    ("draft", "at", "step", "cost"),
    [
        ("by-zone", "left-thigh", 16, 0.5),
        ("by-zone", "chest", 12, 1),
        ("by-zone", "head", 4, 2),
        ("quarters", "left-thigh", 8, 0.5),
        ("quarters", "chest", 12, 1),
        ("quarters", "head", 8, 2),
        ("eighths", "left-thigh", 4, 0.125),
        ("eighths", "chest", 6, 0.5),
        ("eighths", "head", 4, 1),
    ],
)
@pytest.mark.parametrize("points", [1, 2])
def test_each_draft_bleeds_a_point_per_completed_step(draft, at, step, cost, points):
    hero = Hero({"bleeding": draft}, con=16).hit(points * step - 1, at)
    assert hero["bleeding"] == (points - 1) * cost
    hp, pool = hero.hit(1, at)["hp"], hero.pool(at)
    assert (hero.turn()["hp"], hero.pool(at)) == (hp - points * cost, max(0, pool - points))


@pytest.mark.parametrize(
    ("draft", "at", "rates"),
    [
        ("by-zone", "left-thigh", [0, 1, 2]),
        ("by-zone", "chest", [0, 2, 4]),
        ("by-zone", "head", [1, 4, 8]),
        ("quarters", "head", [0, 2, 4]),
        ("eighths", "left-thigh", [0.125, 0.5, 1]),
        ("eighths", "chest", [0.5, 2, 4]),
        ("off", "head", [0, 0, 0]),
    ],
)
def test_a_wound_bleeds_as_an_eighth_a_half_or_the_whole_of_its_location(draft, at, rates):
    damages = (1, 5 if at == "head" else 20, 41)
    assert [Hero({"bleeding": draft}, ste=50).hit(n, at)["bleeding"] for n in damages] == rates


def test_a_share_stops_at_1():
    assert Hero(ste=100).hit(46, "chest").hit(25, "chest")["bleeding"] == 4


def test_bleeding_never_worsens_a_wound():
    hero = Hero(ste=50).hit(20, "chest").turn(10)
    assert (hero["hp"], hero.wounds("chest"), hero["bleeding"]) == (10, (0, 1, 0), 2)


def test_bleeding_speeds_itself_up_in_pools():
    hero = Hero(con=12).hit(3, "head")
    assert [hero.turn()["hp"] for _ in range(6)] == [31, 29, 27, 23, 19, 13]


def test_a_pool_at_0_goes_on_at_its_top_rate():
    hero = Hero(con=12).hit(12, "left-hand")
    assert (hero["dies_in"], hero.turn(10)["hp"], hero.pool("left-hand")) == (45, 23, 0)


def test_armour_plays_no_part_and_no_check_is_due():
    hero = Hero({"shock_threshold": "1/10"}, con=12, armour="plate").hit(3, "head", "fire")
    hero.do("check", answer="pass").turn()
    assert (hero["hp"], hero["armour_pd"], hero.checks) == (31, {"plate": 35}, [])


@pytest.mark.parametrize(("rounding", "one", "two"), [("exact", 0.5, 1), ("down", 0, 1), ("up", 1, 1)])
def test_rounding_applies_to_the_total_of_a_turn(rounding, one, two):
    hero = Hero({"rounding": rounding}, con=12).hit(6, "left-hand")
    assert [hero["bleeding"], hero.hit(6, "right-hand")["bleeding"]] == [one, two]


def test_a_loss_rounded_to_0_never_kills():
    hero = Hero({"rounding": "down", "bleeding": "eighths"}, ste=50).hit(20, "left-hand")
    assert (hero["dies_in"], hero.turn(10_000)["hp"]) == (None, 30)


@pytest.mark.parametrize(("score", "damage", "turns"), [({"con": 12}, 9, 21), ({"ste": 50}, 20, 28)])
def test_death_comes_on_the_turn_announced_and_ends_the_bleeding(score, damage, turns):
    hero = Hero(**score).hit(damage, "abdomen")
    assert hero["dies_in"] == turns
    assert hero.turn(turns - 1)["state"] == "unconscious"
    assert hero.turn()["state"] == "dead"
    assert Hero(**score).hit(damage, "abdomen").turn(10_000)["hp"] == hero["hp"]
