"""Which fight the Story, "what if" and the Markdown export are about."""

import pytest

from tests.prepared import prepared


@pytest.fixture
def healed(cli):
    """Aude takes 6 PV on the head and bleeds 2, then recovers. Brief fights with no blow come around it."""
    fight = ("add Aude --con 12", "fight Gué", "hit Aude 3 --at head", "turn", "staunch Aude")
    return prepared(cli, *fight, "rest 30", "add Bastien --con 10", "fight Taverne", "turn")


def test_what_if_compares_the_end_of_the_last_fight_that_had_a_blow(healed):
    (difference,) = healed.json("what-if --set bleeding=off")["differences"]
    assert (difference["name"], difference["changes"]["hp"]) == ("Aude", {"before": 31, "after": 33})


def test_the_story_stops_before_the_rest_and_knows_who_came_later(healed):
    aude, bastien = healed.json("story")["characters"]
    assert [point["hp"] for point in aude["hp"]] == [39, 33, 31, 31]
    assert [point["hp"] for point in bastien["hp"]] == [32.5]
    assert healed.json("story --all Aude")["characters"][0]["hp"][-1]["hp"] == 39


def test_the_markdown_export_takes_the_same_fight(healed, tmp_path):
    healed("export", tmp_path / "fight.md")
    told = (tmp_path / "fight.md").read_text("utf-8")
    assert told.startswith("# Gué")
    assert "| Aude | 31/39 |" in told


def test_what_if_reads_locations_again_from_another_table(cli, tmp_path):
    for line in (
        "new",
        "add Aude --con 12",
        "hit Aude 2 --at 12",
        "hit Aude 1 --at chest",
        "staunch Aude --at chest",
    ):
        cli(line)
    cli("turn")
    (other := tmp_path / "other.toml").write_text(
        """extends = "pools"
        [bodies.human.locations]
        head.d100 = [1, 25]
        throat.d100 = [26, 28]
        chest = false
        """.replace("    ", ""),
        "utf-8",
    )
    supposed = cli.json("what-if --rules", other)
    # Both blows land on the head, which doubles them, and the bandage follows them there.
    assert (supposed["differences"][0]["changes"]["hp"], supposed["lost"]) == (
        {"before": 36, "after": 33},
        [],
    )
    assert "head" not in cli("what-if --lang fr --rules", other)
