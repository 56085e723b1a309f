"""Campaigns, exports and a bestiary of format 2, which hold every kind of entry and of step."""

import re
import shutil

import pytest

from balafre.campaign.storage.folder import made_data_folder
from tests.released.support import EDITIONS, FORMAT_2, departures, open_frozen, recorded

every_edition = pytest.mark.parametrize("edition", EDITIONS)


def frozen(name):
    return recorded(name, FORMAT_2)


@every_edition
@pytest.mark.parametrize("form", ["file", "export"])
def test_it_opens_whole(cli, edition, form, tmp_path):
    if form == "file":
        open_frozen(cli, edition, FORMAT_2)
        assert cli.json("invite Witness")["path"] == frozen("names")["links"][edition]
    else:
        cli("import", FORMAT_2 / f"{edition}.export.json")
    assert departures(frozen(f"{edition}.show"), cli.json("show")) == []
    assert departures(frozen(f"{edition}.log"), cli.json("log")) == []
    cli("export", tmp_path / "again.json")
    cli.path = tmp_path / "again.balafre"
    cli("import", tmp_path / "again.json")
    assert departures(frozen(f"{edition}.show"), cli.json("show")) == []


@every_edition
def test_it_is_told_corrected_and_played_on(cli, edition):
    """Witness took 3 damage in the second entry, and was bandaged at once."""
    open_frozen(cli, edition, FORMAT_2)
    shown, numbers = (
        frozen(f"{edition}.show"),
        {str(each["id"]) for each in frozen(f"{edition}.log")["entries"]},
    )
    for code, verb in (("fr", "Céleste encaisse"), ("en", "Céleste takes")):
        told = cli("log --steps --lang", code)
        assert (verb in told, re.search("None|[{}]", told)) == (True, None)
        assert set(re.findall(r"(?m)^ *(\d+)  \S", told)) == numbers
    cli("amend 2 --damage 1")
    assert cli.json("show Witness")["characters"][0]["hp"] == shown["characters"][0]["hp"] + 2
    cli("undo")
    assert departures(shown, cli.json("show")) == []
    assert cli.json("check Perrine 1")["characters"][0]["checks"] == []
    assert cli.json("turn")["turn"] == shown["turn"] + 1


@every_edition
def test_its_seed_gives_its_script_the_same_rolls(cli, edition, monkeypatch):
    monkeypatch.chdir(FORMAT_2)
    cli("new --rules", edition)
    cli("run --seed 1", f"{edition}.txt")
    old, new = (
        [each["dice"] for each in log["entries"]] for log in (frozen(f"{edition}.log"), cli.json("log"))
    )
    # A few entries that roll nothing were played after the script.
    assert departures([*filter(None, old)], [*filter(None, new)]) == []


def test_its_bestiary_gives_its_sheets_and_those_that_were_dropped(cli):
    shutil.copyfile(FORMAT_2 / "bestiary.json", made_data_folder() / "bestiary.json")
    cli("new")
    (aude,) = cli.json("bestiary add Aude")["characters"]
    bow = {"name": "arc", "skill": 75, "damage": "1d8+1", "type": "piercing", "hands": "both"}
    assert departures({"max_hp": 39, "weapons": [bow], "sheet": {"memo": "Héritière"}}, aude) == []
    cli("bestiary restore Rat")
    assert cli.json("bestiary add Rat")["characters"][0]["max_hp"] == 26
