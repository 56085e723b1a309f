"""A campaign of format 2, saved in mid-turn. `mid-turn.txt` is its script."""

import pytest

from tests.campaign.handlers.support import cast, marker
from tests.released.support import FORMAT_2, departures, open_frozen, recorded


@pytest.fixture
def old(cli):
    open_frozen(cli, "mid-turn", FORMAT_2)
    return cli


def test_it_opens_with_the_same_one_marked_and_those_before_them_spent(old):
    shown = old.json("show")
    assert departures(recorded("mid-turn.show", FORMAT_2), shown) == []
    assert (shown["acting"], shown["spent"], shown["initiative"]) == ("Witness", ["B", "A"], {})
    old("next")
    assert marker(old) == (1, "Orc 1")


def test_its_rests_of_everyone_count_as_days_and_closed_no_fight(old):
    moments = [old.json("show --entry", entry) for entry in (13, 14, 15, 16, 17, 18)]
    assert [(each["day"], each["turn"]) for each in moments] == [
        (1, 2),
        (4, 2),
        (24, 2),
        (24, 2),
        (24, 3),
        (4, 3),
    ]
    old("void 18")
    assert old.json("show")["day"] == 24


def test_its_rests_cut_no_fight_in_two(old, tmp_path):
    assert "the log holds 2" in old.attempt("export --fight 3", tmp_path / "fight.md").err


def test_an_unrelated_correction_changes_nothing_else(old):
    shown, log = old.json("show"), old.json("log")["entries"]
    old("amend 2 --damage 30")
    old("amend 2 --damage 3")
    assert old.json("show") == shown
    assert old.json("log")["entries"][2 : len(log)] == log[2:]


def test_a_related_correction_follows_the_new_rules_but_moves_no_end_of_turn(old):
    turn = old.json("log 29")["entries"][0]["turn"]
    assert old.json("void 28")["entry"]["lost"] == []
    assert cast(old)["Gob"]["state"] == "conscious"
    assert ("corrected" in old.json("log 29")["entries"][0], turn) == (False, 4)


def test_its_encounter_has_been_fought_and_hides_again_once_renewed(old):
    assert old.json("encounter")["encounters"][0]["fought"]
    old("encounter end")
    old("encounter renew Den")
    assert cast(old)["Orc 1"]["sheet"]["hidden"]
