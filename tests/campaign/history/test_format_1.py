"""Entries and corrections that format 1 saved. `corrected.txt` is their script."""

import shutil

import pytest

from tests.released.support import RELEASE, departures, open_frozen, recorded


@pytest.fixture
def old(cli):
    shutil.copyfile(RELEASE / "corrected.sqlite", cli.path)
    return cli


def shown(cli, name):
    return cli.json("show", name)["characters"][0]


def test_a_saved_correction_keeps_its_outcome_in_every_telling(old):
    assert [shown(old, name)["state"] for name in ("Mort", "Sonné")] == ["unconscious", "unconscious"]
    assert shown(old, "B")["hp"] == 36.5
    log = old("log")
    assert "Mort takes 9 damage (26 → 17 PV)" in log
    assert "dies asleep" not in log
    assert "Sonné fails the Resistance check (10" in log
    assert "B takes 5 damage to the right shin (39 → 36.5 PV). C takes 5 damage to the chest" in log
    ends = {each["name"]: each["hp"][-1]["hp"] for each in old.json("story")["characters"]}
    assert ends == {each["name"]: each["hp"] for each in old.json("show")["characters"]}


def test_a_saved_correction_survives_a_later_one_elsewhere(old):
    old("amend 8 --damage 10")
    assert (shown(old, "B")["hp"], shown(old, "Sonné")["state"]) == (36.5, "unconscious")


def test_old_entries_corrected_from_now_on_keep_their_checks_and_rolls(old):
    for line in ("undo", "undo", "undo", "amend 8 --damage 9", "amend 9 --damage 17"):
        old(line)
    old("amend 16 --target B --target C")
    assert shown(old, "Mort")["state"] == "dead"
    stunned = shown(old, "Sonné")
    assert (stunned["state"], stunned["checks"]) == ("conscious", [{"kind": "resistance", "penalty": 5}])
    assert shown(old, "B")["locations"]["chest"]["hp"] == 31


def test_the_preview_names_what_a_mended_ruling_alone_changes(old):
    """The unconscious no longer dodge, so the miss of entry 19 now lands."""
    assert "Entry 19 also changes because we have since mended" in old("amend 17 --damage 2 --dry-run")
    assert old.json("amend 17 --damage 2")["entry"]["rulings"] == [19]
    assert shown(old, "Dormeur")["hp"] == 39 - 2 - 3


@pytest.mark.parametrize("name", ["pools", "wounds", "corrected"])
def test_its_corrected_past_is_told_as_the_release_of_format_2_told_it(cli, name):
    """Today's handlers retell it, and must come to the same steps whatever has changed in them since."""
    open_frozen(cli, name)
    told = recorded("tellings")
    corrected = {
        str(each["id"]): each["corrected"] for each in cli.json("log")["entries"] if "corrected" in each
    }
    assert (corrected.keys(), departures(told[name], corrected)) == (told[name].keys(), [])
    stories = cli.json("story --all")["characters"]
    points = [[each["name"], [[point["entry"], point["hp"]] for point in each["hp"]]] for each in stories]
    assert points == list(told[f"{name}.story"].values())
