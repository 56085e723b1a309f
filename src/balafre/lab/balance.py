"""How many of one foe the first side can face, at a given risk."""

from bisect import bisect_left
from math import sqrt
from typing import NamedTuple

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.lab import budgets
from balafre.lab.progress import SILENT, Progress
from balafre.lab.results import Balance, Estimate, Simulation, fresh_seed
from balafre.lab.scenario import Scenario, group_of, is_called, ready
from balafre.lab.variation import copies_named, counted

_FIRST_TRIAL = 400
# A trial settles a number once its danger is this many standard errors from the risk.
_SURE = 3


class Search(NamedTuple):
    """`copies` are the names of the foe's copies in the scenario. The `risk` is in percent."""

    scenario: Scenario
    copies: list[str]
    risk: float

    @property
    def foe(self) -> str:
        return group_of(self.copies[0])

    @property
    def most(self) -> int:
        return min(budgets.FOES, limits.CHARACTERS - len(self.scenario.fighters) + len(self.copies))

    def against(self, count: int) -> Scenario:
        return ready(counted(self.scenario, self.copies, count))


def search(scenario: Scenario, foe: str, risk: float) -> Search:
    if not 0 <= risk <= 100:
        raise Refusal("lab.error.risk", typed=f"{risk:g}")
    party, *others = scenario.sides
    called = (
        replace(side, fighters=tuple(each for each in side.fighters if is_called(each, scenario.encounter)))
        for side in others
    )
    against = replace(scenario, sides=tuple(called))
    foes = {fold(group_of(each.name)): group_of(each.name) for each in against.fighters}
    # An ally may be a guard too, and the name then means the guards who are foes.
    for each in party.fighters:
        if fold(foe) in {fold(each.name), fold(group_of(each.name))} - foes.keys():
            raise Refusal("lab.error.not-a-foe", name=foe, side=party.name, choices=list(foes.values()))
    return Search(scenario, copies_named(against, foe), risk)


def balance(
    asked: Search,
    fights: int,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Balance:
    """Short trials find the place, taking it that more foes are no safer. Whole runs then decide."""
    from balafre.lab.simulation.fights import must_bound, play, prepare
    from balafre.lab.simulation.runner import Job
    from balafre.lab.simulation.tables import shared_tables_for

    must_bound(fights, threads)
    seed, risk = fresh_seed() if seed is None else seed, asked.risk / 100
    shared, prepared = shared_tables_for(asked.scenario), dict[int, tuple[Scenario, Job]]()
    dangers: dict[int, Estimate] = {}
    runs: dict[int, Simulation] = {}

    def simulated(count: int, times: int, shown: Progress) -> Simulation:
        if count not in prepared:
            scenario = asked.against(count)
            prepared[count] = scenario, prepare(scenario, seed, shared=shared)
        run = play(*prepared[count], times, threads, shown)
        dangers[count] = run.danger
        return run

    def seems_too_many(count: int) -> bool:
        trials = min(_FIRST_TRIAL, fights)
        while True:
            danger = simulated(count, trials, progress.span(0, 0)).danger.value
            if abs(danger - risk) >= _SURE * sqrt(risk * (1 - risk) / trials) or 16 * trials > fights:
                return danger > risk
            trials *= 4

    def too_many(count: int) -> bool:
        if count not in runs:
            runs[count] = simulated(
                count, fights, progress.span(1 - 2 ** -len(runs), 1 - 2 ** (-1 - len(runs)))
            )
        return runs[count].danger.value > risk

    count, tried = 0, 1
    while count < asked.most and not seems_too_many(tried):
        count, tried = tried, min(asked.most, tried + 1 + tried // 6 * 3)
    count += bisect_left(range(count + 1, tried), True, key=seems_too_many)
    while count and too_many(count):
        count -= 1
    while count < asked.most and not too_many(count + 1):
        count += 1
    progress.advance(1)
    kept = {each: runs[each] for each in (count, count + 1) if each in runs}
    return Balance(asked.foe, asked.risk, count, kept, dict(sorted(dangers.items())))
