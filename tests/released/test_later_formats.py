"""Campaigns, exports, bestiaries and rules files from format 2 on. `test_campaigns` has those of format 1."""

import re
import shutil
from typing import get_args

import msgspec
import pytest

from balafre import Campaign
from balafre.campaign.commands import Command
from balafre.campaign.storage.folder import made_data_folder
from tests.released.support import EDITIONS, FORMAT_2, FORMAT_3, RECORDS, departures, open_frozen, recorded

every_edition = pytest.mark.parametrize("edition", EDITIONS)
every_format = pytest.mark.parametrize("record", [FORMAT_2, FORMAT_3], ids=["2", "3"])


def test_every_field_of_every_command_is_in_some_frozen_campaign():
    kinds = [recorded("names", record)["kinds"] for record in RECORDS.values()]
    frozen = {(kind, field) for each in kinds for kind, held in each.items() for field in held["fields"]}
    today = {
        (each.__struct_config__.tag, field.encode_name)
        for each in get_args(Command)
        for field in msgspec.structs.fields(each)
    }
    assert today - frozen == set()


@every_format
@every_edition
@pytest.mark.parametrize("form", ["file", "export"])
def test_it_opens_whole(cli, record, edition, form):
    if form == "file":
        open_frozen(cli, edition, record)
        assert cli.json("invite Witness")["path"] == recorded("names", record)["links"][edition]
    else:
        cli("import", record / f"{edition}.export.json")
    assert departures(recorded(f"{edition}.show", record), cli.json("show")) == []
    assert departures(recorded(f"{edition}.log", record), cli.json("log")) == []


@every_format
@every_edition
def test_it_is_told_corrected_and_played_on(cli, record, edition):
    """Witness took 3 damage in the second entry, and was bandaged at once."""
    open_frozen(cli, edition, record)
    shown, log = recorded(f"{edition}.show", record), recorded(f"{edition}.log", record)["entries"]
    for code, verb in (("fr", "Céleste encaisse"), ("en", "Céleste takes")):
        told = cli("log --steps --lang", code)
        assert (verb in told, re.search("None|[{}]", told)) == (True, None)
        assert set(re.findall(r"(?m)^ *(\d+)  \S", told)) == {str(each["id"]) for each in log}
    cli("amend 2 --damage 30")
    cli("amend 2 --damage 3")
    assert departures(shown, cli.json("show")) == []
    cli("undo")
    assert cli.json("show Witness")["characters"][0]["hp"] < shown["characters"][0]["hp"]
    cli("undo")
    assert departures(shown, cli.json("show")) == []
    assert cli.json("turn")["turn"] == shown["turn"] + 1


@every_edition
def test_a_check_that_waited_in_format_2_can_be_answered(cli, edition):
    open_frozen(cli, edition, FORMAT_2)
    assert cli.json("check Perrine 1")["characters"][0]["checks"] == []


def test_a_proposal_that_waited_can_be_accepted(cli):
    open_frozen(cli, "pools", FORMAT_3)
    with Campaign.open(cli.path) as campaign:
        (waiting,) = campaign.proposals()
        campaign.judge(waiting["id"], True)
        assert campaign.log()[-1]["command"] == {"kind": "staunch", "name": "Witness", "by": "Witness"}


@every_format
@every_edition
def test_its_seed_gives_its_script_the_same_rolls(cli, record, edition, monkeypatch):
    monkeypatch.chdir(record)
    cli("new --rules", edition)
    cli("run --seed 1", f"{edition}.txt")
    logs = recorded(f"{edition}.log", record), cli.json("log")
    old, new = ([each["dice"] for each in log["entries"]] for log in logs)
    # A few entries that roll nothing were played after the script.
    assert departures([*filter(None, old)], [*filter(None, new)]) == []


@pytest.mark.parametrize("file", ["house.toml", "pools.rules.toml", "wounds.rules.toml"])
def test_a_rules_file_of_format_2_gives_its_rules(cli, file):
    cli("new --rules", FORMAT_3 / file)
    edition = "wounds" if "wounds" in file else "pools"
    with Campaign.open(cli.path) as campaign:
        campaign.add("A", **({"con": 12} if edition == "pools" else {"ste": 60}), body="serpent")
        assert ("tail" in campaign.show()["characters"][0]["locations"]) == (edition == "wounds")
    assert cli.json("rules")["settings"]["clotting"] == {"pools": 3, "wounds": 2}[edition]


def test_the_bestiary_of_format_2_gives_its_sheets_and_those_that_were_dropped(cli):
    shutil.copyfile(FORMAT_2 / "bestiary.json", made_data_folder() / "bestiary.json")
    cli("new")
    (aude,) = cli.json("bestiary add Aude")["characters"]
    bow = {"name": "arc", "skill": 75, "damage": "1d8+1", "type": "piercing", "hands": "both"}
    assert departures({"max_hp": 39, "weapons": [bow], "sheet": {"memo": "Héritière"}}, aude) == []
    cli("bestiary restore Rat")
    assert cli.json("bestiary add Rat")["characters"][0]["max_hp"] == 26


def test_the_bestiary_of_format_3_gives_traits_pieces_and_venom(cli):
    shutil.copyfile(FORMAT_3 / "bestiary.json", made_data_folder() / "bestiary.json")
    cli("new")
    (aude,), (troll,) = (cli.json("bestiary add", name)["characters"] for name in ("Aude", "Troll"))
    assert departures({"sheet": {"helmet": "plate", "first_aid": 50}}, aude) == []
    traits = {"regenerates": 3, "takes": {"fire": 2}, "bloodless": True, "painless": True, "relentless": True}
    assert departures({"sheet": traits, "weapons": [{"effect": "stunned"}]}, troll) == []
