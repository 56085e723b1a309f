"""The odds of a volley: exact within the budgets, simulated past them."""

from itertools import accumulate

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.refusal import Refusal
from balafre.lab import budgets
from balafre.lab.exact.curve import OverBudget, exact_curve
from balafre.lab.exact.one_blow import one_blow
from balafre.lab.melee import Side
from balafre.lab.progress import SILENT, Progress
from balafre.lab.results import Estimate, Odds, Ranking, exactly, fresh_seed, proportion
from balafre.lab.scenario import Scenario
from balafre.lab.volley import Volley
from balafre.rules import health
from balafre.rules.terms import DAMAGE_TYPES

# More than any CED.
_NEVER_MISSES = 10 * limits.MODIFIER**2


def odds(volley: Volley, seed: int | None = None, progress: Progress = SILENT) -> Odds:
    try:
        down = [exactly(chance) for chance in exact_curve(volley, progress)]
    except OverBudget:
        seed = fresh_seed() if seed is None else seed
        estimates = simulated_curve(volley, budgets.VOLLEYS, seed, progress)
        return Odds(one_blow(volley), estimates, budgets.VOLLEYS, seed)
    return Odds(one_blow(volley), down)


def simulated_curve(volley: Volley, trials: int, seed: int, progress: Progress = SILENT) -> list[Estimate]:
    # Exact odds do without Numba, which takes a while to load.
    from balafre.lab.simulation.fights import prepare
    from balafre.lab.simulation.kernel.entries import volleys
    from balafre.lab.simulation.runner import run

    skill = _NEVER_MISSES if volley.skill is None else volley.full_skill
    sheet = volley.target.sheet.with_own_weapon(skill=skill, damage=str(volley.damage), type=volley.type)
    alone = Scenario(volley.rules, (Side("", (replace(volley.target, sheet=sheet),)),))
    job = prepare(alone, seed, volley.blows)._replace(kernel=volleys)
    job.tables.weapons["located"] = bool(volley.places)
    if volley.at in volley.places:
        job.tables.d100[:] = list(health.body_of(volley.rules, volley.target).locations).index(volley.at)
    tally = run(job, trials, None, progress)
    return [proportion(count, trials) for count in accumulate(tally.lengths[: volley.blows].tolist())]


def rank_armours(volley: Volley, seed: int | None = None, progress: Progress = SILENT) -> Ranking:
    """By the chance of being down after the last blow; where that ties, after the one before, and so on."""
    if volley.type is None:
        raise Refusal("lab.error.weapon-type", choices=list(DAMAGE_TYPES.values()))
    seed = fresh_seed() if seed is None else seed
    keys = list(volley.rules.armours)
    found = {
        key: odds(volley.against(key), seed, progress.part(index, len(keys) + 1))
        for index, key in enumerate([None, *keys])
    }
    keys.sort(key=lambda key: [round(chance.value, 12) for chance in reversed(found[key].down)])
    return Ranking({key: found[key] for key in keys}, found[None])
