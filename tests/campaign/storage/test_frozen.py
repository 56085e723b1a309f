"""Campaigns saved in format 1, which every later version must open. Never write these files again.

Each holds the sample ambush, then a blow that is amended and voided, a change of rules that is undone,
and a player's link.
"""

import shutil
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import balafre.rules
from balafre.campaign import draft, invites
from balafre.campaign.journal import Journal
from balafre.rules.ruleset import loading
from tests import DATA

RULES = str(Path(balafre.rules.__file__).parent)
# Global PV lost by each, worked out in `test_ambush.py`, and what is left.
LOST = {"pools": [15, 8, 20, 27.5, 26], "wounds": [31, 36, 26, 34, 38]}
LEFT = {"pools": [24, 24.5, 9.25, 18, 0], "wounds": [29, 14, 19, 36, -8]}


@pytest.fixture(params=LOST)
def edition(request, cli):
    shutil.copyfile(DATA / "frozen" / f"campaign-1-{request.param}.sqlite", cli.path)
    # The upgrade alone resolves anything again, to learn what old corrections did to each entry.
    Journal.open(cli.path).close()
    return request.param


@contextmanager
def rules_disabled():
    def refuse(frame, event, _):
        assert event != "call" or not frame.f_code.co_filename.startswith(RULES), frame.f_code

    sys.setprofile(refuse)
    try:
        yield
    finally:
        sys.setprofile(None)


def test_the_rules_can_be_disabled():
    with pytest.raises(AssertionError), rules_disabled():
        loading.load_rules("pools")


def test_it_opens_at_every_entry_with_the_rules_disabled(cli, edition):
    with rules_disabled(), closing(Journal.open(cli.path)) as journal:
        states = [journal.state_at(entry) for entry in range(journal.state.head + 1)]
        assert len(invites.tokens(journal)) == 1
    assert [each.lost for each in states[-1].cast.values()] == LOST[edition]
    assert [len(state.cast) for state in states[:6]] == [0, 1, 2, 3, 4, 5]
    assert [state.rules.settings.bleeding for state in states[-2:]] == ["off", "by-zone"]


def test_it_is_shown_and_told_with_no_preset_and_nothing_resolved_again(cli, edition, monkeypatch):
    monkeypatch.delattr(loading, "preset")
    monkeypatch.delattr(draft.Draft, "__init__")
    assert [each["hp"] for each in cli.json("show")["characters"]] == LEFT[edition]
    kinds = [entry["kind"] for entry in cli.json("log")["entries"]]
    assert kinds[-5:] == ["hit", "amend", "void", "rules", "undo"]
    assert "Céleste encaisse" in cli("log --steps --lang fr")


def test_play_goes_on_and_its_past_can_be_corrected(cli, edition):
    cli("redo")
    blow = next(each for each in cli.json("log")["entries"] if each["command"].get("at") == "abdomen")
    cli("void", blow["id"])
    cli("turn")
    # All that is left on Aude is, in the pools edition, 4 to a foot at half.
    assert cli.json("show")["characters"][0]["hp"] == {"pools": 39 - 2, "wounds": 60}[edition]
