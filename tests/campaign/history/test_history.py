"""Undo, redo, looking back and reopening, over random evenings."""

from contextlib import closing
from random import Random

import pytest
from hypothesis import given, settings

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Hit, Redo, Turn, Undo
from balafre.campaign.journal import Expect, Journal
from balafre.views.log import lines_of
from tests import cases
from tests.campaign.fights import (
    any_command,
    any_correction,
    any_deed,
    attempt,
    editions,
    seated,
    seeds,
    table,
)


@settings(max_examples=cases(8, 20))
@given(editions, seeds)
def test_undo_and_redo_restore_exactly_to_any_depth(edition, seed):
    dice, journal = Random(seed), seated(edition)
    tables = [table(journal.state)]
    for _ in range(40):
        if attempt(journal, any_correction(dice, journal) if dice.random() < 0.2 else any_deed(dice)):
            tables.append(table(journal.state))
    here = len(tables) - 1
    for goal in (dice.randint(0, here), dice.randint(0, here), 0, here):
        while here != goal:
            command, here = (Undo(), here - 1) if goal < here else (Redo(), here + 1)
            assert table(journal.play(command).after) == tables[here]


@settings(max_examples=cases(4, 12))
@given(editions, seeds)
def test_a_reopened_campaign_is_as_it_was_at_every_entry(tmp_path_factory, edition, seed):
    dice, path = Random(seed), tmp_path_factory.mktemp("evening") / "campaign.balafre"
    with closing(seated(edition, path)) as journal, journal.writing():
        states = [journal.state]
        while len(states) < 40:
            if attempt(journal, any_command(dice, journal)):
                states.append(journal.state)
    with closing(Journal.open(path)) as reopened:
        assert reopened.state == states[-1]
        assert [reopened.state_at(state.head) for state in states] == states


def test_undo_stops_at_the_beginning_and_a_new_entry_ends_redo():
    journal = seated("pools")
    for _ in range(4):
        journal.play(Undo())
    assert journal.state.cast == {}
    with pytest.raises(Refusal, match="nothing-to-undo"):
        journal.play(Undo())
    journal.play(Turn())
    with pytest.raises(Refusal, match="nothing-to-redo"):
        journal.play(Redo())


def test_the_journal_only_grows_and_marks_what_is_undone():
    journal = seated("pools")
    for command in (Undo(), Undo(), Redo()):
        journal.play(command)
    with journal.reading() as store:
        lines = [(line.entry.kind, line.marks.undone) for line in lines_of(store, store.entries(3))]
    assert lines == [("add", False), ("add", True), ("undo", False), ("undo", False), ("redo", False)]


def test_a_preview_writes_nothing_and_shows_what_the_same_seed_will_do():
    journal, blow = seated("pools"), Hit(("Céleste",), "3d6")
    foreseen = journal.preview(blow)
    assert journal.state.head == 4
    assert journal.play(blow, foreseen.entry.seed).after == foreseen.after


@pytest.mark.parametrize(
    ("seen", "code"),
    [
        (Expect(last_entry=4), "stale-entry"),
        (Expect(turn=2), "stale-turn"),
        (Expect(checks=2), "stale-check"),
    ],
)
def test_a_command_sent_from_an_old_screen_is_refused(seen, code):
    journal = seated("pools")
    journal.play(Hit(("Céleste",), 18, at="none"))
    with pytest.raises(Refusal, match=code):
        journal.play(Answer("Céleste", "pass"), expect=seen)
    assert journal.play(Answer("Céleste", "pass"), expect=Expect(5, 1, 1)).entry.id == 6
