"""What badges and the rules' preview say, with the simulator run in this process."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from msgspec.structs import replace

from balafre.campaign.state import State
from balafre.lab.simulation.fights import simulate
from balafre.lab.yardsticks import fresh_party, usual_blow
from balafre.rules import sheets
from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.loading import preset, with_settings
from balafre.text.language import Language
from balafre.web.lab import dangers
from balafre.web.lab.forecast import forecast

SAY, RULES = Language("en"), preset("pools")


@pytest.fixture(autouse=True)
def _no_worker(monkeypatch):
    async def in_passing(task):
        return simulate(task.subject, 2_000, task.seed)

    monkeypatch.setenv("BALAFRE_BACKGROUND", "on")
    monkeypatch.setattr(dangers.WORKERS, "in_passing", in_passing)


def fighter(name, off_stage=False, **fields):
    fields = {"con": 12, "skill": 60, "damage": "2d6", "type": "blunt"} | fields
    return Character(*sheets.recruit(RULES, sheets.Recruit(name=name, **fields)), off_stage=off_stage)


def campaign(*cast, rules=RULES):
    return State(rules=rules, cast=dict(enumerate(cast, 1)))


def badge(state, subject):
    asked = dangers.weighings(SAY, state, [subject])
    # Playwright may be holding this thread's event loop.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, dangers.catch_up(asked)).result()
    return dangers.badge(SAY, asked[subject])


AUDE, RAT = fighter("Aude", con=18), fighter("Rat", True, con=2, skill=5, damage="1", encounter="Sewer")


def test_a_reinforcement_s_badge_counts_the_foes_on_stage():
    ogre = fighter("Ogre", con=40, skill=99, damage="6d6", npc=True)
    for cast in (
        [AUDE, RAT],
        [AUDE, RAT, replace(ogre, fainted=True)],
        [AUDE, RAT, replace(ogre, off_stage=True)],
    ):
        alone = badge(campaign(*cast), "encounter:Sewer")
        assert (alone["text"], alone["query"]) == ("Easy · <1%", "encounter=Sewer")
    joining = badge(campaign(AUDE, RAT, ogre), "encounter:Sewer")
    assert (joining["text"], joining["query"]) == (
        "As a reinforcement: Deadly · >99%",
        "encounter=Sewer&join=on",
    )
    assert badge(campaign(AUDE, replace(RAT, fainted=True), ogre), "encounter:Sewer")["text"] == "No foe left"


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_a_creature_meets_a_fresh_party_of_four(edition):
    state = campaign(rules=preset(edition))
    low, high = {"pools": (10, 15), "wounds": (50, 75)}[edition]
    assert [low <= each.sheet.score <= high for each in fresh_party(state.rules)] == [True] * 4
    assert [badge(state, f"creature:{count}:Wolf")["level"] for count in (1, 30)] == ["easy", "deadly"]
    assert dangers.weighings(SAY, state, ["creature:1:Dodo", "creature::Wolf", "ticket:0"]) == {}


def test_a_usual_blow_fells_a_minor_by_the_shock():
    """2d6+2 makes 12, 13 or 14 in 3, 2 and 1 ways of 36, and a check on CON 12 fails 8, 9 or 10 in 20."""
    assert usual_blow(RULES, Sheet("Aude", 12, minor=True)) == pytest.approx(((24 + 18 + 10) / 36 / 20, 0))


def test_the_rules_preview_shows_heroes_and_encounters_before_and_after():
    hero, bear = fighter("Aude"), fighter("Bear", True, skill=20, encounter="Cave")
    frail = with_settings(
        replace(RULES, health=replace(RULES.health, hp_per_score=Fraction(1, 12))), {"bleeding": "off"}
    )
    before, after = campaign(hero, bear), campaign(hero, bear, rules=frail)
    shown = forecast(SAY, before, after)
    ((name, down, fatal),) = shown.heroes
    assert (name, down[1], fatal[0][:2]) == ("Aude", "100%", "50")
    ((name, tickets),) = shown.encounters
    assert name == "Cave"
    assert [badge(before, f"ticket:{each}") for each in tickets] == [
        badge(state, "encounter:Cave") for state in (before, after)
    ]
    assert len({badge(before, f"ticket:{each}")["text"] for each in tickets}) == 2


def test_the_rules_preview_and_the_lab_s_routes_load_no_numpy():
    imports = "import sys, balafre.web.lab.forecast, balafre.web.lab.routes; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", imports], check=False).returncode == 0
