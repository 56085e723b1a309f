"""Changing rules in mid-campaign: one key, a table that drops locations, and the slips of a file."""

import pytest

from balafre.base.refusal import Refusal
from balafre.rules.ruleset import keys
from balafre.rules.ruleset.loading import forgotten_lines, parse_rules, preset, with_later_rows, with_settings
from balafre.text.rules_file import starting_file
from tests.exchange.support import EN, worded
from tests.rules.hero import Hero, refusal

NO_HANDS = """
[bodies.human.locations]
left-hand = false
right-hand = false
left-forearm.d100 = "59-64"
right-forearm.d100 = "65-70"
"""
OWN_SPIDER = '[bodies.{}]\nfr = "araignée"\nlocations.all = {{ d100 = "1-100", pool = 3, zone = "trunk" }}'
WRITTEN = starting_file(EN, preset("pools"))


def pools(text):
    return f'extends = "pools"\n{text}'


def test_keys_are_checked_together_and_make_a_house_rule():
    human = "bodies.human.locations"
    typed = {f"{human}.head.d100": "1-5", f"{human}.throat.d100": "6-10", "Armours.Plate.PD": 50}
    rules = with_settings(
        preset("pools"), typed | {"effects.poison.lose": "off", "effects.ward.helpless": "oui"}
    )
    assert (rules.bodies["human"].at(6), rules.armours["plate"].pd) == ("throat", 50)
    assert (rules.effects["poison"].lose, rules.effects["ward"].helpless) == (None, True)
    assert "armour.absorb" in rules.altered


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_every_single_value_can_be_set_to_itself(edition):
    rules, other = preset(edition), "wounds" if edition == "pools" else "pools"
    typed = {
        key: "-".join(map(str, value)) if isinstance(value, tuple) else "off" if value is None else str(value)
        for key, value in keys.values(rules).items()
        if key.split(".")[0] not in ("edition", "altered", other) and keys.describe(key).kind != "list"
    }
    assert len(typed) > 500
    assert with_settings(rules, typed) == rules


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("armours.plate", "holds several values. Choose one: armours.plate.fr"),
        ("armours.plat.pd", "Did you mean “plate”?"),
        ("armour.plate.pd", "Did you mean “armours”?"),
        ("wounds.shares.light", "belongs to the other edition"),
        ("scars.share", "Key “scars.share”: Value: 3 is out of range"),
        ("effects.poison.days", "turns or some days, not both"),
    ],
)
def test_a_key_that_cannot_be_set_says_why(key, cause):
    with pytest.raises(Refusal) as caught:
        with_settings(preset("pools"), {key: "3"})
    assert cause in worded(caught.value)


def test_one_refusal_names_all_the_living_and_its_remedy_works(cli, tmp_path):
    (path := tmp_path / "house.toml").write_text(pools(NO_HANDS))
    script = ["new", "add A --con 12", "add B --con 12", "add Mort --con 12", "hit A 4 --at left-hand"]
    script += ["hit A 3 --at left-forearm", "hit B Mort 2 --at right-hand", "edit Mort --state dead"]
    for line in script:
        cli(line)
    told, remedy = (
        cli.refused("rules --load", path),
        "--move left-hand=left-forearm --move right-hand=right-forearm",
    )
    assert (
        f"A (left hand) and B (right hand). Move those injuries elsewhere, for instance with {remedy}" in told
    )
    assert "A’s injuries are moved: left hand → left forearm." in cli(f"rules {remedy} --load", path)
    a, b, dead = cli.json("show")["characters"]
    assert (a["hp"], a["locations"]["left-forearm"]["hp"], b["locations"]["right-forearm"]["hp"]) == (
        35.5,
        5,
        10,
    )
    assert dead["locations"]["right-forearm"]["hp"] == 12


def test_a_moved_loss_can_empty_a_pool_and_a_lost_part_stays_lost():
    move = {"toml": pools(NO_HANDS), "move": {"main gauche": "chest"}}
    hero = Hero(con=12).do("edit", pools={"left-hand": 2, "chest": 5}).play("rules", **move)
    assert (hero.pool("chest"), hero["hp"], hero.checks) == (0, 39, [("constitution", 0)])
    hero = Hero(con=12).do("edit", disable=["left-hand"])
    hero.play("rules", toml=pools(NO_HANDS), move={"left-hand": "left-forearm"})
    assert hero["disabled"] == ["left-forearm"]


