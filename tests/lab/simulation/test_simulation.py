"""Many fights: what is counted, on how many threads, and how a run reports and stops."""

import threading
import tracemalloc
from collections import Counter
from random import Random
from statistics import mean, stdev

import numpy as np
import pytest
from msgspec.structs import replace

from balafre.lab import budgets
from balafre.lab.melee import Melee
from balafre.lab.odds import odds
from balafre.lab.progress import Progress
from balafre.lab.results import mean_length, proportion
from balafre.lab.scenario_file import load_scenario
from balafre.lab.simulation.fights import compare, simulate
from balafre.lab.variation import sweep
from balafre.lab.volley import ask
from balafre.rules import bleeding, health
from balafre.rules.ruleset.loading import preset
from tests.lab import house
from tests.lab.simulation.stream import Stream

MELEE = load_scenario(house.MELEE)


def test_the_report_counts_what_the_real_rules_played():
    scenario = house.encounter(Random(5), preset("pools"))
    rules, played = (
        scenario.rules,
        [Melee(scenario.rules, scenario.sides, Stream(-3, number)) for number in range(40)],
    )
    lengths = [len(list(fight.turns(100))) for fight in played]
    winners = Counter(tuple(fight.sides_left) for fight in played)
    run = simulate(scenario, 40, seed=-3)
    assert [each.value for each in run.wins.values()] == [
        winners[side,] / 40 for side in range(len(run.wins))
    ]
    assert run.turns.value == pytest.approx(mean(lengths))
    assert run.turns.high - run.turns.value == pytest.approx(1.96 * stdev(lengths) / 40**0.5, rel=1e-4)
    for index, fate in enumerate(run.fates):
        ends = [fight.cast[index] for fight in played]
        assert fate.name == ends[0].name
        assert [fate.down.value, fate.dead.value, fate.limb_lost.value, fate.bleeds_out.value] == [
            sum(health.state(rules, each) != "conscious" for each in ends) / 40,
            sum(each.dead for each in ends) / 40,
            sum(bool(each.maimed) for each in ends) / 40,
            sum(bleeding.dies_in(rules, each) is not None for each in ends) / 40,
        ]


def test_the_melee_keeps_the_chances_that_the_first_release_gave():
    """Those are of a million fights."""
    run = simulate(MELEE, 100_000, seed=1)
    sergeant = run.fates[0]
    found = [
        run.wins["Garde"],
        run.any_dead["Garde"],
        sergeant.down,
        sergeant.dead,
        sergeant.limb_lost,
        sergeant.bleeds_out,
    ]
    assert [each.value for each in found] == pytest.approx(
        [0.3713, 0.8784, 0.6788, 0.318, 0.2938, 0.517], abs=0.005
    )
    assert run.turns.value == pytest.approx(13.05, abs=0.04)


def test_one_seed_gives_one_result_at_any_thread_count():
    first, *others = (simulate(MELEE, 20_001, seed=1, threads=threads) for threads in (1, 2, 7))
    assert others == [first, first]
    assert simulate(MELEE, 20_001, seed=2).wins != first.wins


def test_a_run_without_a_seed_says_which_one_repeats_it():
    run = simulate(MELEE, 500)
    assert simulate(MELEE, 500, run.seed) == run


def test_twin_sides_win_equally_often():
    side = MELEE.sides[1]
    run = simulate(replace(MELEE, sides=(side, replace(side, name="Twins"))), 50_000, seed=1)
    assert run.wins["Brigands"].value == pytest.approx(run.wins["Twins"].value, abs=4 / 50_000**0.5)


def test_dice_are_even_within_a_fight_and_across_fights():
    """Pairs of d6: 35 degrees of freedom, which pass 75 once in ten thousand times."""
    streams = [Stream(1, fight) for fight in range(7_200)]
    firsts, seconds = ([stream.below(6) for stream in streams] for _ in range(2))
    for pairs in (zip(firsts, seconds, strict=True), zip(firsts, [*firsts[1:], 0], strict=True)):
        counts = Counter(pairs)
        assert len(counts) == 36
        assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 75


@pytest.mark.parametrize("chance", [0.02, 0.5])
def test_an_interval_holds_the_truth_19_times_in_20(chance):
    intervals = [
        proportion(count, 1_000) for count in np.random.default_rng(1).binomial(1_000, chance, 5_000)
    ]
    assert np.mean([each.low <= chance <= each.high for each in intervals]) == pytest.approx(0.95, abs=0.012)


def test_what_was_never_seen_is_not_ruled_out():
    assert proportion(0, 100) == pytest.approx((0, 0, 3.8415 / 103.8415), abs=1e-5)
    assert proportion(100, 100) == pytest.approx((1, 100 / 103.8415, 1), abs=1e-5)
    assert mean_length([0, 0, 1, 0, 0]) == (2, 1, 4)


def test_memory_does_not_grow_with_the_number_of_fights():
    def peak(fights):
        tracemalloc.start()
        simulate(MELEE, fights, seed=1, threads=2)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    simulate(MELEE, 1)
    assert peak(200_000) < peak(10_000) + 100_000


class Stop(Exception):
    pass


class Watcher(Progress):
    def __init__(self, patience=None):
        self.seen, self.patience = [], patience

    def advance(self, done):
        self.seen.append(done)
        if len(self.seen) == self.patience:
            raise Stop


def test_progress_runs_once_from_0_to_1_over_a_comparison():
    watcher = Watcher()
    compare(sweep(MELEE, "bleeding", ["off", "quarters"], None), 1_000, progress=watcher)
    assert watcher.seen == sorted(watcher.seen)
    assert 0.5 in watcher.seen
    assert watcher.seen[-1] == 1


def test_a_cancelled_run_leaves_no_thread_behind():
    before, watcher = set(threading.enumerate()), Watcher(patience=2)
    with pytest.raises(Stop):
        simulate(MELEE, budgets.FIGHTS, threads=3, progress=watcher)
    assert watcher.seen[-1] < 0.01
    assert set(threading.enumerate()) <= before


def test_exact_odds_can_be_cancelled():
    watcher = Watcher(patience=1)
    with pytest.raises(Stop):
        odds(ask(preset("pools"), {"con": 20, "damage": "1d6"}, 50), progress=watcher)
    assert watcher.seen[0] < 0.1
