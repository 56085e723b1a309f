import pickle
import re
import subprocess
import sys

import pytest

import balafre
from balafre import BalafreError, Campaign, Status, resolve_blow
from tests import ROOT


def test_the_api_is_what_is_promised():
    play, lab = (
        {"BalafreError", "Campaign", "Player", "Report", "Status", "resolve_blow"},
        {"Odds", "Simulation", "odds", "simulate"},
    )
    assert set(balafre.__all__) == play | lab
    assert all(getattr(balafre, name).__name__ == name for name in balafre.__all__)
    assert not hasattr(balafre, "Journal")


def test_using_it_loads_no_web_numeric_or_terminal_package():
    code = "import sys; from balafre import *; resolve_blow('2d6', con=12); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "balafre.rules.blow" in loaded
    assert not {"click", "jinja2", "litestar", "matplotlib", "numba", "numpy", "rich", "uvicorn"} & set(
        loaded
    )


def test_the_manual_s_bot_fights_with_nothing_of_the_web():
    bot = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "library.md").read_text("utf-8"), re.S)[-1]
    code = f"{bot}\nimport sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "balafre.table.judging" in loaded
    assert [name for name in loaded if name.startswith(("balafre.web", "litestar", "asyncio"))] == []


def test_a_blow_is_resolved_with_no_file(tmp_path):
    report = resolve_blow(
        11, con=12, armour="écailles", type="tranchant", at="ventre", name="Aude", lang="fr"
    )
    assert report.summary == "Aude encaisse 10 dégâts à l’abdomen (39 → 29 PV)."
    assert "Écailles : 11 − 1 = 10 ; PD 20 → 19." in report.explanation
    assert report.characters[0].keys() == Status.__annotations__.keys()
    assert list(tmp_path.iterdir()) == []


def test_every_new_field_is_a_keyword_and_a_seed_fixes_a_turn():
    with Campaign.in_memory() as campaign:
        campaign.add("Aude", con=12)
        campaign.hit("Aude", 6, at="left-thigh")
        (aude,) = campaign.play("ask", label="Climb", skill=60, with_="legs").characters
        assert aude["checks"] == [{"kind": "asked", "name": "Climb", "penalty": 10}]
        campaign.play("effect", names=["Aude"], label="Venom", lose="1d1000/100")
        assert (
            campaign.turn(seed=5).entry["dice"]
            == (campaign.undo() and campaign.turn(seed=5)).entry["dice"]
            != {}
        )


def test_effects_that_balafre_names_are_in_the_campaigns_language_and_a_weapons_in_english():
    with Campaign.in_memory(lang="fr") as campaign:
        campaign.add("Orc", con=12, npc=True)
        campaign.add("Aude", con=12)
        campaign.play("weapon", name="Aude", weapon="masse", skill=50, damage=1, effect="stunned")
        campaign.play("hit", targets=["Orc"], damage=1, by="Aude")
        campaign.play("effect", names=["Orc"], label="burning", preset=True, days=2)
        campaign.play("encounter", action="end", keep=["Orc"])
        held = [(each["name"], each["turns"], each["lose"]) for each in campaign.status("Orc")["effects"]]
    assert held == [("Stunned", 2, None), ("En feu", None, "1d6"), ("Prisonnier", None, None)]


def test_it_has_the_scars_and_the_recap():
    with Campaign.in_memory() as campaign:
        campaign.add("Aude", con=12)
        assert campaign.scars("aude") == []
        campaign.hit("Aude", 6, at="left-hand")
        campaign.play("note", text="It rains", public=True)
        assert campaign.scars("aude") == [{"location": "left-hand", "day": 1, "entry": 2, "by": None}]
        assert ["scar" in told for told in (campaign.recap(), campaign.recap(since=3))] == [True, False]
        with pytest.raises(BalafreError, match="no entry 9"):
            campaign.recap(since=9)


def test_a_corrections_preview_says_who_becomes_visible():
    with Campaign.in_memory() as campaign:
        campaign.add("Orc", con=8, npc=True)
        campaign.play("reveal", names=["Orc"], hide=True)
        assert campaign.play("void", entry=2, dry_run=True).summary.endswith("The players now see Orc.")


def test_ste_picks_the_wounds_edition():
    (target,) = resolve_blow(20, ste=50, at=30).characters
    assert target["locations"]["abdomen"] == {"light": 0, "serious": 1, "critical": 0}


def test_a_seed_fixes_the_dice():
    reports = [resolve_blow("9d6", con=20, seed=seed) for seed in (1, 1, 2)]
    assert reports[0] == reports[1] != reports[2]


def test_the_library_and_the_command_line_share_a_campaign(cli):
    with Campaign.create(cli.path, "wounds", settings={"bleeding": "quarters"}) as campaign:
        campaign.add("Aude", ste=50)
        cli("hit Aude 20 --at left-hand")
        assert campaign.turn(2).characters[0]["hp"] == 26
        assert (campaign.undo().characters[0]["hp"], campaign.redo().characters[0]["hp"]) == (30, 26)
        assert campaign.hit("au", 6, type="fire", dry_run=True).characters[0]["hp"] == 20
    with Campaign.open(cli.path) as campaign:
        assert campaign.status("aude")["hp"] == 26
        assert (campaign.show(), campaign.log()) == (cli.json("show"), cli.json("log")["entries"])


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda: resolve_blow(3), "score-missing"),
        (lambda: resolve_blow(3, con=12, ste=50), "wrong-score"),
        (lambda: resolve_blow("2d", con=12), "dice-malformed"),
        (lambda: resolve_blow(3, con=12, seed=10**30), "out-of-range"),
        (lambda: resolve_blow(3, con=12, lang="de"), "not-a-choice"),
        (lambda: resolve_blow(3, con="twelve"), "bad-command"),
        (lambda: Campaign.in_memory().play("dance"), "bad-command"),
        (lambda: Campaign.in_memory().add("A", con=12, colour="red"), "bad-command"),
        (lambda: Campaign.in_memory().status("A"), "unknown-none"),
        (lambda: Campaign.in_memory(settings={"bleeding": "much"}), "not-a-choice"),
        (lambda: Campaign.open("nowhere.balafre"), "campaign-missing"),
    ],
)
def test_bad_input_raises_one_error_with_a_stable_code(call, code):
    with pytest.raises(BalafreError) as caught:
        call()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, str(copy)) == (code, str(caught.value))


def test_an_error_speaks_the_campaigns_language():
    with pytest.raises(BalafreError, match=r"^L’armure d’Aude \(plates\) dépend du type"):
        resolve_blow(5, con=12, armour="plate", name="Aude", lang="fr")
