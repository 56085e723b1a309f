"""Traits, factors, and weapons that lay an effect. `test_oracle` mixes them at random."""

import pytest
from msgspec import convert

from balafre.rules import sheets
from balafre.rules.ruleset.loading import preset
from balafre.rules.steps import Step
from balafre.text.language import Language
from balafre.text.steps import StepNarrator
from tests.rules.hero import Hero, refusal


def bitten(hero, effect, damage=1):
    hero.campaign.add("B", con=10)
    hero.play("weapon", name="B", weapon="crocs", skill=90, damage=damage, type="blunt", effect=effect)
    return hero.play("attack", attacker="B", target="A", roll=1, at="chest")


def test_the_log_says_which_traits_changed_a_blow():
    zombie = Hero(con=12, bloodless=True, painless=True, relentless=True)
    assert not [key for key in zombie.hit(1, "chest").steps if key.startswith("creature.")]
    spared = {f"creature.{trait}.spared" for trait in ("bloodless", "painless", "relentless")}
    assert spared <= zombie.hit(18, "chest").steps.keys()
    assert {zombie.steps[key]["provenance"] for key in spared} == {"house"}


def test_the_painless_still_lose_limbs_and_speed_and_suffer_effects():
    hero = Hero(con=12, painless=True).hit(12, "left-foot").effect("Peur", penalty=10)
    assert (hero.penalties, hero["disabled"], hero["movement"]) == ({"general": 10}, ["left-foot"], 0.25)


@pytest.mark.parametrize(
    ("sheet", "damage", "at"),
    [({"con": 12}, 39, "none"), ({"con": 12}, 12, "throat"), ({"ste": 60}, 21, "head")],
)
def test_what_fells_another_destroys_the_relentless(sheet, damage, at):
    assert Hero(**sheet).hit(damage, at)["state"] == "unconscious"
    assert Hero(**sheet, relentless=True).hit(damage - 1, at)["state"] == "conscious"
    assert Hero(**sheet, relentless=True).hit(damage, at)["state"] == "dead"


def test_the_relentless_count_down_to_0_and_are_finished_as_anyone():
    hero = Hero(con=12, relentless=True).effect("Acide", lose=10)
    assert hero["dies_in"] == 4
    assert hero.do("finish", situation="asleep").checks == [("perception", 0)]


def test_nobody_is_both_relentless_and_unconscious():
    assert refusal(Hero(con=12, relentless=True).do, "edit", state="unconscious") == "relentless-unconscious"
    for sleeper in (Hero(con=12).hit(39), Hero(con=12).do("edit", state="unconscious")):
        assert refusal(sleeper.do, "edit", relentless=True) == "relentless-unconscious"
        assert sleeper.do("edit", relentless=True, hp=5, state="conscious")["state"] == "conscious"
    assert Hero(con=12).hit(14).do("edit", relentless=True).checks == []


def test_a_blow_with_no_type_needs_the_three_weapon_types_to_agree():
    assert refusal(Hero(con=12, takes={"piercing": "1/2"}).hit, 8) == "type-needed-creature"
    tough = Hero(con=12, takes=dict.fromkeys(("slashing", "piercing", "blunt"), 0.5))
    assert tough.hit(9)["hp"] == 35
    assert "blow.damage.harmless" in tough.hit(1).steps


def test_factors_merge_and_read_back_from_json():
    hero = Hero(con=12, takes={"feu": 2, "perforant": "1/3"}).do("edit", takes={"poison": 0, "fire": 1})
    assert hero["sheet"]["takes"] == {"piercing": 1 / 3, "poison": 0}
    assert Hero(con=12, takes=hero["sheet"]["takes"]).hit(9, type="piercing")["hp"] == 36
    assert "takes" not in hero.do("edit", clear=["takes"])["sheet"]


