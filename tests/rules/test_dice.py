from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from balafre.base.refusal import Refusal
from balafre.rules.dice import Roll, SeededRoller, parse_dice
from tests import cases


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
        ("2d6*2", [6, 6], (3, 4), 14),
        ("2 × 2D6", [6, 6], (3, 4), 14),
        ("1d6x3+1", [6], (4,), 13),
        ("1+1d6*3", [6], (4,), 13),
        ("(1d8+2)/2", [8], (5,), 3),
        ("1d8/2*2", [8], (5,), 4),
        ("1d8*2/4", [8], (5,), 2),
        ("(1d4-3)*2+10", [4], (1,), 6),
        ("(1d4-4)/2+10", [4], (1,), 8),
        ("10-(1d4-1)", [4], (3,), 8),
        ("7/2", [], (), 3),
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
            [
                "",
                " ",
                "d",
                "2d",
                "2d6+",
                "2d6x",
                "()",
                "2(3)",
                ")1(",
                "-3",
                "1.5",
                "1 2",
                "2d6 2",
                "²",
                "9" * 5000,
            ],
        ),
        ("dice-empty", ["1d0", "0d6"]),
        ("dice-too-many", ["1001d6", "1d1001", "600d6+401d6", "600d6-600d6", "9" * 50 + "d6"]),
        ("damage-too-high", ["100001", "60000+60000", "1d6-100001", "1000d1000*2", "1d6*99999"]),
        ("dice-by-zero", ["1d6/0", "4/(2-2)"]),
        ("dice-factor", ["1d6*1d6", "10/1d4"]),
        ("dice-parentheses", ["(1d6", "1d6)", "((2)"]),
        (
            "dice-too-deep",
            ["(" * 11 + "1" + ")" * 11, "(1+" * 11 + "1" + ")" * 11, "(" * 10**5, "d6" + "/1" * 11],
        ),
    ],
)
def test_bad_dice_are_refused_with_their_cause(code, texts):
    for text in texts:
        with pytest.raises(Refusal, match=code):
            parse_dice(text)


@settings(max_examples=cases(150, 400))
@given(
    st.text()
    | st.text("0123456789dD%+-*/x() ", max_size=12)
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
    assert outcome in ("read", "damage-too-high") or outcome.startswith("dice-")


def formula(random, depth):
    """The same sum twice: as a GM types it, and as Python works it out from a function that rolls."""
    kind = random.choice(["number", "dice", *["+", "-", "*", "/", "()"] * bool(depth)])
    if kind == "number":
        return (str(random.randint(0, 12)),) * 2
    if kind == "dice":
        count, faces = random.randint(1, 2), random.choice([2, 3, 4])
        return f"{count}d{faces}", f"roll({count}, {faces})"
    typed, code = formula(random, depth - 1)
    if kind == "()":
        return f"({typed})", f"({code})"
    if kind in "+-":
        other = formula(random, depth - 1)
        return f"{typed} {kind} {other[0]}", f"{code} {kind} {other[1]}"
    number, sign = random.randint(1, 5), random.choice("*x×") if kind == "*" else "/"
    return f"{typed}{sign}{number}", f"{code} {'*' if kind == '*' else '//'} {number}"


def test_random_formulas_give_what_plain_arithmetic_gives():
    """Each size of die shows one face throughout, so the order of rolling does not matter."""
    random = Random(12)
    for _ in range(1500):
        typed, code = formula(random, 4)
        dice, shown = parse_dice(typed), {faces: random.randint(1, faces) for faces in (2, 3, 4)}
        expected = eval(code, {"roll": lambda count, faces, shown=shown: count * shown[faces]})
        assert dice.total(tuple(shown[faces] for faces in dice.sides)) == max(0, expected), typed
        assert parse_dice(str(dice)) == dice, typed
        if len(dice.sides) <= 3:
            totals = [dice.total(faces) for faces in product(*(range(1, top + 1) for top in dice.sides))]
            assert (dice.lowest, dice.highest) == (min(totals), max(totals)), typed


def test_every_face_comes_up_about_as_often():
    counts = Counter(SeededRoller(seed).roll("check", parse_dice("d6"))[0] for seed in range(3000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(420 < count < 580 for count in counts.values())


def test_recorded_faces_are_kept_only_for_the_same_dice():
    roller = SeededRoller(1, {"damage": Roll("2d1000", (7, 7))})
    assert roller.roll("damage", parse_dice("2d1000")) == (7, 7)
    assert roller.roll("damage", parse_dice("2d999")) == SeededRoller(1).roll("damage", parse_dice("2d999"))
