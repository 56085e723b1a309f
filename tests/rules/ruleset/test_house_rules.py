"""Rules files: what they change, how they are refused, and `rules --write`."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from msgspec import to_builtins

from balafre.base.refusal import Refusal
from balafre.rules.ruleset.loading import FORMAT, load_rules, parse_rules, preset
from balafre.text.language import Language
from balafre.text.rule_keys import key_name
from balafre.text.rules_file import starting_file
from tests.exchange.support import DATA, EN, FR, worded

FROZEN = DATA / "frozen" / "rules-1.toml"
MANUAL = Path(__file__).parents[3] / "docs" / "house-rules.md"
HUMAN = "[bodies.human.locations]\n"
NEW_ARMOUR = "slashing = {}, piercing = {}, blunt = {}"


def refusal_of(text):
    with pytest.raises(Refusal) as caught:
        parse_rules(text.encode())
    return worded(caught.value)


def written(tmp_path, text):
    path = tmp_path / "maison.toml"
    path.write_text(text, "utf-8")
    return path


def test_a_file_of_format_1_changes_what_it_names_and_nothing_else():
    rules = parse_rules(FROZEN.read_bytes())
    assert (rules.settings.spl_percent, rules.health.death_per_score) == (Fraction(5, 2), Fraction(1, 3))
    assert (rules.rest.light_days, rules.rest.serious_days, rules.rest.critical_days) == (7, None, 90)
    assert (rules.armours["plate"].pd, rules.armours["plate"].slashing.ca) == (50, 3)
    assert "ring" not in rules.armours
    assert rules.wounds.effects["throat"]["critical"].condition is None
    assert rules.bodies["serpent"].locations["coils"].effects == "coils"
    assert rules.bodies["quadruped"] == preset("wounds").bodies["quadruped"]


def test_replace_keeps_only_the_listed_locations_with_what_they_inherit():
    human = parse_rules(FROZEN.read_bytes()).bodies["human"]
    assert [human.at(roll) for roll in (8, 9, 10, 60, 61, 100)] == list(human.locations)
    assert list(human.locations) == ["head", "neck", "throat", "chest", "left-hand", "right-thigh"]
    assert list(human.limbs) == ["left-arm", "right-leg"]
    assert (human.locations["left-hand"].fr, human.locations["left-hand"].below) == ("main gauche", None)


def test_a_new_name_takes_over_from_an_inherited_alias(cli):
    cli("new --rules", FROZEN)
    cli("add Aude --ste 60")
    assert cli.json("hit Aude 1 --at cou")["entry"]["command"]["at"] == "neck"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_editor_gives_the_same_rules(encoding):
    text = FROZEN.read_text("utf-8").replace("\n", "\r\n").replace(" = ", "\u00a0= ")
    assert parse_rules(text.encode(encoding)) == parse_rules(FROZEN.read_bytes())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[health", "Line 2: this is not valid TOML: [health"),
        ("name = 'a'\nname = 'b'", "Line 3: this key is already defined"),
        ("name = “Maison”", "curly quotes"),
        ("health.hp_per_score = 3,5", "decimal comma"),
        ("settings.bleeding = quarters", "straight quotes"),
        (HUMAN + "head = { d100 = 1-7 }", "straight quotes"),
        (HUMAN + "head = { d100 = [01, 07] }", "no leading zero"),
        ("name = " + "[" * 5000, "not readable TOML"),
        ("format = 0x" + "f" * 5000, "not readable TOML"),
        ("a." * 5000 + "a = 1", "not readable TOML"),
        ("format = 3", "newer version of Balafre (format 3"),
        ("format = 0", "Format: 0 is out of range"),
        ("[setings]", "Unknown key “setings”. Did you mean “settings”?"),
        ("settings.Bleding = 'off'", "Unknown key “settings.Bleding”. Did you mean “bleeding”?"),
        ("zones.head.xyz = 1", "Possible keys: factor, bleed_steps or eighths_divisor"),
        ("zones.tail.factor = 1", "Key “zones.tail”: “tail” will not do"),
        ("[wounds]", "belongs to the other edition"),
        ("settings.bleeding = 'lots'", "by-zone, eighths, off or quarters"),
        ("settings = 3", "Key “settings”: it takes a table"),
        ("name = true", "it takes text"),
        ('name = "a\\u001bb"', "control character"),
        ("health.check_die = []", "a number or a word"),
        ("health.check_die = 20.5", "not a whole number"),
        ("health.hp_per_score = 'lots'", "not a number"),
        ("health.hp_per_score = 0", "Key “health.hp_per_score”: Value: 0 is out of range"),
        ("health.usual_score = [20, 3]", "from 20 to 3 is backwards"),
        ("helpless.bound_penalty = 9", "it must be from 3 to 7"),
        ("zones.limb = false", "The key “zones.limb” is missing"),
        ("bodies.human = false", "The key “bodies.human” is missing"),
        ("armours.Plate.pd = 50", "cannot be an id"),
        ("armours.platte.pd = 50", "“platte” is not in the preset: did you mean “plate”?"),
        ("armours.harnois = false", "did you mean “full-plate”?"),
        ("armours.mithril.pd = 50", "The key “armours.mithril.slashing” is missing."),
        ("armours.plate.aliases = 'a'", "it takes a list"),
        ("armours.plate.fr = 'Cuir'", "the name “Cuir” already means “leather”"),
        ("armours.plate.fr = 'aucune'", "“aucune” is a reserved word"),
        (f"armours.general = {{ {NEW_ARMOUR}, pd = 1 }}", "“general” is a reserved word"),
        (f"armours.bark = {{ {NEW_ARMOUR} }}", "either “pd”, or two different pieces"),
        ("armours.mail-gambeson.pd = 9", "either “pd”, or two different pieces"),
        ("armours.mail-gambeson.layers = ['mail', 'mail']", "two different pieces"),
        ("armours.mail = false", "Key “armours.mail-gambeson”: “mail” will not do"),
        ("".join(f"armours.a{n} = {{ {NEW_ARMOUR}, pd = 1 }}\n" for n in range(200)), "200 rows at most"),
        ("bodies.human.replace = 'maybe'", "true or false"),
        ("bodies.humain.locations.head.pool = 3", "did you mean “human”?"),
        (HUMAN + "tete.pool = 3", "did you mean “head”?"),
        (HUMAN + "head.d100 = [1, 5]", "gap in the d100: no location for 6–7"),
        (HUMAN + "right-foot.d100 = 99", "no location for 100."),
        (HUMAN + "head.d100 = '1-9'", "“head” and “throat” overlap on the d100, at 8–9"),
        (HUMAN + "head.d100 = [7, 1]", "backwards"),
        (HUMAN + "head.d100 = [1, 2, 3]", "it takes a range"),
        (HUMAN + "head.d100 = [0, 7]", "from 1 to 100"),
        (HUMAN + "head.limb = 'left-arm'", "and no other location does"),
        (HUMAN + "head.effects = 'skull'", "Key “bodies.human.locations.head.effects”"),
        (HUMAN + "left-hand.limb = 'tail'", "Choose from: left-arm, right-arm"),
        (HUMAN + "left-hand.below = 'left-shin'", "Key “bodies.human.locations.left-hand.below”"),
        (HUMAN + "left-thigh.below = 'left-foot'", "left-thigh → left-foot → left-shin → left-thigh"),
        (HUMAN + "left-foot.below = 'left-foot'", "left-foot → left-foot"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_fault_names_its_key_and_cause(text, cause):
    assert cause in refusal_of(f'extends = "pools"\n{text}')


def test_a_file_names_its_preset_and_uses_the_effects_that_it_adds():
    assert "“extends” is missing" in refusal_of("")
    assert "Did you mean “wounds”?" in refusal_of('extends = "wonds"')
    misspelt = refusal_of('extends = "wounds"\nwounds.effects.abdomn.light.general = 5')
    assert "no location uses these effects" in misspelt
    assert "did you mean “abdomen”?" in misspelt


@pytest.mark.parametrize(
    ("at", "penalties"),
    [
        ("abdomen", {"general": 40}),
        ("chest", {"general": 60}),
        ("throat", {"general": 70}),
        ("left-thigh", {"general": 20, "left-leg": 30}),
    ],
)
def test_the_later_revision_makes_serious_wounds_general(cli, at, penalties):
    cli("new --rules later-revision")
    cli("add Aude --ste 60")
    (aude,) = cli.json("hit Aude", 10 if at == "throat" else 21, "--at", at)["characters"]
    assert {key: value for key, value in aude["penalties"].items() if value} == penalties
    assert cli.json("rules")["settings"]["shock_threshold"] is None


@pytest.mark.parametrize("say", [FR, EN], ids=["fr", "en"])
@pytest.mark.parametrize("source", ["pools", "wounds", "later-revision", str(FROZEN)], ids=lambda s: s[-8:])
def test_a_written_file_gives_the_same_rules_even_with_every_line_uncommented(source, say):
    rules = load_rules(source)
    text = starting_file(say, rules)
    live, lines = re.subn("(?m)^# ", "", text)
    assert lines > 50
    assert parse_rules(text.encode()) == rules
    assert parse_rules(live.encode()) == rules


def test_write_edit_check_load_and_undo(cli, tmp_path):
    path = tmp_path / "maison.toml"
    cli("new")
    cli("add Aude --con 12")
    cli("hit Aude 4 --at chest")
    cli("rules --write", path)
    assert "already exists" in cli.refused("rules --write", path)
    written(tmp_path, path.read_text("utf-8").replace("# hp_per_score = 3.25", "hp_per_score = 4"))
    difference = [{"key": "health.hp_per_score", "preset": 3.25, "value": 4}]
    assert cli.json("rules --check", path)["differences"] == difference
    assert cli.json("rules --diff")["differences"] == []
    cli("rules --load", path)
    assert re.search(r"PV per point of score +3\.25 +4 +health\.hp_per_score = 4", cli("rules --diff"))
    assert {"id": "health.maximum", "provenance": "house"} in cli.json("rules")["rules"]
    assert cli.json("show")["characters"][0]["hp"] == 44
    cli("undo")
    assert cli.json("show")["characters"][0]["hp"] == 35


def test_rules_that_do_not_suit_the_cast_are_not_loaded(cli, tmp_path):
    cli("new --rules wounds")
    cli("add Aude --ste 60 --armour ring")
    assert "do not have ring mail, which Aude needs" in cli.refused("rules --load", FROZEN)
    assert "create a new campaign" in cli.refused("rules --load pools")
    assert "maison.toml: Line 1" in cli.refused("rules --check", written(tmp_path, "extends = pools"))


def test_every_example_of_the_manual_loads_and_changes_something(cli, tmp_path):
    examples = re.findall(r"```toml(?! file=slip).*?\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    assert len(examples) >= 3
    for example in examples:
        assert cli.json("rules --check", written(tmp_path, example))["differences"]


def load(cli, text, lang="en"):
    (cli.path.parent / "house.toml").write_text(f'extends = "pools"\n{text}', "utf-8")
    return cli("rules --lang", lang, "--load", cli.path.parent / "house.toml")


def test_a_file_that_changes_only_the_name_is_loaded(cli):
    cli("new")
    assert "Name of the rules: — → Thursdays." in load(cli, 'name = "Thursdays"')
    assert cli.json("rules")["name"] == "Thursdays"


@pytest.mark.parametrize(
    ("at", "told", "key", "value"),
    [
        (
            "left-upper-arm",
            "Disabled: left upper arm",
            "disabled",
            ["left-forearm", "left-hand", "left-upper-arm"],
        ),
        ("head", "A falls unconscious.", "state", "unconscious"),
        ("chest", "A Constitution check is due.", "checks", [{"kind": "constitution", "penalty": 0}]),
    ],
)
def test_a_pool_that_a_file_shrinks_to_its_loss_is_emptied_as_by_a_blow(cli, at, told, key, value):
    for line in ("new", "add A --con 12", f"hit A 3 --at {at}"):
        cli(line)
    assert told in load(cli, f"bodies.human.locations.{at}.pool = 0.25")
    assert cli.json("show")["characters"][0][key] == value


def test_a_change_of_rules_is_told_in_french(cli):
    cli("new")
    changes = 'settings.bleeding = "quarters"\narmours.ring = false\narmours.plate.blunt.ca = 4'
    told = load(cli, f"{changes}\nzones.head.factor = 1.5", "fr")
    for line in (
        "Saignement : selon la zone → par quarts.",
        "Zone · tête · facteur des PV globaux : 2 → 1,5.",
        "Retrait : Armure · annelée.",
        "Armure · plates · contondant · CA : 1 → 4.",
    ):
        assert line in told


def leaves(node, key=""):
    for name, value in node.items():
        yield from leaves(value, f"{key}{name}.") if isinstance(value, dict) else [key + name]


def test_every_key_of_a_rules_file_has_a_french_name():
    say, rules = Language("fr"), preset("wounds")
    names = {
        key: key_name(say, key, rules) for key in leaves(to_builtins(rules, enc_hook=str)) if key != "altered"
    }
    french = {"abdomen", "brigandine", "points", "d100", "zone", "serpent"}
    untranslated = {
        part for key, name in names.items() for part in key.split(".") if part in name.split(" · ")
    }
    assert untranslated <= french
    assert len(set(names.values())) == len(names) > 500


def test_a_file_from_a_later_version_asks_for_an_update_rather_than_naming_its_new_key():
    with pytest.raises(Refusal, match="rules-too-new"):
        parse_rules(f'format = {FORMAT + 1}\nextends = "pools"\nluck = 3'.encode())
