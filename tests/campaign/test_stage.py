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


def played(*commands):
    journal = Journal.in_memory(preset("pools"))
    for name in ("Aude", "Bastien", "Céleste"):
        journal.play(c.Add(name=name, con=12))
    for command in commands:
        journal.play(command)
    return journal.state


def seen(state):
    return stage.visible_order(state), stage.visible_acting(state)


@pytest.mark.parametrize(
    ("alone", "watched"),
    [
        ([NEXT], [c.Order(("Aude", "Ombre")), NEXT, NEXT]),
        ([NEXT, c.Order(("Bastien",))], [NEXT, c.Order(("Ombre", "Bastien"))]),
        ([NEXT, NEXT, c.Order(("Céleste",))], [NEXT, NEXT, c.Order(("Ombre", "Céleste"))]),
        ([NEXT, NEXT], [c.Order(("Aude", "Ombre")), NEXT, NEXT, NEXT]),
        (
            [c.Edit(name="Bastien", state="unconscious"), NEXT],
            [c.Edit(name="Bastien", state="unconscious"), c.Order(("Aude", "Bastien", "Ombre")), NEXT, NEXT],
        ),
    ],
)
def test_players_see_the_goes_that_they_would_with_nobody_hidden(alone, watched):
    assert seen(played(c.Add(name="Ombre", con=12, hidden=True), *watched)) == seen(played(*alone))


def test_a_fight_is_on_until_it_is_ended_and_its_fallen_can_be_searched_until_the_next():
    fight = [
        c.Add(name="Orc", con=8, count=3, encounter="Bande"),
        c.Encounter("start", "Bande"),
        c.Hit(("Orc 1",), 99, "fire"),
        c.Encounter("end", keep=("Orc 2",)),
        c.Fight(),
    ]
    states = [played(*fight[:count]) for count in range(1, 6)]
    assert [stage.fight_is_on(state) for state in states] == [False, True, True, False, True]
    assert [sorted(stage.fallen(state)) for state in states] == [[], [], [4000], [4000, 4001], [4001]]
    assert stage.possible_prisoners(states[3]) == [4001, 4002]


def test_the_dead_who_lie_through_a_rest_are_no_fight():
    slain = [c.Add(name="Orc", con=8, npc=True), c.Hit(("Orc",), 99, "fire")]
    assert (stage.fight_is_on(played(*slain)), stage.fight_is_on(played(*slain, c.Rest(1)))) == (True, False)
