import pytest

from balafre.base import limits
from balafre.rules import effects
from balafre.rules.ruleset.loading import preset
from tests.rules.hero import Hero, refusal


def names(hero):
    return [(effect["name"], effect["turns"]) for effect in hero["effects"]]


def test_the_same_label_replaces_and_different_labels_add_up():
    hero = Hero(con=12).effect("Égide", ced=10, turns=2).effect("egide", ced=5).effect("Égide sacrée", ced=20)
    assert (names(hero), hero["ced"]["blunt"]) == ([("egide", None), ("Égide sacrée", None)], 25)
    assert names(hero.effect("égide s", end=True)) == [("egide", None)]


def test_an_effect_shows_its_options_and_the_turns_left():
    hero = Hero(con=12).effect("Venin", lose="1D4", ced=-5, turns=3).turn()
    options = {"ca": 0, "ced": -5, "penalty": 0, "lose": "1d4", "gain": None, "helpless": False}
    assert hero["effects"] == [{"name": "Venin", "turns": 2, **options}]


def test_a_blessing_takes_the_general_penalty_below_zero_and_helps_the_dodge_in_whole_points():
    hero = Hero(con=12, spl=12).effect("Grace", penalty=-12).do("finish", situation="bound")
    assert (hero.penalties, hero.checks) == ({"general": -12}, [("spl", 3)])


def test_the_helpless_have_at_most_their_armours_deflection():
    assert Hero(con=12, armour="mail", shield=15).effect("Net", helpless=True)["ced"]["slashing"] == 22
    assert Hero(con=12, armour="mail").effect("Net", helpless=True, ced=-10)["ced"]["slashing"] == 11


def test_a_loss_calls_for_no_check_even_on_a_minor():
    hero = Hero(con=12, minor=True).effect("Venin", lose=20).turn()
    assert (hero["hp"], hero.checks, hero["dies_in"]) == (19, [], 2)


def test_death_comes_before_gains_and_ends_effects():
    hero = Hero(con=12).effect("Troll", gain=100).effect("Venin", lose=51).turn()
    assert (hero["state"], hero["hp"], hero["effects"], hero["recovery_days"]) == ("dead", -12, [], None)
    assert refusal(hero.effect, "Troll", gain=1) == "is-dead"


def test_a_gain_closes_no_wound_and_restores_no_limb():
    hero = Hero(con=12).hit(12, "left-hand").effect("Troll", gain=5).turn(20)
    assert (hero["hp"], hero.pool("left-hand"), hero["disabled"]) == (39, 12, ["left-hand"])
    hero = Hero(ste=60).hit(25, "chest").effect("Troll", gain=5).turn(20)
    assert (hero["hp"], hero.wounds("chest")) == (60, (0, 1, 0))


def test_rest_is_refused_while_losing_ends_what_has_a_duration_and_ignores_gains():
    hero = (
        Hero(con=12)
        .hit(10, type="fire")
        .effect("Troll", gain=5)
        .effect("Ward", turns=9)
        .effect("Venin", lose=1)
    )
    assert (refusal(hero.rest, 1), hero["recovery_days"]) == ("rest-losing", None)
    hero.effect("Venin", end=True).play("fight")
    assert (names(hero), hero["recovery_days"]) == ([("Troll", None), ("Ward", 9)], 10)
    assert (hero.rest(2)["hp"], names(hero)) == (31, [("Troll", None)])


def test_dice_are_rolled_anew_for_each_character_and_turn():
    hero = Hero(con=10_000)
    hero.campaign.add("B", con=10_000)
    hero.play("effect", names=["A", "B"], label="Venin", lose="1d1000").play("turn", turns=2, seed=1)
    assert len({roll["faces"][0] for roll in hero.report.entry["dice"].values()}) == 4


def test_a_correction_keeps_the_rolls_of_effects():
    hero = Hero(con=1000).hit(1, type="fire").effect("Venin", lose="1d100").turn(5)
    before = hero["hp"]
    assert hero.play("amend", entry=2, damage=3)["hp"] == before - 2


def test_turns_that_would_roll_too_many_dice_are_refused():
    hero = Hero(con=12).effect("Troll", gain="2d6")
    assert refusal(hero.turn, limits.DICE_ROLLED // 2 + 1) == "too-many-rolls"
    assert names(hero.effect("Troll", gain="2d6", turns=5).turn(10_000)) == []


@pytest.mark.parametrize(
    ("code", "label", "options"),
    [
        ("out-of-range", "Venin", {"turns": 0}),
        ("out-of-range", "Venin", {"penalty": 1001}),
        ("dice-by-zero", "Venin", {"lose": "1d6/0"}),
        ("label-empty", " ", {}),
        ("too-long", "x" * 81, {}),
        ("unprintable", "a\x1b[2J", {}),
        ("no-effects", "Venin", {"end": True}),
    ],
)
def test_bad_effects_are_refused(code, label, options):
    assert refusal(Hero(con=12).effect, label, **options) == code


def test_the_number_of_effects_is_limited():
    hero = Hero(con=12)
    for number in range(limits.EFFECTS):
        hero.effect(f"Curse {number}")
    assert refusal(hero.effect, "One more") == "too-many-effects"
    assert len(hero.effect("Curse 0", ca=1)["effects"]) == limits.EFFECTS


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_each_preset_can_be_laid_as_it_is(edition):
    presets = effects.presets(preset(edition), "fr")
    assert " ".join(presets) == "poison burning regeneration ward blessing stunned asleep infection"
    assert [effects.checked(each) for each in presets.values()] == list(presets.values())
