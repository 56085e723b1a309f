"""Every telling follows the corrected past, with the original at hand."""

import pytest

from balafre.rules.ruleset.loading import preset
from tests.prepared import prepared


@pytest.fixture
def bled(cli):
    """A 6 to the head bleeds and calls for a check; a 2 does neither."""
    prepared(cli, "add Aude --con 12", "hit Aude 6 --at head", "turn", "check Aude pass")
    assert "bleeds 4 PV" in cli("log")
    return cli


def test_the_log_and_the_markdown_tell_what_now_happened(bled, tmp_path):
    bled("amend 2 --damage 2")
    bled("export", tmp_path / "log.md")
    for telling in (bled("log"), bled("log --steps"), (tmp_path / "log.md").read_text("utf-8")):
        assert "Aude bleeds" not in telling
        assert "39 → 27" not in telling
        assert "(39 → 35 PV)" in telling
        assert "End of turn 1. Nobody bleeds." in telling
        assert "worked out again" in telling
        assert "An answer to a check: Aude." in telling
        assert "lost its point: Aude has no check waiting" in telling


def test_one_entry_is_told_with_its_original(bled):
    bled("amend 2 --damage 2")
    now, original = bled("log 3").split("Originally: ")
    assert "bleeds 4 PV" in original
    assert "Aude bleeds" not in now


def test_undoing_a_correction_brings_the_first_telling_back(bled):
    first = bled("log")
    bled("amend 2 --damage 2")
    bled("undo")
    assert bled("log").startswith(first)


def test_the_json_keeps_what_was_played_and_gains_the_corrected(bled):
    played = bled.json("log")["entries"]
    bled("amend 2 --damage 2")
    entries = bled.json("log")["entries"]
    corrected = [entry.pop("corrected", None) for entry in entries]
    assert entries[:4] == [played[0], played[1] | {"amended_by": [5]}, *played[2:]]
    assert corrected[0] is corrected[4] is None
    assert (corrected[1]["command"]["damage"], corrected[1]["lost"]) == ("2", None)
    assert (corrected[2]["steps"], corrected[3]["lost"]) == ([], "no-check")


def test_an_entry_is_told_with_the_names_of_its_time(cli, tmp_path):
    assert "throat" in preset("wounds").bodies["human"].locations
    (house := tmp_path / "house.toml").write_text(
        'extends = "wounds"\n[bodies.human.locations]\nthroat = false\nhead.d100 = "1-10"\n'
    )
    for line in (
        "new --rules wounds",
        "add Aude --ste 60",
        "hit Aude 2 --at throat",
        "staunch Aude",
        "rest 300",
    ):
        cli(line)
    cli("rules --load", house)
    for telling in ("log", "log 2", "story Aude"):
        assert "à la gorge" in cli(telling, "--lang", "fr")


def test_someone_removed_stays_in_the_story(cli):
    for line in ("new", "add Brigand --con 8 --minor", "hit Brigand 60", "remove Brigand"):
        cli(line)
    (story,) = cli.json("story")["characters"]
    assert (story["name"], [point["hp"] for point in story["hp"]]) == ("Brigand", [26, -34])
    assert "dies" in cli("story Brigand")


def test_a_correction_says_when_only_the_turn_or_the_marker_moves(cli):
    for line in ("new", "add Aude --con 12", "add Bastien --con 10", "turn", "next", "next"):
        cli(line)
    assert "Turn: 2 → 4" in cli("amend 3 --turns 3 --dry-run")
    assert "Whose go: Bastien → Aude" in cli("void 5 --dry-run")


def test_any_fight_can_be_exported_and_the_last_one_played_is_the_default(bled, tmp_path):
    for line in ("fight Gué", "hit Aude 7 --type fire", "fight Vide"):
        bled(line)
    bled("export", tmp_path / "last.md")
    bled("export --fight 1", tmp_path / "first.md")
    last, first = ((tmp_path / name).read_text("utf-8") for name in ("last.md", "first.md"))
    assert last.startswith("# Gué")
    assert "| Aude | 16/39" in last
    assert "to the head" not in last
    assert "| Aude | 23/39" in first
    assert "the log holds 2" in bled.refused("export --fight 3", tmp_path / "none.md")


def test_a_name_given_twice_means_who_bore_it_then_in_a_correction_and_now_in_a_story(cli):
    for line in (
        "new",
        "add A --con 12",
        "add Orc --con 8",
        "hit A 3 fire",
        "remove Orc",
        "add Orc --con 20",
    ):
        cli(line)
    cli("amend 3 --target orc")
    assert "Orc takes 3 damage (26 → 23 PV)" in cli("log 3")
    assert [each["max_hp"] for each in cli.json("story orc")["characters"]] == [65]


def test_a_lost_entry_gives_its_cause_and_no_advice(cli):
    for line in ("new", "add Orc --con 8 --encounter Den", "enter Orc", "hit Orc 3", "order Orc", "void 2"):
        cli(line)
    assert cli("log").count("[lost its point: Orc is off stage at that point]") == 2
