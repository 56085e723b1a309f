"""The lab's answers, as plain data."""

import secrets
from math import sqrt
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from balafre.rules.ruleset.model import Grade

_Z = 1.959963984540054
FATES = ("down", "dead", "limb_lost", "bleeds_out")
# Our words for a fight's danger, each with the percentage from which it applies.
DANGERS = {"easy": 0, "fair": 5, "hard": 20, "deadly": 50}


class Estimate(NamedTuple):
    """A value and its 95% interval. An exact value is its own interval."""

    value: float
    low: float
    high: float


def fresh_seed() -> int:
    return secrets.randbelow(10**6)


def danger_level(danger: float) -> str:
    return [level for level, least in DANGERS.items() if round(100 * danger) >= least][-1]


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value)


def proportion(count: int, trials: int) -> Estimate:
    """With Wilson's interval, which stays honest about what was never or always seen."""
    seen, weight = count / trials, _Z**2 / trials
    centre = (seen + weight / 2) / (1 + weight)
    reach = _Z * sqrt(seen * (1 - seen) / trials + weight / (4 * trials)) / (1 + weight)
    return Estimate(seen, centre - reach if count else 0.0, centre + reach if count < trials else 1.0)


def mean_length(lengths: list[int]) -> Estimate:
    """`lengths[n]` fights took n turns. A lone fight says nothing of the others."""
    fights, longest = sum(lengths), len(lengths) - 1
    mean = sum(turns * count for turns, count in enumerate(lengths)) / fights
    spread = sum((turns - mean) ** 2 * count for turns, count in enumerate(lengths))
    reach = _Z * sqrt(spread / (fights - 1) / fights) if fights > 1 else longest
    return Estimate(mean, max(1.0, mean - reach), min(float(longest), mean + reach))


class Fate(Struct, frozen=True):
    """As the fight ends. The dead are `down` too; who `bleeds_out` is alive, and dies if nobody helps."""

    name: str
    side: str
    down: Estimate
    dead: Estimate
    limb_lost: Estimate
    bleeds_out: Estimate


class Simulation(Struct, frozen=True):
    """`any_dead` is a side's chance of at least one death. `lengths[n]` is the share that took n turns.

    `danger` is the chance that the first side has a death or does not win. `flees`, `tends` and `aims`
    are the scenario's tactics, and `fled` is how often each side that may flee did.
    """

    fights: int
    seed: int
    wins: dict[str, Estimate]
    any_dead: dict[str, Estimate]
    draws: Estimate
    danger: Estimate
    turns: Estimate
    lengths: list[float]
    fates: list[Fate]
    flees: dict[str, int]
    fled: dict[str, Estimate]
    tends: bool
    aims: dict[str, str]

    @property
    def favourite(self) -> str:
        return max(self.wins, key=lambda side: self.wins[side].value)

    @property
    def lead(self) -> float:
        """Of the likeliest winner over the next."""
        *_, second, best = sorted(wins.value for wins in self.wins.values())
        return best - second

    @property
    def possible_fates(self) -> tuple[str, ...]:
        """Once bandages have had their chance, nobody is left dying."""
        return tuple(fate for fate in FATES if not (self.tends and fate == "bleeds_out"))

    def toll(self, side: str, fate: str) -> float:
        """How many of a side meet that fate, on average."""
        return sum((getattr(each, fate).value for each in self.fates if each.side == side), 0.0)


def _alike(runs: list[Simulation]) -> bool:
    first, *others = (replace(run, aims={}) for run in runs)
    return all(run == first for run in others)


class Comparison(Struct, frozen=True):
    """One simulation for each value of `key`, all from one seed."""

    key: str
    runs: dict[str, Simulation]

    @property
    def most_even(self) -> str:
        return min(self.runs, key=lambda value: self.runs[value].lead)

    @property
    def idle_keys(self) -> list[str]:
        return [self.key] * _alike(list(self.runs.values()))


class Grid(Struct, frozen=True):
    """One simulation for each pair of values of two keys, all from one seed."""

    keys: tuple[str, str]
    runs: dict[tuple[str, str], Simulation]

    @property
    def most_even(self) -> tuple[str, str]:
        return min(self.runs, key=lambda values: self.runs[values].lead)

    @property
    def idle_keys(self) -> list[str]:
        """Those that change nothing, whatever the other's value."""
        return [
            key
            for key, other in zip(self.keys, (1, 0), strict=True)
            if all(
                _alike([run for pair, run in self.runs.items() if pair[other] == value])
                for value in self.values(other)
            )
        ]

    def values(self, axis: int) -> list[str]:
        return list(dict.fromkeys(pair[axis] for pair in self.runs))


class Balance(Struct, frozen=True):
    """`count` of that foe stay within the `risk`, in percent, and one more does not.

    `runs` has both numbers in full, but for 0 and past the lab's limit. `dangers` has every number tried.
    """

    foe: str
    risk: float
    count: int
    runs: dict[int, Simulation]
    dangers: dict[int, Estimate]


class OneBlow(Struct, frozen=True):
    """Chances of the first blow, misses included. `damage` is net of armour; `down` follows the checks."""

    lands: float
    damage: dict[int, float]
    wounds: dict[Grade, float]
    check: float
    down: float
    dead: float
    limb_lost: float
    bleeds_out: float

    @property
    def mean_damage(self) -> float:
        return sum(damage * chance for damage, chance in self.damage.items())


class Odds(Struct, frozen=True):
    """`down[i]` is after i + 1 blows. It is exact unless `trials` volleys were simulated from `seed`."""

    blow: OneBlow
    down: list[Estimate]
    trials: int | None = None
    seed: int | None = None


class Ranking(Struct, frozen=True):
    """Armours by id, best first."""

    armours: dict[str, Odds]
    unarmoured: Odds


Answer = Odds | Ranking | Simulation | Comparison | Grid | Balance
