"""What people type, in either language, and where the shared options go."""

import pytest

from balafre.base.names import fold
from balafre.cli.registry import COMMANDS
from tests.conftest import Cli
from tests.prepared import prepared


@pytest.fixture
def aude(cli):
    return prepared(cli, "add Aude --con 12")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("avant bras g", "left-forearm"),
        ("AVANT-BRAS DROIT", "right-forearm"),
        ("Ventre", "abdomen"),
        ("torse", "chest"),
        ("tete", "head"),
        ("e\u0301paule gauche", "left-shoulder"),
        ("bras gauche", "left-upper-arm"),
        ("tibia d", "right-shin"),
        ("Left Upper Arm", "left-upper-arm"),
        ("hand right", "right-hand"),
        ("aucune", "none"),
    ],
)
def test_a_location_is_understood_however_it_is_typed(aude, typed, meant):
    assert aude.json("hit aude 1 --at", typed)["entry"]["command"]["at"] == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ecailles", "scale"),
        ("cuir", "leather"),
        ("cuir cl", "studded"),
        ("Cotte de mailles", "mail"),
        ("cotte de mailles et gambison", "mail-gambeson"),
        ("plates", "plate"),
        ("Full Plate", "full-plate"),
    ],
)
def test_an_armour_is_understood_and_logged_by_its_id(aude, typed, meant):
    for line in ("add B --con 9", "edit Aude"):
        answer = aude.json(line, "--armour", typed)
        assert answer["entry"]["command"]["armour"] == answer["characters"][0]["sheet"]["armour"] == meant


def test_an_exact_name_beats_a_prefix(aude):
    aude("add Garde --con 9 --count 10")
    assert aude.json("show garde1")["characters"][0]["name"] == "Garde 1"


@pytest.mark.parametrize(
    ("words", "dice"), [("2D6 + 2", "2d6+2"), ("2d6 - 1", "2d6-1"), ("d8+ 1 +d4", "1d8+1d4+1")]
)
def test_dice_need_no_quotes(aude, words, dice):
    assert aude.json(f"hit Aude {words}")["entry"]["command"]["damage"] == dice


def test_every_command_has_a_french_alias_of_its_own():
    aliases = [
        fold(alias) for name, listed in COMMANDS.items() for alias in {fold(name), *map(fold, listed.aliases)}
    ]
    assert len(set(aliases)) == len(aliases)
    assert all(listed.aliases for listed in COMMANDS.values())


def test_an_evening_in_french_gives_the_same_json_as_in_english(cli, tmp_path):
    french = Cli(tmp_path / "autre.balafre")
    cli("new --rules wounds --set bleeding=quarters --set rounding=up")
    french("créer --règles blessures --régler saignement=quarts --régler arrondi=supérieur")
    for english_line, french_line in {
        "add Aude --ste 50 --armour hide --skill 60 --damage 2d6": (
            "ajouter Aude --STÉ 50 --armure peau --compétence 60 --dégâts 2D6"
        ),
        "hit Aude 25 --type blunt --at chest": "coup aude 25 --type contondant --loc thorax",
        "turn 2": "tour 2",
        "staunch Aude": "bander aude",
        "heal Aude --at chest --wound serious": "soigner aude --loc torse --blessure grave",
        "finish Aude bound --penalty 3 --blind": "achever aude ligotée --malus 3 --aveugle",
        "check Aude pass": "test aude reussi",
        "edit Aude --state unconscious --disable left-hand": (
            "modifier aude --état évanouie --neutraliser main-g"
        ),
        "wake Aude": "reveiller aude",
        "repair Aude": "Réparer aude",
        "undo": "annuler",
        "rules": "règles",
    }.items():
        assert french.json(f"--langue fr {french_line}") == cli.json(english_line)


def test_shared_options_work_before_or_after_the_command(aude):
    before = aude("--json --seed 5 --lang fr hit Aude 9d6 --dry-run")
    assert before == aude("hit Aude 9d6 --dry-run --json --seed 5 --lang fr")
    assert before != aude("hit Aude 9d6 --dry-run --json --seed 6")


@pytest.mark.parametrize(
    ("environment", "turn"),
    [
        ({"BALAFRE_LANG": "fr", "LANG": "en_GB.UTF-8"}, "Tour"),
        ({"LANG": "en_GB.UTF-8"}, "Turn"),
        ({"LANG": "en_GB.UTF-8", "LC_ALL": "fr_CA.UTF-8"}, "Tour"),
        ({"LANG": "de_DE.UTF-8"}, "Tour"),
        ({}, "Tour"),
    ],
)
def test_the_language_is_the_option_then_the_variable_then_the_locale_then_french(
    aude, monkeypatch, environment, turn
):
    for name in ("BALAFRE_LANG", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, environment.get(name, ""))
    assert aude("show").startswith(turn)
    assert aude("show --lang en").startswith("Turn")


def test_help_is_also_a_word(cli):
    assert cli("aide coup") == cli("help hit") == cli("hit -h")
    assert cli("help") == cli("--help")


def test_a_rule_is_found_by_id_title_or_chapter(cli):
    cli("new")
    assert cli("rules armour.worn --lang fr") == cli("règles usure --lang fr")
    titles = [line.split()[0] for line in cli("règles soins --lang fr").splitlines()[::3]]
    assert {"Panser", "Soigner", "Ranimer", "Repos", "Convalescence"} <= set(titles)
    assert "Usure" not in titles


def test_a_percentage_may_carry_its_sign(aude):
    (shown,) = aude.json("edit Aude --skill 60% --shield '10 %'")["characters"]
    assert (shown["sheet"]["skill"], shown["sheet"]["shield"]) == (60, 10)
