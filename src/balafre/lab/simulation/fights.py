"""Whole encounters, many times over."""

from collections.abc import Mapping
from typing import TypeVar

from balafre.base.names import Named
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.lab import budgets
from balafre.lab.progress import SILENT, Progress
from balafre.lab.results import (
    Comparison,
    Estimate,
    Fate,
    Grid,
    Simulation,
    fresh_seed,
    mean_length,
    proportion,
)
from balafre.lab.scenario import Scenario
from balafre.lab.simulation.kernel.entries import fights as kernel
from balafre.lab.simulation.kernel.layout import Array
from balafre.lab.simulation.runner import Job, run
from balafre.lab.simulation.shared_tables import SharedTables
from balafre.lab.simulation.start_state import start_state
from balafre.lab.simulation.tables import fill, shared_tables_for
from balafre.lab.variation import Crossing, Sweep

Key = TypeVar("Key")
# Fewer may all go the same way by luck.
_FIGHTS_THAT_TELL = 10_000
_FIGHTS = Named(fr="nombre de combats", en="number of fights")
_THREADS = Named(fr="nombre de fils d’exécution", en="number of threads")


def must_bound(fights: int, threads: int | None) -> None:
    within(_FIGHTS, fights, 1, budgets.FIGHTS)
    within(_THREADS, 1 if threads is None else threads, 1, budgets.THREADS)


def prepare(
    scenario: Scenario, seed: int, last_turn: int = budgets.LAST_TURN, shared: SharedTables | None = None
) -> Job:
    """`shared` may come from a scenario with the same rules and weapons, which saves filling it again."""
    tables = fill(scenario, shared or shared_tables_for(scenario))
    return Job(kernel, tables, start_state(scenario, tables), seed, last_turn)


def play(scenario: Scenario, job: Job, fights: int, threads: int | None, progress: Progress) -> Simulation:
    def chances(counts: Array) -> list[Estimate]:
        return [proportion(count, fights) for count in counts.tolist()]

    def by_side(counts: Array) -> dict[str, Estimate]:
        return dict(zip((side.name for side in scenario.sides), chances(counts), strict=True))

    tally = run(job, fights, threads, progress)
    who = [(fighter.name, side.name) for side in scenario.sides for fighter in side.fighters]
    lengths: list[int] = tally.lengths.tolist()
    flees = {side.name: side.flees for side in scenario.sides if side.flees}
    return Simulation(
        fights=fights,
        seed=job.seed,
        wins=by_side(tally.wins[:-1]),
        any_dead=by_side(tally.any_dead),
        draws=chances(tally.wins)[-1],
        danger=chances(tally.danger)[0],
        turns=mean_length(lengths),
        lengths=[count / fights for count in lengths],
        fates=[Fate(*named, *chances(counts)) for named, counts in zip(who, tally.fates, strict=True)],
        flees=flees,
        fled={side: chance for side, chance in by_side(tally.fled).items() if side in flees},
        tends=scenario.tends,
        aims={name: place for side in scenario.sides for name, place in side.aims.items()},
    )


def simulate(
    scenario: Scenario,
    fights: int,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Simulation:
    must_bound(fights, threads)
    return play(
        scenario, prepare(scenario, fresh_seed() if seed is None else seed), fights, threads, progress
    )


def compare(
    sweep: Sweep | Crossing,
    fights: int,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Comparison | Grid:
    """Refused if a key changes nothing: with one seed, its values then play the very same fights."""

    def runs(variants: Mapping[Key, Scenario], times: int, shown: Progress) -> dict[Key, Simulation]:
        return {
            value: simulate(scenario, times, seed, threads, shown.part(index, len(variants)))
            for index, (value, scenario) in enumerate(variants.items())
        }

    def compared(times: int, shown: Progress) -> Comparison | Grid:
        if isinstance(sweep, Sweep):
            return Comparison(sweep.key, runs(sweep.variants, times, shown))
        return Grid(sweep.keys, runs(sweep.variants, times, shown))

    seed = fresh_seed() if seed is None else seed
    answer = compared(fights, progress)
    idle = answer.idle_keys
    if idle and fights < _FIGHTS_THAT_TELL:
        idle = compared(_FIGHTS_THAT_TELL, progress.span(1, 1)).idle_keys
    if idle:
        raise Refusal("lab.error.changes-nothing", key=idle[0])
    return answer
