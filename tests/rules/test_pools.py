import pytest

from tests.rules.hero import Hero


@pytest.mark.parametrize(
    ("at", "quarter", "part", "percent"),
    [
        ("head", 6, "general", 15),
        ("throat", 3, "general", 15),
        ("chest", 9, "general", 10),
        ("abdomen", 9, "general", 10),
        ("right-shoulder", 6, "right-arm", 10),
        ("left-foot", 3, "left-leg", 10),
    ],
)
@pytest.mark.parametrize("quarters", [1, 2, 3, 4])
def test_each_completed_quarter_brings_the_zones_penalty(at, quarter, part, percent, quarters):
    hero = Hero(con=12).hit(quarters * quarter - 1, at)
    assert sum(hero.penalties.values()) == (quarters - 1) * percent
    assert hero.hit(1, at).penalties == {part: quarters * percent}


def test_quarters_count_per_location():
    assert Hero(con=12).hit(8, "chest").hit(8, "abdomen").penalties == {}


def test_penalties_add_up_with_no_cap():
    assert Hero(con=12).hit(12, "throat").hit(18, "head").penalties == {"general": 105}


@pytest.mark.parametrize(
    ("at", "pool", "below"),
    [
        ("left-shoulder", 24, ["left-forearm", "left-hand", "left-upper-arm"]),
        ("right-upper-arm", 24, ["right-forearm", "right-hand"]),
        ("left-forearm", 12, ["left-hand"]),
        ("right-hand", 12, []),
        ("right-thigh", 24, ["right-foot", "right-shin"]),
        ("left-shin", 24, ["left-foot"]),
    ],
)
def test_a_limb_at_0_is_disabled_with_the_parts_below_it(at, pool, below):
    hero = Hero(con=12).hit(pool - 1, at)
    assert hero["disabled"] == []
    assert hero.hit(1, at)["disabled"] == sorted([at, *below])


def test_the_trunk_at_0_calls_for_one_constitution_check():
    hero = Hero({"shock_threshold": "off"}, con=12).hit(35, "abdomen")
    assert hero.checks == []
    assert hero.hit(1, "abdomen").hit(1, "abdomen").checks == [("constitution", 0)]


@pytest.mark.parametrize(("at", "pool"), [("head", 24), ("throat", 12)])
def test_the_head_zone_at_0_means_unconscious_for_as_long_as_it_lasts(at, pool):
    hero = Hero(con=12)
    for _ in range(pool - 1):
        hero.hit(1, at).do("heal", points=2)
    assert hero["state"] == "conscious"
    assert hero.hit(1, at)["state"] == "unconscious"
    assert hero.do("heal", points=1, at=at)["state"] == "conscious"


def test_reaching_0_by_bleeding_counts_as_by_a_blow():
    assert Hero(con=12).hit(11, "left-foot").turn()["disabled"] == ["left-foot"]
    assert Hero({"shock_threshold": "off"}, con=12).hit(33, "chest").turn().checks == [("constitution", 0)]
    assert Hero(con=12).hit(8, "throat").turn()["state"] == "unconscious"
