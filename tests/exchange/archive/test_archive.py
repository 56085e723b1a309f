"""A whole campaign, out as JSON and in again."""

import json
from contextlib import closing

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign.invites import invite, tokens
from balafre.campaign.journal import Journal
from balafre.exchange.archive import campaign_json
from tests.conftest import Cli
from tests.exchange.support import DATA, play_evening, worded

FROZEN = DATA / "frozen" / "export-1.json"


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_an_imported_export_is_the_same_campaign(cli, tmp_path, edition):
    copy, export = Cli(tmp_path / "copy.balafre"), tmp_path / "out.JSON"
    play_evening(cli, edition)
    cli("export", export)
    assert copy.json("import", export) == {"file": str(copy.path), "edition": edition}
    for line in (
        "show --json",
        "log --json",
        "log --steps",
        "rules --json",
        "redo",
        "amend 5 --damage 3",
        "undo",
    ):
        assert copy(f"{line} --seed 1") == cli(f"{line} --seed 1")


def test_house_rules_travel_with_the_export(cli, tmp_path):
    copy = Cli(tmp_path / "copy.balafre")
    cli("new --rules later-revision")
    cli("rules --load", DATA / "frozen" / "rules-1.toml")
    cli("export", tmp_path / "out.json")
    copy("import", tmp_path / "out.json")
    assert copy.json("rules") == cli.json("rules")
    copy("undo")
    assert copy.json("rules")["settings"]["shock_threshold"] is None


def test_an_export_holds_no_token(cli):
    cli("new")
    cli("add Aude --con 12")
    with closing(Journal.open(cli.path)) as journal:
        token = invite(journal, next(iter(journal.state.cast)))
        data = campaign_json.export_campaign(journal)
    assert token.encode() not in data
    with closing(campaign_json.read_campaign(data)) as copy:
        assert (len(copy.state.cast), tokens(copy)) == (1, {})


def test_an_export_of_format_1_still_imports(cli):
    cli("import", FROZEN)
    aude, louve, sbire = cli.json("show")["characters"]
    assert (aude["name"], aude["max_hp"], louve["name"], louve["hp"]) == ("Aude", 39, "Louve", 7.5)
    assert sbire["state"] == "dead"
    assert len(cli.json("log")["entries"]) == 23


def test_import_never_replaces_a_campaign_and_a_dry_run_creates_none(cli):
    assert "23 entries, 3 characters. Nothing was saved" in cli("import --dry-run", FROZEN)
    assert not cli.path.exists()
    cli("new")
    assert "--file" in cli.refused("import", FROZEN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_export_survives_an_editor(encoding):
    text = json.dumps(json.loads(FROZEN.read_bytes()), indent=1, sort_keys=True, ensure_ascii=False)
    with (
        closing(campaign_json.read_campaign(text.replace("\n", "\r\n").encode(encoding))) as edited,
        closing(campaign_json.read_campaign(FROZEN.read_bytes())) as original,
    ):
        assert edited.state == original.state
        assert list(edited.state.rules.bodies["human"].locations)[:2] == ["head", "throat"]


def refusal_of(data):
    with pytest.raises(Refusal) as caught:
        campaign_json.read_campaign(data)
    return worded(caught.value)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("format", 4, "newer version of Balafre (format 4"),
        ("balafre", "bestiary", "not a campaign written by"),
        ("extra", 1, "unknown field `extra`"),
        ("rules/bodies/human/locations/head/d100", [1, 6], "gap in the d100"),
        ("rules/zones/limb/eighths_divisor", 0, "zones.limb.eighths_divisor"),
        ("entries/4/id", 6, "Entry 5: “id”"),
        ("entries/4/turn", 9, "Entry 5: “turn”"),
        ("entries/4/cursor/undo", 2, "Entry 5: “cursor”"),
        ("entries/4/target", 1, "Entry 5: “target”"),
        ("entries/4/command/kind", "smite", "Entry 5: This JSON"),
        ("entries/4/before/cast/1000/lost", 1, "Entry 5: “before”"),
        ("entries/4/after/cast/1000/lost", -1, "Entry 5: “after.cast.1000”"),
        ("entries/4/after/cast/1000/injuries/tail", {"lost": 1}, "do not have tail"),
        ("entries/4/steps/0/rule", "no.such", "Entry 5: “steps”"),
        ("entries/4/steps/0/values", {}, "Entry 5: “steps”"),
        ("entries/4/names/1000", "\x1b[2J", "Entry 5: “steps”"),
        ("entries/0/after/cast/1000/sheet/armour", "mithril", "do not have mithril"),
        ("entries/0/after/cast/1000/sheet/body", "blob", "do not have blob"),
        ("entries/0/after/cast/1000/sheet/score", -3, "CON: −3 is out of range"),
        ("entries/1/after/cast/2000/sheet/name", "AUDE", "Entry 2: “names”"),
        ("entries/3/after/clock/since", 99, "Entry 4: “after.clock”"),
        ("entries/8/target", 7, "Entry 9: “target”"),
        ("entries/9/cursor", {}, "Entry 10: “cursor”"),
        ("entries/12/after/rules/health/hp_per_score", 0, "Entry 13: Key “health.hp_per_score”"),
        ("entries/17/target", 99, "Entry 18: “target”"),
        ("entries/18/lost", [{"entry": 7, "code": "../x.y"}], "Entry 19: “lost”"),
    ],
)
def test_a_history_that_does_not_hold_together_is_refused(path, value, cause):
    table = document = json.loads(FROZEN.read_bytes())
    *parents, last = path.split("/")
    for key in parents:
        table = table[int(key) if isinstance(table, list) else key]
    table[last] = value
    assert cause in refusal_of(json.dumps(document).encode())


def test_files_that_are_no_export(cli, tmp_path, monkeypatch):
    (tmp_path / "cut.json").write_bytes(FROZEN.read_bytes()[:-500])
    assert "cut.json: This JSON is incomplete" in cli.refused("import", tmp_path / "cut.json")
    assert "not a campaign written by" in refusal_of(b'{"turn": 1, "characters": []}')
    assert "malformed" in refusal_of(b'{"a":' + b"[" * 100_000)
    monkeypatch.setattr(campaign_json, "ARCHIVE_BYTES", 1_000_000)
    assert "limit of 1 MB" in refusal_of(b" " * 1_000_001)