@pytest.mark.parametrize(
    "typed",
    ["feu=2, perforant=1/2", "Feu ×2 ; perforant ×½", "fire x2 piercing 0,5", "feu: 2\nperforant: 0.5"],
)
def test_factors_are_read_as_people_write_them(typed):
    assert sheets.parse_takes(typed) == {"fire": 2, "piercing": "1/2"}


def test_an_effect_is_not_laid_on_whoever_takes_its_type_at_0():
    skeleton = Hero(con=12, takes={"poison": 0}).effect("Venin", lose=2, type="poison")
    assert (skeleton["effects"], list(skeleton.steps)) == ([], ["creature.takes.immune"])
    assert bitten(skeleton, "poison")["effects"] == []


def test_burning_doubles_on_a_troll_and_stops_its_regeneration_while_it_lasts():
    troll = Hero(con=20, regenerates=3, takes={"fire": 2}).effect("Feu", turns=2, lose=2, type="fire")
    assert [troll.turn()["hp"] for _ in range(3)] == [61, 57, 60]


def test_a_weapon_lays_its_effect_only_when_it_costs_pv():
    assert bitten(Hero(con=12, armour="gambeson"), "poison")["effects"] == []
    (poison,) = bitten(Hero(con=12), "poison")["effects"]
    assert (poison["name"], poison["turns"], poison["type"]) == ("Poison", 5, "poison")


def test_a_weapons_effect_goes_by_its_name_in_either_language():
    hero = bitten(Hero(con=12).effect("Burning", lose=1), "burning")
    assert [each["lose"] for each in hero["effects"]] == ["1d6"]
    laid = convert(hero.steps["effect.loss.laid"], Step)
    told = [StepNarrator(Language(code), preset("pools")).step(laid, "A") for code in ("fr", "en")]
    assert [text.split(":")[0] for text in told] == ["En feu ", "Burning"]
    assert hero.effect("burning", end=True)["effects"] == []


def test_none_removes_a_weapons_effect():
    hero = Hero(con=12).weapon("dague", skill=50, damage=1, effect="En feu")
    assert hero["weapons"][0]["effect"] == "burning"
    assert "effect" not in hero.weapon("dague", effect="aucun")["weapons"][0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edit A --takes acid=2", "“acid” is unknown"),
        ("edit A --takes fire=-1", "Factor: −1 is out of range"),
        ("edit A --takes fire=1000", "from 0 to 100"),
        ("edit A --takes fire=lots", "“lots” is not a number"),
        ("edit A --regenerates -1", "out of range"),
        ("edit A --helmet mail-gambeson", "has two layers"),
        ("edit A --body spider --bracers leather", "Bracers: A’s body (spider) has no part"),
        ("edit A --body serpent --greaves leather", "Greaves: A’s body (serpent) has no part"),
        ("edit A --hp 200", "A has at most 39 PV"),
        ("weapon A fang --skill 5 --damage 1 --effect plague", "“plague” is unknown"),
        ("effect A Acid --type acid", "“acid” is unknown"),
        ("effect A Fever --days 2 --turns 2", "not both"),
        ("attack B A --aim head --at 5", "not both"),
        ("attack B A --aim 5", "“5” is a die"),
        ("attack B A --aim wing", "“wing” is unknown"),
        ("rest 1 --pace gallop", "“gallop” is unknown"),
        ("finish A unconscious", "A is conscious"),
        ("finish A bound --penalty -1", "never with a bonus"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(cli, line, cause):
    for setup in ("new", "add A --con 12", "add B --con 12 --skill 50 --damage 1"):
        cli(setup)
    before = cli.json("show")
    assert cause in cli.refused(line)
    assert cli.json("show") == before


def test_a_burn_of_the_last_fight_stops_no_regeneration():
    troll = Hero(con=20, regenerates=3, takes={"fire": 2}).hit(5, type="fire")
    troll.campaign.add("Rat", con=3, encounter="Cave")
    troll.play("encounter", action="start", name="Cave")
    assert troll.report.summary == "A new fight: Cave. Rat comes on stage."
    assert troll.turn()["hp"] == 65 - 10 + 3
