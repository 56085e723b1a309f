import pytest

from balafre.campaign.history import resolving_again
from tests.prepared import prepared


@pytest.fixture
def fight(cli):
    """Entry 3 should have been a 3, not a 13."""
    return prepared(
        cli,
        "add Aude --con 12 --armour mail",
        "add Bastien --con 10",
        "hit Aude 13 --type slashing --at abdomen",
        "check Aude pass",
        "turn 3",
        "staunch Aude",
    )


def hps(cli):
    return [each["hp"] for each in cli.json("show")["characters"]]


def test_a_correction_is_one_entry_which_one_undo_takes_back(fight):
    before = fight.json("show")
    assert hps(fight) == [24, 32.5]
    assert fight.json("amend 3 --damage 3")["entry"]["id"] == 7
    assert hps(fight) == [37, 32.5]
    fight("undo")
    assert fight.json("show") == before


def test_the_preview_shows_the_difference_and_writes_nothing(fight):
    saved = fight.path.read_bytes()
    (difference,) = fight.json("amend 3 --damage 3 --dry-run")["differences"]
    assert (difference["name"], difference["changes"]["hp"]) == ("Aude", {"before": 24, "after": 37})
    assert "PV: 24/39 → 37/39" in fight("amend 3 --damage 3 --dry-run")
    assert fight.path.read_bytes() == saved


def test_a_preview_of_a_campaign_that_has_moved_must_be_made_again(fight):
    seen = fight.json("void 3 --dry-run")["last_entry"]
    fight("turn")
    assert "moved on" in fight.refused("void 3 --if-last", seen)
    fight("void 3 --if-last", seen + 1)
    assert hps(fight) == [39, 32.5]


def test_entries_that_lose_their_point_are_listed_once_and_can_regain_it(fight):
    assert fight.json("amend 3 --damage 3")["entry"]["lost"] == [{"entry": 4, "reason": "no-check"}]
    assert fight.json("void 3")["entry"]["lost"] == [{"entry": 6, "reason": "nothing-left"}]
    assert "Entry 4 has lost its point. Aude has no check waiting." in fight("log")
    assert "Entry 6 counts again." in fight("void 8")
    assert fight.json("void 7")["entry"]["regained"] == [4]
    assert hps(fight) == [24, 32.5]


def test_blows_on_someone_who_would_already_be_dead_are_listed(fight):
    fight("hit Aude 1 --type fire")
    assert {"entry": 7, "reason": "on-the-dead"} in fight.json("amend 3 --damage 60")["entry"]["lost"]


def test_a_check_that_becomes_due_waits_like_any_other(fight):
    fight("amend 3 --target Bastien")
    aude, bastien = fight.json("show")["characters"]
    assert (aude["hp"], aude["armour_pd"]) == (39, {"mail": 20})
    assert (bastien["hp"], bastien["checks"]) == (15.5, [{"kind": "resistance", "penalty": 3}])


def test_each_later_entry_is_resolved_under_the_rules_then_in_force(fight):
    for line in ("edit Aude --reopen abdomen", "rules --set bleeding=off", "turn 5", "amend 3 --damage 10"):
        fight(line)
    assert hps(fight)[0] == 39 - 9 - 3


def test_later_entries_keep_their_dice(fight):
    fight("hit Bastien 1d8")
    bastien = fight.json("show Bastien")
    fight("void 3")
    assert fight.json("show Bastien") == bastien


def test_a_correction_follows_people_whose_names_have_been_swapped(cli):
    cli("new")
    for name in "ABC":
        cli(f"add {name} --con 12 --skill 100 --damage 4 --type fire")
    for line in ("attack A B", "edit A --name Z", "edit C --name A", "amend 4 --target A"):
        cli(line)
    assert hps(cli) == [39, 39, 35]
    assert "named twice" in cli.refused("amend 4 --target Z")


def test_voiding_an_arrival_lists_all_that_happened_to_them(fight):
    assert [loss["entry"] for loss in fight.json("void 1")["entry"]["lost"]] == [3, 4, 6]
    assert hps(fight) == [32.5]


