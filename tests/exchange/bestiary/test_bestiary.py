import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction

import pytest

from balafre.campaign.commands import Attack
from balafre.campaign.journal import Journal
from balafre.campaign.storage.folder import made_data_folder
from balafre.exchange.bestiary import creatures
from balafre.rules.character import Sheet, Weapon
from balafre.rules.ruleset.loading import preset
from balafre.rules.sheets import is_unusual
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


@pytest.mark.parametrize(("edition", "lang"), [("pools", "fr"), ("wounds", "en")])
def test_our_creatures_fight_with_usual_scores_but_for_the_smallest_and_the_largest(edition, lang):
    listed, rules = creatures.entries(preset(edition), lang), preset(edition)
    assert {each.sheet.body for each in listed} == rules.bodies.keys()
    assert {each.labels[2] for each in listed if is_unusual(rules, each.sheet)} <= {"rat", "dragon"}
    with closing(Journal.in_memory(rules)) as journal:
        for each in listed:
            assert each.notes == []
            first, second = journal.play(each.added(2)).entry.names.values()
            weapon = each.sheet.weapons[-1].name or None
            assert journal.play(Attack(attacker=first, target=second, weapon=weapon, roll=1)).entry.dice


@pytest.mark.parametrize("name", ["skeleton", "zombie", "troll", "spider", "dragon"])
def test_the_creatures_that_the_manual_names_answer_to_it_in_any_language(name):
    assert [creatures.find(POOLS, name, lang).labels[2] for lang in ("fr", "en")] == [name, name]


def test_a_search_looks_through_names_and_sheets(cli):
    def found(words):
        return [each["sheet"]["name"] for each in cli.json("bestiary list", words)["creatures"]]

    assert found("ARAIGNÉES") == ["Giant spider"]
    assert found("relentless plate") == ["Dead knight"]
    assert "No creature matches" in cli("bestiary list licorne")


def test_a_bestiary_moves_to_another_computer_and_loses_nothing_there(cli, tmp_path, monkeypatch):
    venom = Weapon("dard", 50, "1d4", effect="poison")
    wasp = Sheet(
        "Guêpe", 5, weapons=(venom,), takes=(("fire", Fraction(3, 2)),), helmet="none", bloodless=True
    )
    for sheet in (wasp, Sheet("Orque", 14), Sheet("Rat", 3)):
        creatures.save(POOLS, sheet)
    cli("bestiary export", path := tmp_path / "b.json")
    assert "--force" in cli.refused("bestiary export", path)
    monkeypatch.setenv("BALAFRE_HOME", str(tmp_path / "laptop"))
    assert "saved no sheet" in cli.refused("bestiary export", tmp_path / "c.json")
    creatures.save(POOLS, Sheet("orque", 9))
    creatures.save(POOLS, Sheet("Rat", 3))
    told = {"added": ["Guêpe"], "replaced": ["Orque"], "same": ["Rat"]}
    assert cli.json("bestiary import --dry-run", path) == told | {"dry_run": True}
    assert cli.json("bestiaire importer", path) == told
    assert creatures.find(POOLS, "guêpe", "fr").sheet == wasp
    cli("bestiary restore orque")
    assert creatures.find(POOLS, "orque", "fr").sheet.score == 9


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"balafre": "campaign", "format": 2}', "not a Balafre bestiary"),
        (
            '{"balafre": "bestiary", "format": 3, "creatures": [{"name": "A", "con": 9}, {"name": "B"}]}',
            "B: ",
        ),
    ],
)
def test_an_unsound_file_imports_nothing(cli, tmp_path, content, cause):
    (path := tmp_path / "b.json").write_text(content)
    assert cause in cli.refused("bestiary import", path)
    assert saved(cli) == []


@pytest.mark.parametrize("frozen", ["bestiary-1.json", "format-2/bestiary.json"])
def test_a_file_of_each_earlier_format_comes_in_and_goes_out_whole(cli, tmp_path, frozen):
    cli("bestiary import", old := DATA / "frozen" / frozen)
    cli("bestiary export", new := tmp_path / "b.json")
    assert json.loads(new.read_bytes()) == {
        "balafre": "bestiary",
        "format": 3,
        "creatures": json.loads(old.read_bytes())["creatures"],
        "dropped": [],
    }


def test_what_these_rules_lack_of_a_piece_or_an_effect_is_left_out_and_said(file):
    dart = {"name": "dard", "skill": 50, "damage": "1d4", "effect": "frost"}
    sheets = [{"name": "Elfe", "con": 9, "body": "centaur", "helmet": "mithril", "weapons": [dart]}]
    file.write_text(json.dumps({"balafre": "bestiary", "format": 3, "creatures": sheets}))
    elf = creatures.find(POOLS, "elfe", "fr")
    assert elf.sheet == Sheet("Elfe", 9, weapons=(Weapon("dard", 50, "1d4"),))
    assert [note.values["wanted"] for note in elf.notes] == ["centaur", "mithril", "frost"]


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
    creatures.save(POOLS, Sheet("Orque", 14, perception=9).with_own_weapon(skill=50, damage="2d6"))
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
    cli("bestiary add guivre")
    assert cast(cli) == {"Guivre": {"name": "Guivre", "con": 17, "body": "serpent", "npc": True}}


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
        (b'{"balafre": "bestiary", "format": 4}', "newer version"),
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
        ("bestiary export", "export FILE"),
        ("bestiary add loup --force", "export FILE"),
        ("bestiary save loup --ally", "add [N] NAME"),
        ("bestiary restore", "nothing to restore"),
        ("bestiary add 0 loups", "from 1 to 1000"),
        ("bestiary add 2 brigants", "Did you mean “Brigand”?"),
        ("bestiary loup", "list, add, save, forget, restore, export or import"),
    ],
)
def test_mistakes_say_what_would_be_right(cli, line, cause):
    cli("new")
    assert cause in cli.refused(line)
