"""Whole encounters, many times over."""

from balafre.base.names import Named
from balafre.base.numbers import within
from balafre.lab import budgets
from balafre.lab.progress import SILENT, Progress
from balafre.lab.results import Comparison, Fate, Simulation, fresh_seed, mean_length, proportion
from balafre.lab.scenario import Scenario
from balafre.lab.simulation.kernel.entries import fights as kernel
from balafre.lab.simulation.runner import Job, run
from balafre.lab.simulation.start_state import opening
from balafre.lab.simulation.tables import fill
from balafre.lab.variation import Sweep

_FIGHTS = Named(fr="nombre de combats", en="number of fights")
_THREADS = Named(fr="nombre de fils d’exécution", en="number of threads")


def prepare(scenario: Scenario, seed: int, last_turn: int = budgets.LAST_TURN) -> Job:
    tables = fill(scenario)
    return Job(kernel, tables, opening(scenario, tables), seed, last_turn)


def simulate(
    scenario: Scenario,
    fights: int,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Simulation:
    seed = fresh_seed() if seed is None else seed
    within(_FIGHTS, fights, 1, budgets.FIGHTS)
    within(_THREADS, 1 if threads is None else threads, 1, budgets.THREADS)
    tally = run(prepare(scenario, seed), fights, threads, progress)
    *wins, draws = (proportion(count, fights) for count in tally.wins.tolist())
    sides = [side.name for side in scenario.sides]
    who = [(fighter.name, side.name) for side in scenario.sides for fighter in side.fighters]
    lengths: list[int] = tally.lengths.tolist()
    return Simulation(
        fights=fights,
        seed=seed,
        wins=dict(zip(sides, wins, strict=True)),
        any_dead={
            side: proportion(count, fights)
            for side, count in zip(sides, tally.any_dead.tolist(), strict=True)
        },
        draws=draws,
        turns=mean_length(lengths),
        lengths=[count / fights for count in lengths],
        fates=[
            Fate(name, side, *(proportion(count, fights) for count in counts))
            for (name, side), counts in zip(who, tally.fates.tolist(), strict=True)
        ],
    )


def compare(
    sweep: Sweep,
    fights: int,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Comparison:
    seed = fresh_seed() if seed is None else seed
    runs = {
        value: simulate(scenario, fights, seed, threads, progress.part(index, len(sweep.variants)))
        for index, (value, scenario) in enumerate(sweep.variants.items())
    }
    return Comparison(sweep.key, runs)
