"""How much one link may ask of the table."""

import time
from collections.abc import Callable
from typing import NamedTuple

LARGEST_FROM_A_PLAYER = 4_000
STREAMS_PER_LINK = 20
_MOST_REMEMBERED = 5_000


class Rate(NamedTuple):
    """Past a `burst`, up to `queue` requests wait their turn, and any more are refused."""

    burst: int
    per_second: int
    queue: int


READING = Rate(burst=150, per_second=40, queue=10)
SENDING = Rate(burst=60, per_second=20, queue=10)
# Each proposal has the GM's screen drawn again.
PROPOSING = Rate(burst=40, per_second=4, queue=0)


class Allowance:
    """A token bucket for each link. Use it from the event loop alone."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._clock = rate, clock
        self._left: dict[str, tuple[float, float]] = {}

    def spend(self, link: str) -> float | None:
        """The seconds that this request must wait; `None` if it is refused."""
        now, (burst, per_second, queue) = self._clock(), self._rate
        left, since = self._left.pop(link, (burst, now))
        left = min(burst, left + (now - since) * per_second)
        admitted = left + queue >= 1
        self._left[link] = (left - admitted, now)
        if len(self._left) > _MOST_REMEMBERED:
            del self._left[next(iter(self._left))]
        return max(0, 1 - left) / per_second if admitted else None
