"""The order and the marker as players see them."""

import pytest

from balafre.campaign import commands as c, stage
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset

NEXT = c.Next()


@pytest.mark.parametrize(
    ("commands", "seen"),
    [
        ([], None),
        ([NEXT], "Aude"),
        ([c.Edit(name="Aude", state="unconscious"), NEXT], "Bastien"),
        ([NEXT] * 3, "Bastien"),
        ([NEXT] * 4, "Bastien"),
        ([NEXT] * 5, "Aude"),
        ([*[NEXT] * 4, c.Remove("Spectre")], "Bastien"),
        ([*[NEXT] * 4, c.Bench(("Bastien",))], "Aude"),
        ([*[NEXT] * 3, c.Bench(("Bastien",))], None),
    ],
)
def test_players_never_see_the_marker_on_someone_hidden(commands, seen):
    journal = Journal.in_memory(preset("pools"))
    for name in ("Ombre", "Aude", "Bastien", "Spectre"):
        journal.play(c.Add(name=name, con=12, hidden=name in ("Ombre", "Spectre")))
    for command in commands:
        journal.play(command)
    state = journal.state
    names = {key: state.cast[key].name for key in stage.visible_order(state)}
    assert set(names.values()) <= {"Aude", "Bastien"}
    assert (names | {None: None})[stage.visible_acting(state)] == seen
