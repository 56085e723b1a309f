"""Dice typed without quotes, among names and a damage type."""

import pytest

from tests.prepared import prepared


@pytest.fixture
def pair(cli):
    return prepared(cli, "add Aude --con 12", "add Xavier --con 12")


@pytest.mark.parametrize(
    ("words", "targets", "damage", "kind"),
    [
        ("Aude 1d6 -1", ["Aude"], "1d6-1", None),
        ("Aude 1d6 -1d4 +2 feu", ["Aude"], "1d6-1d4+2", "fire"),
        ("Aude 2d6 feu", ["Aude"], "2d6", "fire"),
        ("Aude Xavier 3 Tranchant", ["Aude", "Xavier"], "3", "slashing"),
        ("Aude x 2", ["Aude", "Xavier"], "2", None),
        ("Aude 2d6 x 2", ["Aude"], "2d6*2", None),
        ("Aude x 2d6 x2 poison", ["Aude", "Xavier"], "2d6*2", "poison"),
        ("Aude ( 1d8 + 2 ) / 2", ["Aude"], "(1d8+2)/2", None),
        ("Aude (1d8 -2)×3", ["Aude"], "(1d8-2)*3", None),
    ],
)
def test_names_then_dice_then_a_type(pair, words, targets, damage, kind):
    command = pair.json(f"hit {words}")["entry"]["command"]
    assert (command["targets"], command["damage"], command.get("type")) == (targets, damage, kind)


def test_a_sign_joins_the_dice_of_an_option_but_not_a_negative_value(pair):
    line = "attack Aude Xavier --skill 60 --damage 1d6 -1 --modifier -10"
    command = pair.json(line)["entry"]["command"]
    assert (command["damage"], command["modifier"]) == ("1d6-1", -10)


@pytest.mark.parametrize(("words", "hp"), [("7/2", 32.5), ("(7)/2", 32), ("2d1 -1", 30), ("2d1 x 2", 33)])
def test_healing_takes_dice_and_keeps_a_bare_fraction_exact(pair, words, hp):
    pair("hit Aude 10 fire")
    assert pair.json(f"heal Aude {words}")["characters"][0]["hp"] == hp


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("hit Aude -1", "negative"),
        ("hit Aude 2d6 fau", "Did you mean"),
        ("hit Aude 2d6 feu --type blunt", "the damage and its type"),
        ("hit Aude 5 left hand", "--at"),
        ("heal Aude Xavier 3", "words left over"),
    ],
)
def test_what_is_no_formula_is_refused(pair, line, said):
    assert said in pair.refused(line)
