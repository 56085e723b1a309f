"""What the GM reads."""

import pytest

from tests import DATA


def test_a_blow_prints_its_arithmetic_and_marks_our_rulings(cli):
    cli("new")
    cli("add Aude --con 12 --armour plate")
    assert cli("hit Aude 10d1 --type slashing --at 5").splitlines() == [
        "#2  Aude takes 7 damage to the head (39 → 25 PV). A Resistance check is due.",
        "  Damage: 10d1 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1] = 10 (slashing).",
        "  Plate: 10 − 3 = 7; PD 35 → 32.",
        "  Location: 5 on the d100, head. ‡",
        "  Head: 24 − 7 = 17 PV of 24.",
        "  Global PV: 7 × 2, so 39 − 14 = 25.",
        "  14 PV lost at once (the threshold is 12): Resistance check, penalty 2, so 10 or less.",
        "  Penalty on all actions: −3 / −15%.",
        "  Bleeding: 4 PV at the end of the turn; without help, dies in 5 turns. †",
        "  † our interpretation  ‡ house rule",
        "To answer: balafre check NAME pass|fail|roll|N",
    ]


@pytest.mark.parametrize(
    ("edition", "row", "sheet"),
    [
        ("pools", "24,5/32,5 conscient bras droit −40 % 9/10", "0/10 saigne, hors d’usage"),
        ("wounds", "14/50 conscient bras droit −55 % 9/10", "1 grave, 1 légère saigne"),
    ],
)
def test_show_has_the_cast_at_a_glance_and_a_name_gives_the_sheet(cli, edition, row, sheet):
    cli("new --rules", edition)
    cli("run", DATA / f"ambush-{edition}.txt")
    assert row in " ".join(cli("voir --lang fr").split())
    assert sheet in " ".join(cli("voir bastien --lang fr").split())


def test_json_numbers_are_not_rounded_for_display(cli):
    cli("new --set bleeding=eighths")
    cli("add A --con 9")
    cli("hit A 2 --at left-foot")
    assert cli.json("turn")["characters"][0]["hp"] == 28.125


def test_names_are_never_read_as_markup(cli):
    cli("new")
    cli("add", name := "[red]{x}:smile:", "--con", 9)
    assert all(name in cli(line) for line in ("show", "log", "story", f"show '{name}'"))


def test_the_log_tells_every_entry_and_details_one(cli):
    cli("new")
    assert cli("log") == "The log is empty.\n"
    for line in ("add A --con 12", "hit A 3 --type fire", "void 2", "undo"):
        cli(line)
    assert cli("log --last 2").splitlines() == [
        "3  Entry 2 is struck out. ✗ Fire: A takes 3 damage (39 → 36 PV). "
        "Once corrected, A has 39 PV. [undone]",
        "4  Entry 3 is undone. ↶ Entry 2 is struck out.",
    ]
    assert "Global PV: 39 − 3 = 36." in cli("log 2")


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_the_demonstration_saves_nothing(cli, tmp_path, edition):
    assert "Ambush at the ford · Turn 3" in cli("demo --rules", edition)
    assert len(cli.json("demo --rules", edition)["characters"]) == 10
    assert list(tmp_path.iterdir()) == []


def test_a_story_tells_the_blow_before_its_wound_and_several_turns_as_one_loss(cli):
    cli("new --rules wounds")
    cli("add A --ste 50")
    assert "A takes 5 damage to the head (50 → 45 PV). A serious wound.\n" in cli("hit A 5 --at head")
    cli.path.unlink()
    cli("new")
    cli("add A --con 12")
    cli("hit A 3 --at head")
    # The head bleeds 1, 1 and 1, then 2 once a quarter is lost; all doubled.
    assert cli("turn 4").startswith("#3  End of turns 1 to 4. A bleeds 10 PV (33 → 23).\n")


def test_a_change_of_settings_is_told_in_words(cli):
    cli("new")
    told = cli("règles --regler saignement=quarts --regler seuil=aucun --lang fr").splitlines()[0]
    assert told == (
        "n° 1  Les règles changent. Saignement : selon la zone → par quarts. "
        "Seuil de Résistance (× le score) : 1 → désactivé."
    )


def test_stories_share_their_time_axis(cli):
    cli("new")
    for line in ("add A --con 8", "add B --con 8", "hit A 17 --type fire", "turn"):
        cli(line)
    assert cli("story").splitlines()[2:] == ["A      ██▅▅  26 → 9", "B       ███  26 → 26"]


def test_a_long_log_comes_whole_and_in_order(cli, tmp_path):
    cli("new")
    assert cli.json("log") == {"entries": []}
    (tmp_path / "long.txt").write_text("turn\n" * 401)
    cli("run", tmp_path / "long.txt")
    assert [entry["id"] for entry in cli.json("log")["entries"]] == list(range(1, 402))
    assert [line.split()[0] for line in cli("log --last 201").splitlines()] == list(map(str, range(201, 402)))
