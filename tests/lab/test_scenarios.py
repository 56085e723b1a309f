"""Scenario files as people write them, and what a comparison makes of them."""

import unicodedata

import pytest

from balafre.base.refusal import Refusal
from balafre.lab.scenario_file import load_scenario, parse_scenario
from balafre.rules.character import Weapon
from balafre.text.lab.sweeps import typed_sweep
from balafre.text.language import Language
from tests.lab import house

TEXT = house.MELEE.read_text("utf-8").replace("Garde", "Garde d’été")
MELEE = parse_scenario(TEXT.encode(), None)


def message(act, *arguments):
    """In English; it must have a French form too."""
    with pytest.raises(Refusal) as caught:
        act(*arguments)
    english, french = (Language(code).refusal(caught.value) for code in ("en", "fr"))
    assert english != french
    return english


def test_the_melee_is_four_against_four():
    assert [[each.name for each in side.fighters] for side in MELEE.sides] == [
        ["Sergent", "Piquier 1", "Piquier 2", "Piquier 3"],
        ["Chef", "Brigand 1", "Brigand 2", "Brigand 3"],
    ]
    chief = MELEE.sides[1].fighters[0].sheet
    assert (chief.score, chief.armour, chief.shield, chief.skill, chief.damage) == (
        15,
        "brigandine",
        10,
        75,
        "2d6+3",
    )


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        unicodedata.normalize("NFD", TEXT).encode(),
        TEXT.replace(" = ", "\u00a0=\u00a0").encode(),
        TEXT.replace('rules = "pools"', "").replace("by-zone", "By Zone").encode(),
        TEXT.replace('"leather"', '"Cuir"')
        .replace('"blunt"', '"contondant"')
        .replace("2d6+2", "2D6 + 2")
        .encode(),
        TEXT.replace("con = 14", 'con = "14"').replace("con = 15", "con = 15.0").encode(),
    ],
    ids=["bom", "utf-16", "windows", "decomposed", "no-break-spaces", "no-rules", "french-words", "numbers"],
)
def test_ordinary_variations_read_the_same(data):
    assert parse_scenario(data, None) == MELEE


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("skill = 55", "skil = 55", ["sides[1].fighters[2].skil", "skill"]),
        ("skill = 55, ", "", ["sides[1].fighters[2].skill", "missing"]),
        ('damage = "2d6", ', "", ["sides[1].fighters[2].damage", "missing"]),
        (', type = "piercing"', "", ["type", "Piquier 1"]),
        ('"2d6"', '"2d"', ["sides[1].fighters[2].damage", "2d"]),
        ('"2d6"', "2d6", ["ine 10", "quot"]),
        ('"Chef"', "“Chef”", ["ine 16", "quot"]),
        ("con = 14", "con = 0", ["sides[1].fighters[1].con", "1"]),
        ("con = 14", "con = 14.5", ["sides[1].fighters[1].con", "14.5"]),
        ("con = 14", "ste = 14", ["sides[1].fighters[1].ste", "CON"]),
        ('"leather"', '"lether"', ["sides[2].fighters[2].armour", "leather"]),
        (
            'count = 3, con = 12, armour = "l',
            'count = 0, con = 12, armour = "l',
            ["sides[2].fighters[2].count"],
        ),
        ("count = 3", "count = 600", ["sides", "1000"]),
        ('"Chef"', '"SERGENT"', ["sides[2].fighters[1].name", "already"]),
        ('"Brigands"', '"garde d’ete"', ["sides[2].name", "already"]),
        ('name = "Brigands"', "", ["sides[2].name", "missing"]),
        ("con = 14", 'con = 14, aim = "wing"', ["sides[1].fighters[1].aim", "wing"]),
        ("con = 14", 'con = 14, helmet = "mail-gambeson"', ["sides[1].fighters[1].helmet"]),
        ("con = 14", "con = 14, takes = { fire = -1 }", ["sides[1].fighters[1].takes"]),
        ("by-zone", "by-zones", ["settings.bleeding", "by-zone"]),
        ('bleeding = "by-zone"', "spl_percent = 1,5", ["ine 4", "point"]),
        ("bleeding", "bleding", ["settings.bleding", "bleeding"]),
        ('"pools"', '"puddles"', ["rules", "puddles"]),
        ('"pools"', '"../mine.toml"', ["rules", "cannot be read here"]),
        (TEXT, "", ["sides", "missing"]),
        (TEXT[TEXT.rindex("[[sides]]") :], "", ["sides", "two sides"]),
        (TEXT[TEXT.rindex("fighters") :], "fighters = []", ["sides[2].fighters"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_scenario_is_refused_with_the_key_and_the_cause(old, new, said):
    assert old in TEXT
    told = message(parse_scenario, TEXT.replace(old, new).encode(), None)
    assert [words for words in said if words not in told] == [], told


def test_a_scenario_finds_its_house_rules_beside_it_and_its_settings_come_last(tmp_path):
    rules = 'extends = "pools"\nsettings = { bleeding = "off", rounding = "up" }\narmours.plate.pd = 3'
    (tmp_path / "mine.toml").write_text(rules)
    (tmp_path / "fight.toml").write_text(TEXT.replace('"pools"', '"mine.toml"'), "utf-8")
    found = load_scenario(tmp_path / "fight.toml").rules
    assert (found.armours["plate"].pd, found.settings.rounding, found.settings.bleeding) == (
        3,
        "up",
        "by-zone",
    )


def variants(key, values):
    return typed_sweep(MELEE, [(key, values)], None).variants


def test_a_sweep_over_a_count_adds_and_removes_copies():
    found = variants("brigand.nombre", "0..4..2")
    assert {value: [each.name for each in fight.sides[1].fighters] for value, fight in found.items()} == {
        "0": ["Chef"],
        "2": ["Chef", "Brigand 1", "Brigand 2"],
        "4": ["Chef", "Brigand 1", "Brigand 2", "Brigand 3", "Brigand 4"],
    }


@pytest.mark.parametrize(
    ("key", "scores"),
    [
        ("Sergent.con", [9, 12, 12, 12, 15, 12, 12, 12]),
        ("piq.CON", [14, 9, 9, 9, 15, 12, 12, 12]),
        ("Brigand 2.con", [14, 12, 12, 12, 15, 12, 9, 12]),
        ("Brigands.con", [14, 12, 12, 12, 9, 9, 9, 9]),
    ],
)
def test_a_sweep_changes_one_fighter_their_copies_or_a_side(key, scores):
    assert [each.sheet.score for each in variants(key, "9,10")["9"].fighters] == scores


@pytest.mark.parametrize(
    ("field", "values", "expected"),
    [("skill", "30,90", 30), ("damage", "1d4,3d6", "1d4"), ("type", "feu,blunt", "fire")],
)
def test_a_sweep_changes_all_of_a_fighter_s_weapons(field, values, expected):
    held = ", ".join(f'{{ name = "{name}", skill = 70, damage = "2d8", type = "blunt" }}' for name in "AB")
    text = TEXT.replace('skill = 75, damage = "2d6+3", type = "blunt"', f"weapons = [{held}]")
    first, _ = typed_sweep(
        parse_scenario(text.encode(), None), [(f"Chef.{field}", values)], None
    ).variants.values()
    assert first.fighters[4].sheet.weapons == tuple(
        Weapon(name, **{"skill": 70, "damage": "2d8", "type": "blunt", field: expected}) for name in "AB"
    )


def test_a_sweep_changes_traits_factors_pieces_effects_and_aims():
    def chief(field, values):
        return [each.fighters[4].sheet for each in variants(f"Chef.{field}", values).values()]

    assert [each.relentless for each in chief("implacable", "non,oui")] == [False, True]
    assert [each.takes for each in chief("takes", "none,fire=2")] == [(), (("fire", 2),)]
    assert [each.helmet for each in chief("casque", "aucun,plate")] == ["none", "plate"]
    assert [each.weapons[0].effect for each in chief("effect", "none,poison")] == [None, "poison"]
    assert [each.sides[1].aims for each in variants("Chef.visée", "none,tête").values()] == [
        {},
        {"Chef": "head"},
    ]


def test_a_fighter_or_a_side_aims_and_so_do_added_copies():
    text = TEXT.replace('"Brigands"', '"Brigands"\naim = "abdomen"').replace(
        "con = 15", 'con = 15, aim = "none"'
    )
    text = text.replace("con = 14", 'con = 14, aim = "tête"')
    scenario = parse_scenario(text.encode(), None)
    guard, brigands = typed_sweep(scenario, [("Brigand.count", "4,5")], None).variants["4"].sides
    assert guard.aims == {"Sergent": "head"}
    assert brigands.aims == {f"Brigand {number}": "abdomen" for number in (1, 2, 3, 4)}


def test_values_are_read_in_either_language():
    assert [each.rules.settings.bleeding for each in variants("saignement", "quarts, off").values()] == [
        "quarters",
        "off",
    ]
    assert [each.rules.settings.spl_percent for each in variants("spl-percent", "0,5;2").values()] == [0.5, 2]
    assert [
        each.fighters[0].sheet.armour for each in variants("Sergent.armure", "aucune,harnois").values()
    ] == [None, "full-plate"]
    assert [each.fighters[0].sheet.minor for each in variants("Sergent.figurant", "oui,non").values()] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("key", "values", "said"),
    [
        ("bleding", "off,quarters", "bleeding"),
        ("bleeding", "off,thirds", "thirds"),
        ("bleeding", "off", "from 2 to 50 values"),
        ("Chef.con", "1..999999999", "from 2 to 50 values"),
        ("Chef.con", "9..3", "9"),
        ("Chef.con", "0..3", "Chef.con=0"),
        ("Chef.con", "off,3", "off"),
        ("Chef.skill", "none,3", "Chef"),
        ("Chef.colour", "1,2", "colour"),
        ("con", "1,2", "NAME.con"),
        ("Dragon.con", "1,2", "Dragon"),
        ("Brigands.count", "1,2", "Chef or Brigand"),
        ("Brigand.count", "1,999", "995"),
        ("rules", "pools,wounds", "edition"),
        ("health.hp_per_scor", "3,4", "hp_per_score"),
        ("helth.check_die", "3,4", "health"),
        ("health.hp_per_score", "0,4", "health.hp_per_score=0"),
        ("armours.plat.pd", "3,4", "plate"),
        ("armours.plate", "3,4", "armours.plate.pd"),
        ("wounds.light_per_serious", "3,4", "edition"),
    ],
)
def test_a_bad_sweep_is_refused(key, values, said):
    assert said in message(variants, key, values)


@pytest.mark.parametrize(
    ("key", "values", "read", "expected"),
    [
        ("health.hp_per_score", "3;4,5", lambda rules: rules.health.hp_per_score, [3, 4.5]),
        ("Armours.Plate.slashing.ca", "0..1", lambda rules: rules.armours["plate"].slashing.ca, [0, 1]),
        ("zones.limb.factor", "1/4,1", lambda rules: rules.zones["limb"].factor, [0.25, 1]),
        ("settings.rounding", "up,down", lambda rules: rules.settings.rounding, ["up", "down"]),
    ],
)
def test_any_key_of_a_rules_file_can_vary(key, values, read, expected):
    assert [read(each.rules) for each in variants(key, values).values()] == expected


def test_two_keys_make_a_grid_of_a_stated_size():
    grid = typed_sweep(MELEE, [("Brigand.count", "0,4"), ("brigand.con", "9,10,11")], None)
    assert grid.keys == ("Brigand.count", "Brigand.con")
    assert {
        pair: [each.sheet.score for each in fight.fighters[5:]] for pair, fight in grid.variants.items()
    } == {(str(count), str(con)): [con] * count for count in (0, 4) for con in (9, 10, 11)}
    assert "at most 200" in message(
        typed_sweep, MELEE, [("Chef.con", "1..20"), ("Chef.skill", "1..11")], None
    )
    assert "varies twice" in message(typed_sweep, MELEE, [("Chef.con", "1,2"), ("chef.CON", "3,4")], None)


def test_a_scenario_holds_weapons_and_tactics():
    bow = 'weapons = [{ name = "Arc", skill = 70, damage = "1d8*2", type = "perforant", hands = "both" }]'
    text = TEXT.replace('skill = 75, damage = "2d6+3", type = "blunt"', bow)
    found = parse_scenario(
        ("tend = true\n" + text.replace('"Brigands"', '"Brigands"\nflee = 50')).encode(), None
    )
    assert found.fighters[4].sheet.weapons == (Weapon("Arc", 70, "1d8*2", "piercing", "both"),)
    assert (found.tends, [side.flees for side in found.sides]) == (True, [None, 50])