def test_the_log_says_what_was_corrected_in_words_and_in_ids(fight):
    fight("corriger 3 --loc tête --type perf --degats 2")
    assert "Correction du n° 3 : dégâts 2, type perforant et localisation tête." in fight("log --lang fr")
    entries = fight.json("log")["entries"]
    assert entries[2]["amended_by"] == [7]
    assert entries[6]["command"] == {
        "kind": "amend",
        "entry": 3,
        "damage": "2",
        "type": "piercing",
        "at": "head",
    }


@pytest.mark.parametrize(
    ("first", "line", "says"),
    [
        ("turn", "amend 99 --damage 3", "runs from 1 to 7"),
        ("turn", "amend 3", "Say what to amend"),
        ("turn", "amend 5 --damage 3", "has no damage to amend"),
        ("turn", "amend 3 --damage 3x", "not a dice formula"),
        ("turn", "amend 3 --at nose", "is unknown"),
        ("turn", "amend 6 --target Aude --target Bastien", "only have one target"),
        ("add Céleste --con 9", "amend 3 --target Céleste", "not in play at that point"),
        ("undo", "void 6", "was undone"),
        ("undo", "void 7", "only undoes or redoes"),
        ("void 3", "void 3", "already struck out"),
        ("amend 3 --damage 3", "amend 7 --damage 4", "amend entry 3 again"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(fight, first, line, says):
    fight(first)
    assert says in fight.refused(line)


def test_the_table_can_be_seen_as_it_stood_at_any_entry(fight):
    assert [fight.json("show Aude --entry", entry)["characters"][0]["hp"] for entry in (1, 3, 5)] == [
        39,
        27,
        24,
    ]
    empty = {"characters": [], "order": [], "acting": None, "spent": [], "initiative": {}}
    assert fight.json("show --entry 0") == {"turn": 1, "day": 1} | empty


def story(cli, more=""):
    return [(point["entry"], point["hp"]) for point in cli.json(f"story Aude {more}")["characters"][0]["hp"]]


def test_the_story_is_that_of_the_fight_once_corrected(fight):
    assert story(fight) == [(1, 39), (3, 27), (4, 27), (5, 24), (6, 24)]
    fight("amend 3 --damage 3")
    assert story(fight) == [(1, 39), (3, 37), (6, 37)]
    assert "Aude takes 2 damage to the abdomen (39 → 37 PV)." in fight("story Aude")


def test_the_story_begins_with_the_fight_and_leaves_out_what_was_undone(fight):
    for line in ("fight", "hit Aude 5 --type fire", "undo", "hit Aude 1 --type fire"):
        fight(line)
    assert story(fight) == [(7, 24), (10, 23)]
    assert story(fight, "--all")[0] == (1, 39)


def test_the_story_follows_pv_that_a_change_of_rules_moves(fight):
    fight("rules --set rounding=up")
    assert [point["hp"] for point in fight.json("story Bastien")["characters"][0]["hp"]] == [32.5, 33]


def test_what_if_shows_who_would_have_ended_differently_and_writes_nothing(fight):
    saved = fight.path.read_bytes()
    answer = fight.json("what-if --set bleeding=off --set shock_threshold=off")
    assert [(each["name"], each["changes"]["hp"]["after"]) for each in answer["differences"]] == [
        ("Aude", 27)
    ]
    assert answer["lost"] == [{"entry": 4, "reason": "no-check"}]
    assert "changes nothing" in fight("what-if --set movement=both-legs")
    assert "create a new campaign" in fight.refused("what-if --rules wounds")
    assert fight.path.read_bytes() == saved


def test_no_rule_is_called_once_the_table_is_back_as_later_entries_found_it(fight, monkeypatch):
    for line in ("rest 30", "hit Bastien 4 --type fire", "turn"):
        fight(line)
    resolved, perform = set(), resolving_again.perform
    monkeypatch.setattr(
        resolving_again, "perform", lambda draft, deed: resolved.add(draft.entry) or perform(draft, deed)
    )
    fight("amend 3 --damage 12")
    assert (resolved, hps(fight)) == ({3, 4, 5, 6, 7}, [39, 28.5])
