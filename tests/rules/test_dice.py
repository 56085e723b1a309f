from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balafre.base.refusal import Refusal
from balafre.rules.dice import Roll, SeededRoller, parse_dice


@pytest.mark.parametrize(
    ("typed", "sides", "shown", "total"),
    [
        ("7", [], (), 7),
        ("0", [], (), 0),
        ("2d6+2", [6, 6], (3, 4), 9),
        (" 2D6 + 2 ", [6, 6], (3, 4), 9),
        ("d8", [8], (5,), 5),
        ("1d8+1d4-1", [8, 4], (8, 2), 9),
        ("1d8−1d4", [8, 4], (8, 2), 6),
        ("d%", [100], (37,), 37),
        ("1d1", [1], (1,), 1),
        ("1d4-3", [4], (1,), 0),
        ("100000", [], (), 100_000),
        ("1000d1000", [1000] * 1000, (2,) * 1000, 2000),
    ],
)
def test_dice_are_read_as_written(typed, sides, shown, total):
    dice = parse_dice(typed)
    assert (dice.sides, dice.total(shown)) == (sides, total)


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        (
            "dice-malformed",
            ["", " ", "d", "2d", "2d6+", "2d6x2", "-3", "1.5", "1 2", "2d6 2", "²", "9" * 5000],
        ),
        ("dice-empty", ["1d0", "0d6"]),
        ("dice-too-many", ["1001d6", "1d1001", "600d6+401d6", "600d6-600d6", "9" * 50 + "d6"]),
        ("damage-too-high", ["100001", "60000+60000", "1d6-100001"]),
    ],
)
def test_bad_dice_are_refused_with_their_cause(code, texts):
    for text in texts:
        with pytest.raises(Refusal, match=code):
            parse_dice(text)


@settings(max_examples=400)
@given(
    st.text()
    | st.text("0123456789dD%+- ", max_size=12)
    | st.from_regex(r"\d{0,2}d\d{1,2}([+-]\d?d?\d)*", fullmatch=True)
)
def test_any_text_gives_dice_or_a_refusal(text):
    try:
        dice = parse_dice(text)
    except Refusal as refusal:
        outcome = refusal.code
    else:
        outcome = "read"
        assert parse_dice(str(dice)) == dice
        assert 0 <= dice.total(SeededRoller(1).roll("damage", dice)) <= dice.highest
    assert outcome in ("read", "dice-malformed", "dice-empty", "dice-too-many", "damage-too-high")


def test_every_face_comes_up_about_as_often():
    counts = Counter(SeededRoller(seed).roll("check", parse_dice("d6"))[0] for seed in range(3000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(420 < count < 580 for count in counts.values())


def test_recorded_faces_are_kept_only_for_the_same_dice():
    roller = SeededRoller(1, {"damage": Roll("2d1000", (7, 7))})
    assert roller.roll("damage", parse_dice("2d1000")) == (7, 7)
    assert roller.roll("damage", parse_dice("2d999")) == SeededRoller(1).roll("damage", parse_dice("2d999"))
