"""The lab from the command line: its tables, JSON, CSV and charts."""

import csv
import re
import signal
import subprocess
import sys
from functools import partial
from itertools import chain
from subprocess import PIPE
from xml.etree import ElementTree

import pytest

from tests.lab.house import MELEE

ODDS = "odds --con 12 --damage 2d6+2 --type slashing --armour mail --blows 3"
ARMOURS = "armours --ste 40 --damage 2d6 --type blunt --skill 60 --blows 2"
SIMULATE = f"simulate '{MELEE}' --fights 2000 --seed 1"
COMPARE = f"compare '{MELEE}' --fights 2000 --seed 1 --vary Brigand.count=1..3"
GRID = f"{COMPARE} --vary zones.head.bleed_steps=4,8"
BALANCE = f"balance '{MELEE}' --fights 2000 --seed 1 --foe Brigand --risk 92"


def words_of(svg):
    return [each.text for each in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_odds_need_no_campaign(cli):
    """Twelve points call for a check on CON 12, which passes 12 times in 20. The fourth blow takes 39 PV."""
    found = cli.json("odds --con 12 --minor --damage 12 --blows 4")
    assert found["method"] == "exact"
    assert found["down"] == pytest.approx([0.4, 0.64, 0.784, 1])
    assert (found["blow"]["check"], found["blow"]["damage"]) == (1, {"12": 1})
    assert not cli.path.exists()


def test_odds_follow_settings_and_rules_files(cli, tmp_path):
    line = "odds --con 12 --minor --damage 12 --blows 4 --set shock_threshold=off"
    assert cli.json(line)["down"] == [0, 0, 0, 1]
    (rules := tmp_path / "frail.toml").write_text('extends = "pools"\nhealth.hp_per_score = 2')
    assert cli.json(line, "--rules", rules)["down"] == [0, 1, 1, 1]


def test_odds_follow_the_body(cli):
    """Six points bleed the head, the throat and a limb of pool 1; on the trunk they are under a quarter."""
    line = "odds --con 12 --damage 6 --blows 1 --body"
    assert cli.json(line, "human")["blow"]["bleeds_out"] == pytest.approx(0.10 + 0.16)
    assert cli.json(line, "quadruped")["blow"]["bleeds_out"] == pytest.approx(0.16 + 0.16)


def test_odds_take_pieces_factors_and_aims(cli):
    """Plate is worth 29 of CED, and −3 where it leaves the head bare; aiming there costs 40."""
    line = "odds --con 12 --armour plate --helmet none --damage 4 --type slashing --skill 65 --blows 1"
    assert cli.json(line)["blow"]["lands"] == pytest.approx(0.1 * 0.68 + 0.9 * 0.36)
    aimed = cli.json(line, "--aim", "head", "--takes", "slashing=3/2")["blow"]
    assert aimed["damage"] == pytest.approx({"0": 0.72, "6": 0.28})
    told = cli(line, "--aim", "head", "--bloodless")
    assert all(words in told for words in ("helmet: no armour", "bloodless", "aim: head (−40%)"))


def test_odds_past_the_budget_say_so(cli, monkeypatch):
    monkeypatch.setattr("balafre.lab.budgets.EXACT_STATES", 20)
    found = cli.json(ODDS, "--seed", 4)
    assert (found["method"], found["seed"]) == ("simulated", 4)
    assert all(
        low < down < high for down, (low, high) in zip(found["down"], found["intervals"]["down"], strict=True)
    )
    assert "simulated over 1,000,000 trials" in cli(ODDS)


def test_the_document_of_a_simulation(cli):
    found = cli.json(SIMULATE, "--threads", 1)
    assert found == cli.json(SIMULATE, "--threads", 3, "--lang", "fr")
    assert (found["fights"], found["seed"], list(found["wins"])) == (2000, 1, ["Garde", "Brigands"])
    assert sum(found["wins"].values()) + found["draws"] == pytest.approx(1)
    low, high = found["intervals"]["mean_turns"]
    assert low < found["mean_turns"] < high
    for character in found["characters"]:
        assert list(character["intervals"]) == ["down", "dead", "limb_lost", "bleeds_out"]
        assert all(low < character[key] < high for key, (low, high) in character["intervals"].items())


def test_how_many_brigands_make_an_even_fight(cli):
    found = cli.json(COMPARE)
    guard = {run["value"]: run["wins"]["Garde"] for run in found["runs"]}
    assert guard["1"] > guard["2"] > 0.5 > guard["3"]
    assert found["most_even"] == min(guard, key=lambda count: abs(guard[count] - 0.5))
    assert found["runs"][2] == cli.json(SIMULATE) | {"value": "3"}


@pytest.mark.parametrize(
    "varied", ["Chef.perception=5,15", "armours.hide.pd=1,50", "Chef.con=9,15 --vary turn_seconds=6,10"]
)
def test_a_variation_that_changes_nothing_is_refused(cli, varied):
    key = varied.split()[-1].partition("=")[0]
    assert f"“{key}” changes nothing" in cli.refused(f"compare '{MELEE}' --fights 50 --vary {varied}")


def test_a_small_change_is_not_refused_because_few_fights_missed_it(cli):
    first, second = cli.json(f"compare '{MELEE}' --fights 1 --seed 2 --vary Chef.resistance=15,16")["runs"]
    assert first | {"value": "16"} == second


def test_a_range_that_never_comes_near_even_says_so(cli):
    told = cli(f"compare '{MELEE}' --fights 500 --seed 1 --vary Brigand.count=7..8")
    assert "None of these values makes an even fight" in told
    assert "Most even" not in told


def test_two_keys_give_a_grid_and_a_heat_map(cli, tmp_path):
    found = cli.json(GRID, "--plot", tmp_path / "grid.svg")
    assert found["vary"] == ["Brigand.count", "zones.head.bleed_steps"]
    assert [run["values"] for run in found["runs"]] == [[x, y] for x in "123" for y in "48"]
    assert found["runs"][-1] == cli.json(SIMULATE) | {"values": ["3", "8"]}
    assert {f"{100 * run['danger']:.0f}" for run in found["runs"]} <= set(words_of(tmp_path / "grid.svg"))


def test_tactics_are_named_and_change_the_fight(cli):
    plain, tended, fleeing = (cli.json(f"{SIMULATE} {more}") for more in ("", "--tend", "--flee brig=25%"))
    assert plain["tactics"] == {"flee": {}, "tend": False}
    assert tended["wins"] == plain["wins"]
    for before, after in zip(plain["characters"], tended["characters"], strict=True):
        assert before["dead"] < after["dead"] < before["dead"] + before["bleeds_out"]
    assert fleeing["tactics"]["flee"] == {"Brigands": 25}
    assert (
        plain["wins"]["Garde"]
        < fleeing["wins"]["Garde"]
        == pytest.approx(fleeing["fled"]["Brigands"], abs=0.01)
    )
    aiming = cli.json(f"{SIMULATE} --aim head --aim Garde=none")
    assert aiming["tactics"]["aim"] == dict.fromkeys(["Chef", "Brigand 1", "Brigand 2", "Brigand 3"], "head")
    assert aiming["wins"] != plain["wins"]
    told = cli(f"{SIMULATE} --flee 50 --tend --aim Sergent=head")
    assert "Aiming (head): Sergent" in told
    assert all(words in told for words in ("“Garde” flees once 50%", "“Brigands” flees", "winners bandage"))


def test_sides_allies_and_encounters(cli):
    def sides(more=""):
        fought = cli.json(f"simulate --fights 1 {more}")["characters"]
        return [(each["side"], each["name"]) for each in fought]

    cli("new")
    for line in (
        "Aude",
        "Bastien",
        "Chien --ally",
        "Loup --npc",
        "Ogre --encounter Caverne",
        "Rat --encounter Égout",
    ):
        cli(f"add {line} --con 12 --skill 60 --damage 2d6")
    cli("bench Bastien")
    party = [("Players", "Aude"), ("Players", "Chien")]
    assert sides() == [*party, ("NPCs", "Loup")]
    assert sides("--encounter egout") == [*party, ("Égout", "Rat")]
    assert sides("--encounter egout --join") == [*party, ("NPCs", "Loup"), ("NPCs", "Rat")]
    assert cli.json("balance --encounter cav --foe Ogre --risk 0 --fights 200")["count"] == 0
    assert "Tour" in cli.refused("simulate --encounter Tour")
    cli("finish Loup tied")
    assert "No NPC" in cli.refused("simulate")


def test_only_the_conscious_of_an_encounter_count(cli):
    def fought(runs):
        return [[each["name"] for each in run["characters"][1:]] for run in runs]

    cli("new")
    cli("add Aude --con 18 --skill 90 --damage 3d6")
    cli("add Rat --count 4 --con 3 --minor --skill 30 --damage 1d4 --encounter Égout")
    line = "balance --encounter Égout --foe Rat --fights 500 --seed 1"
    fresh = cli.json(line)
    for name in ("Rat 1", "Rat 3"):
        cli("edit", name, "--hp", 0)
    assert fought([cli.json("simulate --encounter Égout --fights 1")]) == [["Rat 2", "Rat 4"]]
    assert cli.json(line) == fresh


def test_the_cast_fights_as_it_stands(cli):
    cli("new")
    cli("add Aude --con 12 --skill 60 --damage 2d6")
    cli("add Loup --con 12 --npc --body quadruped --skill 60 --damage 2d6")
    before = cli.json("simulate --fights 2000 --seed 1")
    cli("hit Aude 9 --at head")
    saved = cli.path.read_bytes()
    after = cli.json("simulate --fights 2000 --seed 1")
    assert after["wins"]["Players"] < 0.1 < 0.3 < before["wins"]["Players"]
    aude = after["characters"][0]
    assert aude["dead"] + aude["bleeds_out"] == pytest.approx(1)
    assert cli.path.read_bytes() == saved


def test_a_cast_that_cannot_fight_is_told_all_that_it_lacks(cli):
    cli("new")
    cli("add Aude --con 12 --armour mail")
    assert "No NPC" in cli.refused("simulate")
    cli("add Brigand --con 12 --npc --skill 50 --damage 1d6")
    told = cli.refused("simulate")
    assert all(gap in told for gap in ("“skill”) for Aude", "“damage”) for Aude", "“type”) for Brigand"))


@pytest.mark.parametrize(
    ("line", "english", "french"),
    [
        (ODDS, "Down after 3 blows: ", "À terre après 3 coups : "),
        (ARMOURS, "Full plate", "Harnois"),
        (SIMULATE, "Favourite: Brigands", "Favori : Brigands"),
        (COMPARE, "Most even: ", "Le plus équilibré : "),
        (BALANCE, "chance of a death or a defeat", "de risque d’un mort ou d’une défaite"),
    ],
    ids=["odds", "armours", "simulate", "compare", "balance"],
)
def test_every_answer_is_told_drawn_and_saved(cli, tmp_path, line, english, french):
    chart, sheet = tmp_path / "chart.svg", tmp_path / "rows.csv"
    assert english in cli(line, "--csv", sheet)
    english_rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines()))
    told = cli(line, "--lang", "fr", "--csv", sheet, "--plot", chart)
    french_rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines(), delimiter=";"))
    assert french in told
    assert not re.search(r"\d\.\d", told.partition("Fichier")[0])
    assert told.splitlines()[0] in words_of(chart)
    assert english_rows[0][-2:] == ["low", "high"]
    assert french_rows[0][-2:] == ["minimum", "maximum"]
    assert [row[-3:] for row in french_rows[1:]] == [
        [cell.replace(".", ",") for cell in row[-3:]] for row in english_rows[1:]
    ]
    ids = {"down", "wins", "any_dead", "mean_turns", "full-plate", "none", "measure", "blows", "count"}
    assert ids.intersection(chain(*english_rows))
    assert ids.isdisjoint(chain(*french_rows))


