"""Balance, against trying every number in turn."""

from itertools import count

import pytest

from balafre.lab import budgets
from balafre.lab.balance import balance, search
from balafre.lab.results import danger_level
from balafre.lab.scenario_file import parse_scenario
from balafre.lab.serialising import document
from balafre.lab.simulation.fights import simulate

FIGHTS = 3_000
FIGHT = """
[[sides]]
name = "Party"
fighters = [{{ name = "Knight", count = 3, con = 16, skill = 80, damage = "2d6", minor = true }}]
[[sides]]
name = "Foes"
fighters = [{{ name = "Rat", count = {count}, con = 3, skill = {skill}, damage = "1d6", minor = true }}]
"""


def fight(rats, skill=40):
    return parse_scenario(FIGHT.format(count=rats, skill=skill).encode(), None)


def balanced(risk, skill=40):
    found = document(balance(search(fight(2, skill), "rat", risk), FIGHTS, seed=1))
    return found["count"], found["danger"], found["next_danger"]


def test_it_is_the_last_number_before_the_first_that_exceeds_the_risk():
    dangers = [None]
    for rats in count(1):
        dangers.append(simulate(fight(rats), FIGHTS, seed=1).danger.value)
        if dangers[-1] > 0.9:
            break
    for risk in (0, 2, 10, 50, 90):
        last = next(rats for rats in count(1) if dangers[rats] > risk / 100) - 1
        assert balanced(risk) == (last, dangers[last], dangers[last + 1])


def test_an_ally_of_the_foe_s_kind_is_not_counted():
    allied = FIGHT.format(count=2, skill=40).replace('"Knight", count = 3', '"Rat 9"')
    party, foes = search(parse_scenario(allied.encode(), None), "rat", 10).against(3).sides
    assert [each.name for each in party.fighters] == ["Rat 9"]
    assert [each.name for each in foes.fighters] == ["Rat 1", "Rat 2", "Rat 3"]


def test_one_too_many_and_never_enough():
    ogre = parse_scenario(FIGHT.format(count=1, skill=99).replace("con = 3", "con = 900").encode(), None)
    found = document(balance(search(ogre, "Rat", 10), FIGHTS, seed=1))
    assert (found["count"], found["danger"], found["next_danger"]) == (0, None, 1)
    assert balanced(10, skill=0) == (budgets.FOES, 0, None)


@pytest.mark.parametrize(
    ("danger", "level"), [(0, "easy"), (0.044, "easy"), (0.046, "fair"), (0.2, "hard"), (0.5, "deadly")]
)
def test_the_word_for_a_danger_follows_the_figure_as_it_is_shown(danger, level):
    assert danger_level(danger) == level
