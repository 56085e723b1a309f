"""A name means who was meant, and the log says what an edit changed."""

import pytest

from tests.campaign.handlers.support import cast, told
from tests.prepared import prepared
from tests.released.support import EDITIONS, RELEASE, open_frozen, recorded


@pytest.fixture
def anna(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return prepared(cli, "add Anna --con 12", "add Annabelle --con 12", "remove Anna")


@pytest.mark.parametrize(
    "line",
    [
        "hit ANNA 3",
        "show Anna",
        "sheet Anna",
        "invite Anna",
        "bestiary save Anna",
        "order Anna",
    ],
)
def test_the_name_of_someone_removed_is_nobody_elses(anna, line):
    assert "“Anna” has left the cast" in anna.refused(line)


def test_nor_does_a_correction_take_it_for_anothers(anna):
    anna("add Bastien --con 12")
    anna("hit Bastien 3 fire")
    anna.attempt("amend 5 --target Anna")
    assert cast(anna)["Annabelle"]["hp"] == 39


def test_their_story_is_still_their_own(anna):
    assert ("Anna" in (story := anna("story Anna")), "Annabelle" in story) == (True, False)


def test_a_shorter_prefix_still_selects(anna):
    assert anna.json("show Ann")["characters"][0]["name"] == "Annabelle"


@pytest.mark.parametrize("line", ["undo", "void 3", "add anna --con 9", "edit Annabelle --name Anna"])
def test_the_name_can_be_given_again(anna, line):
    anna(line)
    assert anna.json("show Anna")["characters"][0]["name"].lower() == "anna"


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("form", ["file", "export"])
def test_those_removed_in_format_1_are_remembered(cli, edition, form):
    open_frozen(cli, edition) if form == "file" else cli("import", RELEASE / f"{edition}.export.json")
    entries = recorded(f"{edition}.log")["entries"]
    removed = {each["command"]["name"] for each in entries if each["kind"] == "remove"} - cast(cli).keys()
    assert removed
    for name in removed:
        cli("add", f"{name}ette", "--con" if edition == "pools" else "--ste", 20)
        assert "has left the cast" in cli.refused("hit", name, 1)


@pytest.mark.parametrize(
    ("there", "added"),
    [
        (["Rat 1", "Rat 7"], ["Rat 8", "Rat 9"]),
        (["rat 2"], ["Rat 3", "Rat 4"]),
        (["Rat 3"], ["Rat 1", "Rat 2"]),
        (["Rat", "Raton 1"], ["Rat 1", "Rat 2"]),
    ],
)
def test_copies_are_numbered_on_only_where_they_would_clash(cli, there, added):
    cli("new")
    for name in there:
        cli("add --con 8", name)
    assert [each["name"] for each in cli.json("add Rat --con 8 --count 2")["characters"]] == added


def test_several_are_removed_or_revealed_as_one_entry(party):
    party("reveal Aude Bastien --hide")
    assert [each["sheet"].get("hidden", False) for each in cast(party).values()][:3] == [True, True, False]
    assert told(party, "remove Aude loup2") == "Aude and Loup 2 leave the cast."
    party("undo")
    assert len(cast(party)) == 6


@pytest.mark.parametrize(
    ("line", "french", "english"),
    [
        ("edit Ombre --no-hidden", "Ombre se montre aux joueurs.", "Ombre is revealed to the players."),
        ("reveal Ombre", "Ombre se montre aux joueurs.", "Ombre is revealed to the players."),
        (
            "edit Ombre --no-minor",
            "Ombre devient un personnage à part entière.",
            "Ombre becomes a full character.",
        ),
        ("edit Ombre --ally", "Ombre passe du côté des joueurs.", "Ombre joins the party’s side."),
        ("edit Ombre --name Iris", "Ombre s’appelle désormais Iris.", "Ombre is now called Iris."),
        (
            "edit Ombre --hp 20 --shield 5",
            "Le MJ modifie Ombre : bouclier 0 → 5. Ombre passe de 26 à 20 PV.",
            "The GM edits Ombre: shield 0 → 5. Ombre goes from 26 to 20 PV.",
        ),
        (
            "edit Ombre --armour plate",
            "Le MJ modifie Ombre. Armure : — → plates.",
            "The GM edits Ombre. Armour: — → plate.",
        ),
        ("edit Ombre --memo traîtresse", "Le MJ modifie Ombre : mémo.", "The GM edits Ombre: memo."),
    ],
)
def test_the_log_says_what_an_edit_changed(cli, line, french, english):
    cli("new")
    cli("add Ombre --con 8 --minor --hidden --gender f")
    assert told(cli, line) == english
    assert cli("log --last 1 --lang fr").strip().endswith(french)