def test_a_french_csv_names_its_variants_and_leaves_numbers_as_numbers(cli, tmp_path):
    def variants(varied):
        cli(f"compare '{MELEE}' --fights 200 --lang fr --vary '{varied}' --csv", tmp_path / "rows.csv")
        rows = csv.reader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines(), delimiter=";")
        return list(dict.fromkeys(row[0] for row in rows))

    assert variants("Chef.ced_bonus=-20,0") == ["variante", "-20", "0"]
    assert variants("shock_threshold=0.5;non") == ["variante", "0,5", "désactivé"]


def test_the_csv_holds_the_unrounded_curve_and_a_chart_can_be_a_png(cli, tmp_path):
    found = cli.json(ODDS, "--csv", tmp_path / "odds.csv", "--plot", tmp_path / "odds.PNG")
    rows = csv.DictReader((tmp_path / "odds.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["down"]) for row in rows] == found["down"]
    assert (tmp_path / "odds.PNG").read_bytes().startswith(b"\x89PNG")


def test_names_stay_text_everywhere(cli, tmp_path):
    name = "=$a$ [red]<b>&"
    (fight := tmp_path / "fight.toml").write_text(MELEE.read_text().replace("Sergent", name))
    assert name in cli(
        "simulate --fights 9", fight, "--csv", tmp_path / "f.csv", "--plot", tmp_path / "f.svg"
    )
    assert f",'{name}," in (tmp_path / "f.csv").read_text("utf-8-sig")
    assert name in words_of(tmp_path / "f.svg")


def test_a_file_that_the_lab_did_not_write_is_left_alone(cli, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("name,con\nAude,12\n")
    assert "will not be overwritten" in cli.refused(ODDS, "--csv", roster)
    assert roster.read_text() == "name,con\nAude,12\n"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("odds --damage 2d6", "--con"),
        ("odds --con 12", "--damage"),
        ("odds --con 12 --damage 2d", "2d"),
        ("odds --con 12 --damage 2d6 --armour mail", "--type"),
        ("odds --con 12 --damage 2d6 --blows 0", "Number of blows"),
        ("odds --con 12 --damage 2d6 --rules wounds", "--ste"),
        ("odds --con 12 --damage 2d6 --set bleding=off", "bleeding"),
        ("odds --con 12 --damage 2d6 --plot chart.gif", ".svg or .png"),
        ("odds --con 12 --damage 2d6 --plot nowhere/chart.svg", "nowhere"),
        ("armours --con 12 --damage 2d6", "--type"),
        ("simulate nothing.toml", "nothing.toml"),
        (f"{SIMULATE} --fights 0", "Number of fights"),
        (f"{SIMULATE} --threads 0", "Number of threads"),
        (f"compare '{MELEE}'", "--vary"),
        ("odds --con 12 --damage 2d6 --at elbow", "elbow"),
        ("odds --con 12 --damage 2d6 --modifier 10", "adds to a skill"),
        ("odds --con 12 --damage 2d6/0", "2d6/0"),
        ("odds --con 12 --damage 2d6 --aim head", "--skill"),
        ("odds --con 12 --damage 2d6 --skill 60 --aim head --at chest", "--at"),
        ("odds --con 12 --damage 2d6 --takes piercing=1/2", "--type"),
        ("odds --con 12 --damage 2d6 --helmet plate", "--type"),
        ("odds --con 12 --damage 2d6 --body serpent --bracers plate", "the target’s body"),
        (f"{SIMULATE} --aim Orc=head", "Orc"),
        (f"{SIMULATE} --aim wing", "wing"),
        (f"{SIMULATE} --encounter Ambush", "not both"),
        (f"{SIMULATE} --flee 0", "1 to 100"),
        (f"{SIMULATE} --flee Orcs=50", "Orcs"),
        (f"{BALANCE} --foe Dragon", "Dragon"),
        (f"{BALANCE} --foe Sergent", "Chef or Brigand"),
        (f"{BALANCE} --risk 101", "0 to 100"),
        (f"{BALANCE} --risk=-1", "0 to 100"),
        (f"{BALANCE} --risk lots", "lots"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_question_is_refused_in_both_languages(cli, line, said):
    assert said in cli.refused(line)
    assert cli.refused(line, "--lang", "fr") != cli.refused(line)


def test_a_long_run_shows_its_progress_and_stops_on_ctrl_c(cli):
    """A shell that starts the tests in the background leaves them deaf to Ctrl+C, children included."""
    cli(SIMULATE)
    hears = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    words = [sys.executable, "-m", "balafre", "simulate", MELEE, "--fights", str(10**10), "--threads", "1"]
    with subprocess.Popen(words, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=hears) as process:
        try:
            assert any(line.startswith("Working: ") for line in process.stderr)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, out) == (130, "")
    assert "Traceback" not in err
