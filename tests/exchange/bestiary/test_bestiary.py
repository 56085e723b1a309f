import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from balafre.campaign.storage.folder import made_data_folder
from balafre.exchange.bestiary import creatures
from balafre.rules.character import Sheet, Weapon
from balafre.rules.ruleset.loading import preset
from tests.conftest import Cli
from tests.exchange.support import DATA

POOLS = preset("pools")


@pytest.fixture
def file():
    return made_data_folder() / "bestiary.json"


def cast(cli):
    return {each["name"]: each["sheet"] for each in cli.json("show")["characters"]}


def saved(cli):
    return [each["sheet"] for each in cli.json("bestiary")["creatures"] if each["saved"]]


def test_five_brigands_are_one_entry_and_more_are_numbered_on(cli):
    cli("new")
    cli("bestiary add 5 brigands")
    cli("bestiaire ajouter bandit --nombre 2")
    assert list(cast(cli)) == [f"Brigand {number}" for number in range(1, 8)]
    cli("undo")
    assert len(cast(cli)) == 5


@pytest.mark.parametrize("edition", ["pools", "wounds"])
@pytest.mark.parametrize("lang", ["fr", "en"])
def test_our_creatures_fight_in_each_edition_with_usual_scores(cli, edition, lang):
    cli("new --rules", edition)
    listed = creatures.entries(preset(edition), lang)
    assert {each.fields.body for each in listed} == {None, "quadruped", "winged"}
    for each in listed:
        assert each.notes == []
        added = cli.json("bestiary add --lang", lang, each.fields.name, "--count", 2)
        assert all(step["form"] != "outside" for step in added["entry"]["steps"])
        first, second = (character["name"] for character in added["characters"])
        assert cli.json("attack --roll 1", first, second)["entry"]["dice"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("LOUPS", "Wolf"),
        ("wolves", "Wolf"),
        ("ours", "Bear"),
        ("vouiv", "Wyvern"),
        ("chevaux noirs", "Cheval noir"),
        ("harpies", "Harpy"),
        ("rat", "Rat"),
        ("rats", "Rats"),
    ],
)
def test_names_are_forgiving(typed, name):
    for each in ("Cheval noir", "Harpy", "Rat", "Rats"):
        creatures.save(POOLS, Sheet(each, 9))
    assert creatures.summon(POOLS, typed, 1, "en").name == name


def test_a_saved_sheet_comes_unhurt_to_another_campaign(cli, tmp_path):
    other = Cli(tmp_path / "other.balafre")
    cli("new")
    cli("add Orque --con 14 --armour hide --npc --count 2")
    cli("hit 'Orque 2' 9 --type blunt --at chest")
    assert cli.json("bestiary save orque 2") == {"name": "Orque"}
    other("new")
    (orque,) = other.json("bestiary add orque")["characters"]
    assert orque["sheet"] == {"name": "Orque", "con": 14, "armour": "hide", "npc": True}
    assert orque["hp"] == 45.5


def test_a_sheet_is_converted_across_editions_until_that_edition_has_its_own(cli):
    creatures.save(POOLS, Sheet("Orque", 14, perception=9, skill=50, damage="2d6"))
    cli("new --rules wounds")
    assert "5 STÉ to 1 CON (a house rule)" in cli.attempt("bestiary add orque").err
    assert cast(cli)["Orque"] == {"name": "Orque", "ste": 70, "perception": 45, "skill": 50, "damage": "2d6"}
    cli("edit Orque --ste 83")
    cli("bestiary save Orque")
    assert [each["ste"] for each in saved(cli)] == [83]
    assert creatures.summon(POOLS, "Orque", 1, "en").con == 14
    assert cli.json("bestiary forget orques") == {"name": "Orque"}
    assert "saved no sheet" in cli.refused("bestiary forget orque")


def test_a_bestiary_of_format_1_still_reads_and_says_what_these_rules_lack(cli, file):
    file.write_bytes((DATA / "frozen" / "bestiary-1.json").read_bytes())
    cli("new")
    assert "no armour “chitin”" in cli("bestiary")
    assert "no body “serpent”" in cli.attempt("bestiary add guivre").err
    assert cast(cli) == {"Guivre": {"name": "Guivre", "con": 17, "npc": True}}


