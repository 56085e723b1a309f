"""A correction is worked out while the table plays on."""

from contextlib import closing

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Add, Amend, Heal, Hit, Undo, Void
from balafre.campaign.journal import Expect, Journal
from balafre.rules.ruleset.loading import preset


def burn(points):
    return Hit(("Aude",), points, "fire")


@pytest.fixture
def journals(tmp_path):
    """Two programs on one file, where Aude has lost 5 + 1 + 1 PV."""
    path = tmp_path / "campaign.balafre"
    with closing(Journal.create(path, preset("pools"))) as journal, closing(Journal.open(path)) as other:
        for command in (Add(name="Aude", con=12), burn(5), burn(1), burn(1)):
            journal.play(command)
        # It would be refused rather than wait, were the correction to hold a lock.
        other.stop_waiting()
        yield journal, other


def once(journal, *commands):
    pending = list(commands)

    def meanwhile(done, total):
        while pending:
            journal.play(pending.pop(0))

    return meanwhile


def lost(journal):
    return next(iter(journal.state.cast.values())).lost


@pytest.mark.parametrize(
    ("meanwhile", "total"),
    [
        ([burn(3), burn(4)], 2 + 1 + 1 + 3 + 4),
        ([Heal("Aude", 6)], 0),
        ([Undo()], 2 + 1),
        ([burn(3), Undo()], 2 + 1 + 1),
        ([Void(3)], 2 + 1),
        ([Amend(4, damage=6), burn(1)], 2 + 1 + 6 + 1),
    ],
)
def test_what_is_played_meanwhile_is_caught_up_with(journals, meanwhile, total):
    journal, other = journals
    played = journal.play(Amend(2, damage=2), progress=once(other, *meanwhile))
    assert (played.entry.id, lost(journal), lost(other)) == (5 + len(meanwhile), total, total)


def test_if_last_refuses_when_something_is_played_meanwhile(journals):
    journal, other = journals
    with pytest.raises(Refusal, match="stale-entry"):
        journal.play(Amend(2, damage=2), expect=Expect(last_entry=4), progress=once(other, burn(3)))
    assert lost(journal) == 5 + 1 + 1 + 3


def test_an_entry_struck_out_meanwhile_is_not_amended(journals):
    journal, other = journals
    with pytest.raises(Refusal, match="correct-voided"):
        journal.play(Amend(2, damage=2), progress=once(other, Void(2)))


def test_a_script_holds_the_lock_throughout(journals):
    journal, other = journals
    with pytest.raises(Refusal), journal.writing():
        journal.play(Amend(2, damage=2), progress=once(other, burn(3)))
    assert lost(other) == 5 + 1 + 1
