"""How a long computation says where it is. Raising an exception from either call cancels it."""

from balafre.lab.results import Estimate


class Progress:
    """This one tells nobody."""

    def compiling(self, started: bool) -> None:
        """Called when the simulator starts to compile, which it does once, and when that is over."""

    def advance(self, done: float) -> None:
        """`done` runs from 0 to 1."""

    def estimate(self, danger: Estimate) -> None:
        """A simulation's danger over the fights played so far. It is dropped in a step of other work."""

    def part(self, index: int, count: int) -> "Progress":
        """For one of several equal steps."""
        return self.span(index / count, (index + 1) / count)

    def span(self, start: float, end: float) -> "Progress":
        """For a step that takes the whole from `start` to `end`."""
        return _Span(self, start, end)


class _Span(Progress):
    def __init__(self, whole: Progress, start: float, end: float) -> None:
        self._whole, self._start, self._end = whole, start, end

    def compiling(self, started: bool) -> None:
        self._whole.compiling(started)

    def advance(self, done: float) -> None:
        self._whole.advance(self._start * (1 - done) + self._end * done)


SILENT = Progress()