def test_moved_wounds_add_up_and_stay_bandaged_only_if_all_were():
    def moved(*bandaged):
        hero = Hero(ste=60).hit(21, "left-hand").hit(1, "left-forearm")
        for at in bandaged:
            hero.do("staunch", at=at)
        hero.play("rules", toml=f'extends = "wounds"\n{NO_HANDS}', move={"left-hand": "left-forearm"})
        return hero.wounds("left-forearm"), hero["staunched"]

    assert moved("left-forearm") == ((1, 1, 0), [])
    assert moved("left-forearm", "left-hand") == ((1, 1, 0), ["left-forearm"])


def test_new_rules_must_keep_the_pieces_and_weapon_effects_in_use():
    hero = Hero(con=12, helmet="ring").weapon("dague", skill=5, damage=1, effect="poison")
    for dropped in ("armours.ring", "effects.poison"):
        assert refusal(hero.play, "rules", toml=pools(f"{dropped} = false")) == "rules-lack"


def test_the_log_and_the_differences_give_a_new_rows_numbers(cli, tmp_path):
    bronze = "armours.bronze = { slashing = { deflection = 20, ca = 2 }, piercing = {}, blunt = {}, pd = 25 }"
    (path := tmp_path / "house.toml").write_text(pools(bronze))
    cli("new")
    cli("rules --load", path)
    numbers = "slashing 20% / 2, piercing 0% / 0, blunt 0% / 0, SPL 0, 25 PD"
    assert numbers in cli("log")
    assert numbers in cli("rules --diff")


@pytest.mark.parametrize("head", ["format = 1\n", ""])
@pytest.mark.parametrize("key", ["spider", "araignee"])
def test_an_older_files_own_body_replaces_ours(head, key):
    bodies = parse_rules((head + pools(OWN_SPIDER.format(key))).encode()).bodies
    assert list(bodies[key].locations) == ["all"]
    assert bodies.keys() == {"human", "quadruped", "winged", "serpent", key}


def test_a_file_of_today_changes_our_bodies_as_any_other():
    rules = parse_rules(pools("bodies.spider.locations.head.pool = 1\nbodies.serpent = false").encode())
    assert (len(rules.bodies["spider"].locations), "serpent" in rules.bodies) == (11, False)


def test_older_stored_rules_gain_the_rows_that_they_lack():
    today = keys.as_document(preset("wounds"))
    older = {key: value for key, value in today.items() if key != "effects"}
    older["bodies"] = {"human": today["bodies"]["human"], "serpent": today["bodies"]["winged"]}
    later = with_later_rows(older)
    assert (list(later["bodies"]), later["bodies"]["serpent"]["fr"]) == (
        ["human", "serpent", "spider"],
        "ailé",
    )
    assert later["effects"]["infection"]["lose"] == "3"
    assert with_later_rows(older | {"effects": {}}) == older | {"effects": {}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[armours.écailles-dragon]", "Line 2: “écailles-dragon” cannot be an id, which has no accent"),
        ("[armours]\ncuir bouilli = { pd = 3 }", "Line 3: “cuir bouilli” cannot be an id"),
        ("\narmours.plate.slashing = { deflection = 14 % }", "Line 3: a percentage is written without its %"),
        ("[armours]\nring = false\nplate = { pd = 0 }", "Line 4: Key “armours.plate.pd”"),
        (
            "[health]\nbleeding = 'off'",
            "Line 3: “bleeding” stands under [health], and belongs under [settings]",
        ),
        ("```", "Line 2: remove this line"),
        ("bleeding = 'off'", "Line 2: “bleeding” belongs under [settings]"),
        ("[bodies.human.locations]\nbark = { blunt = {}, pd = 2 }", "and belongs under [armours]"),
        ("[armours]\nhead = { pool = 3 }", "and belongs under [bodies.human.locations]"),
        ("[bodies.human.locations]\n\nhead.d100 = '1-9'", "Line 4: Key “bodies.human.locations”: “head”"),
        (
            "[bodies.human.locations]\nhead.d100 = [1, 5]\n# throat.d100 = [6, 10]",
            "Line 4: this line was changed, but does not count while it starts with #",
        ),
    ],
)
def test_a_slip_is_given_with_its_line_and_its_cause(text, cause):
    with pytest.raises(Refusal) as caught:
        parse_rules(pools(text).encode())
    assert cause in worded(caught.value)


def test_a_changed_line_left_behind_its_mark_is_pointed_out():
    assert forgotten_lines(WRITTEN, preset("pools")) == []
    changed = WRITTEN.replace("# hp_per_score = 3.25", "# hp_per_score = 4")
    assert refusal(Hero(con=12).play, "rules", toml=changed) == "behind-its-mark"
