"""The lab from Python."""

import subprocess
import sys

import msgspec
import pytest

import balafre
from tests.lab.house import MELEE


def typed(document, kind):
    """Converting drops whatever key the type lacks, and refuses one that is missing or of another type."""
    assert msgspec.convert(document, kind) == document
    return document


def test_odds_are_what_the_command_prints(cli):
    found = balafre.odds(
        "2d6*2", con=12, armour="mail", type="blunt", skill=60, modifier=10, at="tête", blows=3
    )
    line = (
        "odds --damage 2d6*2 --con 12 --armour mail --type blunt --skill 60 --modifier 10 --at head --blows 3"
    )
    assert typed(found, balafre.Odds) == cli.json(line)


def test_odds_take_a_creature_its_pieces_and_an_aim(cli):
    target = {"con": 9, "helmet": "plate", "relentless": True, "takes": {"blunt": 1.5}, "regenerates": 1}
    line = "odds --con 9 --helmet plate --relentless --takes blunt=3/2 --regenerates 1"
    found = balafre.odds("2d6", type="blunt", skill=90, aim="tête", blows=2, **target)
    assert found == cli.json(f"{line} --damage 2d6 --type blunt --skill 90 --aim head --blows 2")
    assert max(map(int, found["blow"]["damage"])) > 12


def test_a_simulation_is_what_the_command_prints(cli):
    found = balafre.simulate(
        MELEE, fights=500, seed=1, flee={"Brigands": 50}, tend=True, settings={"rounding": "up"}
    )
    line = "simulate --fights 500 --seed 1 --flee Brigands=50 --tend --set rounding=up"
    assert typed(found, balafre.Simulation) == cli.json(line, MELEE)


def test_a_whole_number_may_be_text_or_a_float_and_anything_else_is_refused():
    assert balafre.odds(7, con="12", blows=2.0) == balafre.odds(7, con=12, blows=2)
    assert balafre.simulate(MELEE, fights=1e2, seed="1") == balafre.simulate(MELEE, fights=100, seed=1)
    for name in ("con", "blows", "modifier", "seed"):
        with pytest.raises(balafre.BalafreError, match=f"^{name}: "):
            balafre.odds(7, **{"con": 12, name: 1.5})
    for name in ("fights", "flee", "threads", "seed"):
        with pytest.raises(balafre.BalafreError, match=f"^{name}: "):
            balafre.simulate(MELEE, **{name: "many"})


def test_a_campaign_is_simulated_as_it_stands(cli):
    with balafre.Campaign.create(cli.path) as campaign:
        cli("add Aude --con 12 --skill 60 --damage 2d6")
        cli("add Loup --con 9 --skill 60 --damage 1d6 --encounter Meute")
        found = balafre.simulate(campaign, encounter="meute", fights=500, seed=1)
        assert found == cli.json("simulate --encounter Meute --fights 500 --seed 1")
        with pytest.raises(balafre.BalafreError, match="Aucun PNJ"):
            balafre.simulate(campaign, lang="fr")


def test_importing_balafre_loads_no_numeric_library_and_exact_odds_no_numba():
    script = (
        "import sys, balafre; assert not {'numpy', 'numba', 'matplotlib'} & set(sys.modules); "
        "balafre.odds('2d6', con=12); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
