"""How much one link may ask of the table."""

import time
from collections.abc import Callable
from typing import NamedTuple

LARGEST_FROM_A_PLAYER = 4_000
STREAMS_PER_LINK = 20
_MOST_REMEMBERED = 5_000


class Rate(NamedTuple):
    burst: int
    per_second: int


SENDING = Rate(burst=60, per_second=10)
READING = Rate(burst=150, per_second=40)


class Allowance:
    """A token bucket for each link. Use it from the event loop alone."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._clock = rate, clock
        self._left: dict[str, tuple[float, float]] = {}

    def spend(self, link: str) -> bool:
        now, (burst, per_second) = self._clock(), self._rate
        left, since = self._left.pop(link, (burst, now))
        left = min(burst, left + (now - since) * per_second)
        self._left[link] = (left - 1 if left >= 1 else left, now)
        if len(self._left) > _MOST_REMEMBERED:
            del self._left[next(iter(self._left))]
        return left >= 1
