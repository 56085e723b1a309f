"""Correcting gives the table that typing it right would have given."""

from random import Random

from hypothesis import given, settings

from balafre.campaign.history.fight_history import Timeline
from balafre.campaign.history.what_if import what_if
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset, with_settings
from tests import cases
from tests.campaign.fights import (
    Action,
    any_command,
    any_deed,
    attempt,
    editions,
    newcomer,
    seeds,
    stage_deeds,
    table,
    weighted_choice,
)
from tests.campaign.history.typist import Typist


def _shock(dice):
    """Blows and tests that leave several checks waiting on the same two characters."""
    who = dice.randrange(2)
    if dice.random() < 0.4:
        return Action({"kind": "ask", "names": [who], "label": "Saut", "skill": dice.choice([50, None])}, 0)
    fields = {"kind": "hit", "targets": [who], "damage": dice.choice([2, 13, 16]), "type": "fire"}
    return Action(fields, dice.getrandbits(32))


def _evening(edition, seed, length):
    """The journal and the oracle, after each entry."""
    dice, journal, typist = Random(seed), Journal.in_memory(preset(edition)), Typist(preset(edition))
    for count in range(length):
        if count < 4:
            deed = newcomer(edition, count)
        elif seed % 3 == 1 and dice.random() < 0.3:
            deed = _shock(dice)
        elif seed % 3 == 2 and dice.random() < 0.5:
            deed = weighted_choice(dice, stage_deeds(dice, *dice.sample(range(4), 2)))
        else:
            deed = any_deed(dice) if count < 15 else any_command(dice, journal)
        if entry := attempt(journal, deed):
            typist.hear(entry, deed)
            yield journal, typist


@settings(max_examples=cases(12, 60))
@given(editions, seeds)
def test_amending_and_voiding_give_what_typing_it_right_would_have(edition, seed):
    for journal, typist in _evening(edition, seed, 60):
        assert table(journal.state) == table(typist.state)


@settings(max_examples=cases(4, 10))
@given(editions, seeds)
def test_the_entries_as_they_are_told_lead_from_the_empty_table_to_this_one(edition, seed):
    *_, (journal, _) = _evening(edition, seed, 60)
    told = Timeline(journal.reading, journal.state, whole=True)
    state = told.start
    assert (state.cast, state.rules) == ({}, preset(edition))
    for entry, after in told:
        assert entry.before == after.change_to(state)
        state = after
    assert table(state) == table(journal.state)


@settings(max_examples=cases(5, 20))
@given(editions, seeds)
def test_what_if_gives_what_playing_under_those_settings_would_have(edition, seed):
    dice, other = Random(seed), {"bleeding": "off", "rounding": "down"}
    journal, typist = Journal.in_memory(preset(edition)), Typist(preset(edition))
    for deed in (*(newcomer(edition, seat) for seat in range(4)), *(any_deed(dice) for _ in range(30))):
        if deed.fields["kind"] != "rules" and (entry := attempt(journal, deed)):
            typist.hear(entry, deed)
    before, typist.rules = journal.state, with_settings(preset(edition), other)
    typist.retype()
    outcome = what_if(journal.reading, before, other, whole=True)
    assert table(outcome.supposed) == table(typist.state)
    assert outcome.actual == journal.state == before
