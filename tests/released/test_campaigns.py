"""Campaigns and exports of format 1 that hold every kind of entry and of step, and what a seed gives."""

import re

import pytest

from balafre import Campaign
from tests import DATA
from tests.released.support import (
    EDITIONS,
    LANGUAGES,
    RELEASE,
    departures,
    open_frozen,
    promised_cast,
    recorded,
)

every_edition = pytest.mark.parametrize("edition", EDITIONS)
UPGRADED = {}


@pytest.fixture(params=[(edition, form) for edition in EDITIONS for form in ("file", "export")], ids="-".join)
def frozen(request, cli):
    """The edition of the campaign that `cli` now has: the file once opened, or its export imported."""
    edition, form = request.param
    if request.param not in UPGRADED:
        open_frozen(cli, edition) if form == "file" else cli("import", RELEASE / f"{edition}.export.json")
        cli("show")
        UPGRADED[request.param] = cli.path.read_bytes()
    cli.path.write_bytes(UPGRADED[request.param])
    return edition


def test_it_gives_the_recorded_cast_and_log_and_so_does_its_export(cli, frozen, tmp_path):
    shown, log = cli.json("show"), cli.json("log")
    assert departures(promised_cast(f"{frozen}.show"), shown) == []
    assert departures(recorded(f"{frozen}.log"), log) == []
    cli("export", tmp_path / "again.json")
    cli.path = tmp_path / "again.balafre"
    cli("import", tmp_path / "again.json")
    assert (cli.json("show"), cli.json("log")) == (shown, log)


@every_edition
def test_it_is_told_in_both_languages(cli, edition, tmp_path):
    open_frozen(cli, edition)
    entries = recorded(f"{edition}.log")["entries"]
    numbers = {str(entry["id"]) for entry in entries}
    for code, verb in zip(LANGUAGES, ("Céleste encaisse", "Céleste takes"), strict=True):
        cli("export --all --lang", code, tmp_path / f"{code}.md")
        markdown, log = (tmp_path / f"{code}.md").read_text("utf-8"), cli("log --steps --lang", code)
        for told in (markdown, log, cli("story Céleste --all --lang", code)):
            assert verb in told
            assert not re.search("None|[{}]", told)
        assert set(re.findall(r"(?m)^ *(\d+)  \S", log)) == numbers
        fights = {str(entry["id"]) for entry in entries if entry["kind"] == "fight"}
        assert set(re.findall(r"\*\*(\d+)\.\*\*", markdown)) >= numbers - fights
        assert len(log.splitlines()) > 2 * len(cli("log --lang", code).splitlines())


def test_its_second_entry_can_be_corrected_and_the_correction_undone(cli, frozen):
    """Every later entry is resolved again. Witness took 3 damage there, and was bandaged at once."""
    cast = promised_cast(f"{frozen}.show")
    before = cast["characters"][0]["hp"]
    for correction, spared in (("amend 2 --damage 1", 2), ("void 2", 3)):
        cli(correction)
        assert cli.json("show Witness")["characters"][0]["hp"] == before + spared
        cli("undo")
        assert departures(cast, cli.json("show")) == []


def test_play_goes_on(cli, frozen):
    shown = recorded(f"{frozen}.show")
    assert cli.json("redo")["turn"] == shown["turn"] + 2
    (witness,) = cli.json("hit Witness 2 --type fire")["characters"]
    assert witness["hp"] == shown["characters"][0]["hp"] - 2
    assert cli.json("staunch Céleste")["characters"][0]["bleeding"] == 0
    assert cli.json("turn")["turn"] == shown["turn"] + 3
    log = recorded(f"{frozen}.log")["entries"]
    kinds = [entry["kind"] for entry in cli.json("log")["entries"]]
    assert kinds == [*(entry["kind"] for entry in log), "redo", "hit", "staunch", "turn"]


@every_edition
def test_the_library_opens_it(cli, edition):
    open_frozen(cli, edition)
    with Campaign.open(cli.path) as campaign:
        assert departures(promised_cast(f"{edition}.show"), campaign.show()) == []
        assert departures(recorded(f"{edition}.log")["entries"], campaign.log()) == []


@every_edition
def test_a_players_link_is_kept(cli, edition):
    open_frozen(cli, edition)
    cli("turn")
    assert cli.json("invite Witness")["path"] == recorded("names")["links"][edition]


@every_edition
def test_the_ambush_plays_as_it_did(cli, edition):
    cli("new --rules", edition)
    cli("run --seed 1", DATA / f"ambush-{edition}.txt")
    assert departures(promised_cast(f"ambush-{edition}.show"), cli.json("show")) == []
    assert departures(recorded(f"ambush-{edition}.log"), cli.json("log")) == []


@pytest.mark.parametrize("seed", recorded("rolls")["scripts"])
def test_a_seed_gives_a_script_the_same_rolls(cli, seed):
    cli("new")
    cli(f"run --seed={seed}", RELEASE / "dice.txt")
    rolls = [entry["dice"] for entry in cli.json("log")["entries"]]
    assert departures(recorded("rolls")["scripts"][seed], rolls) == []


def test_a_seed_gives_a_command_the_same_rolls(cli):
    cli("new")
    for line, rolls in recorded("rolls")["commands"]:
        assert departures(rolls, cli.json(line)["entry"]["dice"]) == [], line


@pytest.mark.parametrize(
    ("new", "departs"),
    [
        ({"hp": 1, "steps": [{"form": "a"}], "more": 0}, False),
        ({"hp": 1.0, "steps": [{"form": "b"}, {"form": "a", "more": 0}]}, False),
        ({"pv": 1, "steps": [{"form": "a"}]}, True),
        ({"hp": True, "steps": [{"form": "a"}]}, True),
        ({"hp": 1, "steps": []}, True),
        ({"hp": 1, "steps": [{"form": "b"}, {"form": "c"}]}, True),
    ],
)
def test_only_an_addition_is_no_departure(new, departs):
    assert bool(departures({"hp": 1, "steps": [{"form": "a"}]}, new)) == departs
