"""Correcting gives the table that typing it right would have given."""

from random import Random

from hypothesis import given, settings

from balafre.campaign.history.timeline import timeline, what_if
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset, with_settings
from tests.campaign.fights import (
    Action,
    any_command,
    any_deed,
    attempt,
    editions,
    newcomer,
    seated,
    seeds,
    table,
)

_RENAMED = {
    "attack": {"targets": "target"},
    "heal": {"targets": "name", "damage": "points"},
    "staunch": {"targets": "name"},
    "check": {"targets": "name", "roll": "answer"},
}


def as_meant(done):
    """What the GM would have typed, from the (entry, deed) pairs that are not undone."""
    standing = dict(done)
    for entry, deed in reversed(done):
        if entry in standing and deed.fields["kind"] == "void":
            standing.pop(deed.fields["entry"], None)
    meant = {}
    for entry, (fields, seed) in standing.items():
        if fields["kind"] not in ("amend", "void"):
            meant[entry] = Action(dict(fields), seed)
        elif fields["kind"] == "amend" and fields["entry"] in meant:
            old = meant[fields["entry"]].fields
            for key in fields.keys() - {"kind", "entry"}:
                name, value = _RENAMED.get(old["kind"], {}).get(key, key), fields[key]
                value = value[0] if key == "targets" != name else value
                old[name] = str(value) if key == "at" else value
    return list(meant.values())


def typed(rules, deeds):
    journal = Journal.in_memory(rules)
    for deed in deeds:
        attempt(journal, deed)
    return journal.state


@settings(max_examples=60)
@given(editions, seeds)
def test_amending_and_voiding_give_what_typing_it_right_would_have(edition, seed):
    dice, journal = Random(seed), seated(edition)
    done, undone = [(seat + 1, newcomer(edition, seat)) for seat in range(4)], []
    for count in range(45):
        deed = any_deed(dice) if count < 15 else any_command(dice, journal)
        if not (entry := attempt(journal, deed)):
            continue
        if entry.kind == "undo":
            undone.append(done.pop())
        elif entry.kind == "redo":
            done.append(undone.pop())
        else:
            done, undone = [*done, (entry.id, deed)], []
        if entry.kind in ("amend", "void"):
            assert table(journal.state) == table(typed(preset(edition), as_meant(done)))
    assert table(timeline(journal, whole=True).moments[-1].state) == table(journal.state)


@settings(max_examples=12)
@given(editions, seeds)
def test_what_if_gives_what_playing_under_those_settings_would_have(edition, seed):
    dice, journal, other = Random(seed), seated(edition), {"movement": "both-legs", "rounding": "down"}
    deeds = [newcomer(edition, seat) for seat in range(4)]
    for deed in (any_deed(dice) for _ in range(30)):
        if deed.fields["kind"] != "rules" and attempt(journal, deed):
            deeds.append(deed)
    before = journal.state
    outcome = what_if(journal, other, whole=True)
    assert table(outcome.supposed) == table(typed(with_settings(preset(edition), other), deeds))
    assert outcome.actual == journal.state == before
