"""What the table and a worker say to each other."""

from typing import NamedTuple

from balafre.lab.balance import Search
from balafre.lab.results import Estimate
from balafre.lab.scenario import Scenario
from balafre.lab.variation import Crossing, Sweep
from balafre.lab.volley import Volley


class Task(NamedTuple):
    ask: str
    subject: Volley | Scenario | Sweep | Crossing | Search
    fights: int
    seed: int | None
    threads: int | None = None


class JobProgress(NamedTuple):
    """`waiting` is for a worker to be free. `danger` is a simulation's, so far."""

    done: float = 0
    compiling: bool = False
    waiting: bool = False
    danger: Estimate | None = None