def test_weapons_side_gender_and_memo_are_kept_and_the_encounter_is_chosen_anew(cli):
    bow = Weapon("arc", 55, "1d8", "piercing", "both")
    kept = {"ally": True, "gender": "feminine", "memo": "Ment."}
    creatures.save(POOLS, Sheet("Garde", 11, npc=True, encounter="La tour", weapons=(bow,), **kept))
    cli("new")
    cli("bestiary add garde")
    cli("bestiaire ajouter 2 gardes --non-allie --rencontre 'Le gué'")
    cli("bestiary add loup --ally")
    shown = cli.json("show")["characters"]
    assert [(each["name"], each["side"], each["on_stage"]) for each in shown] == [
        ("Garde", "party", True),
        ("Garde 2", "foes", False),
        ("Garde 3", "foes", False),
        ("Wolf", "party", True),
    ]
    assert kept.items() <= shown[0]["sheet"].items()
    assert [weapon["name"] for weapon in shown[2]["weapons"]] == ["arc"]


def test_replacing_a_sheet_is_said_and_every_earlier_one_can_be_restored(cli):
    cli("new")
    for number, con in enumerate((7, 8, 9), 1):
        cli(f"add 'Gobelin {number}' --con {con}")
    assert "replace" not in cli("bestiary save Gobelin 1") + cli("bestiary save Gobelin 1")
    assert "would replace its namesake" in cli("bestiary save Gobelin 2 --dry-run")
    assert cli.json("bestiary save Gobelin 2")["replaced"] == {"name": "Gobelin", "con": 7}
    assert "bestiary restore" in cli("bestiary save Gobelin 3")
    for con in (8, 7, 9):
        cli("bestiary restore gob")
        assert saved(cli) == [{"name": "Gobelin", "con": con}]


def test_a_forgotten_sheet_comes_back_in_both_editions(cli):
    creatures.save(POOLS, Sheet("Orque", 14))
    creatures.save(preset("wounds"), Sheet("Orque", 83))
    assert "would leave" in cli("bestiary forget orque --dry-run")
    assert "bestiary restore" in cli("bestiary forget orque")
    assert (saved(cli), cli.json("bestiary")["restorable"]) == ([], ["Orque"])
    assert cli.json("bestiaire rétablir") == {"name": "Orque"}
    assert creatures.summon(POOLS, "Orque", 1, "en").con == 14
    assert creatures.summon(preset("wounds"), "Orque", 1, "en").ste == 83


def test_a_saved_sheet_hides_ours_until_it_is_forgotten():
    creatures.save(POOLS, Sheet("loup", 11))
    assert [creatures.summon(POOLS, "loups", 1, lang).con for lang in ("fr", "en")] == [11, 11]
    creatures.forget("Loup")
    assert creatures.summon(POOLS, "loups", 1, "fr").body == "quadruped"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cannot be read"),
        (b'{"balafre": "bestiary", "format": 1, "creatures": [{"name": "Or', "incomplete"),
        (b'{"balafre": "bestiary", "format": 3}', "newer version"),
        (b"{}", "not a Balafre bestiary"),
    ],
)
def test_a_damaged_file_is_reported_and_left_alone(cli, file, content, cause):
    cli("new")
    cli("add Aude --con 12")
    file.write_bytes(content)
    for line in ("bestiary", "bestiary save Aude", "bestiary forget Aude", "bestiary add loup"):
        assert cause in cli.refused(line)
    assert file.read_bytes() == content


def test_a_sheet_spoilt_by_hand_is_named_and_can_be_forgotten(cli, file):
    file.write_text('{"balafre": "bestiary", "format": 1, "creatures": [{"name": "Orque", "con": -1}]}')
    assert "bestiary.json: Orque: CON: −1 is out of range" in cli.refused("bestiary")
    cli("bestiary forget Orque")
    assert saved(cli) == []


def test_a_failed_write_loses_nothing_and_the_last_state_is_kept(cli, file, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    creatures.save(POOLS, Sheet("Orque", 14))
    before = file.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "no space left" in cli.refused("bestiary forget Orque")
    assert file.read_bytes() == before
    cli("bestiary forget Orque")
    assert file.with_name("bestiary.json.bak").read_bytes() == before


def test_saves_made_at_once_are_all_kept(cli):
    names = [f"Orque {letter}" for letter in "abcdefgh"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: creatures.save(POOLS, Sheet(name, 9)), names))
    assert [each["name"] for each in saved(cli)] == names


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bestiary add", "add [N] NAME"),
        ("bestiary list loup", "add [N] NAME"),
        ("bestiary save loup --ally", "add [N] NAME"),
        ("bestiary restore", "nothing to restore"),
        ("bestiary add 0 loups", "from 1 to 1000"),
        ("bestiary add 2 brigants", "Did you mean “Brigand”?"),
        ("bestiary loup", "list, add, save, forget or restore"),
    ],
)
def test_mistakes_say_what_would_be_right(cli, line, cause):
    cli("new")
    assert cause in cli.refused(line)
