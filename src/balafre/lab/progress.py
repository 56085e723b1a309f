"""How a long computation says where it is. Raising an exception from either call cancels it."""


class Progress:
    """This one tells nobody."""

    def compiling(self, started: bool) -> None:
        """Called when the simulator starts to compile, which it does once, and when that is over."""

    def advance(self, done: float) -> None:
        """`done` runs from 0 to 1."""

    def part(self, index: int, count: int) -> "Progress":
        """For one of several equal steps."""
        return _Part(self, index, count)


class _Part(Progress):
    def __init__(self, whole: Progress, index: int, count: int) -> None:
        self._whole, self._index, self._count = whole, index, count

    def compiling(self, started: bool) -> None:
        self._whole.compiling(started)

    def advance(self, done: float) -> None:
        self._whole.advance((self._index + done) / self._count)


SILENT = Progress()
