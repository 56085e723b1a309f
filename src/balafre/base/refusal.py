"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """A cause and its particulars, never a sentence: `text` words it under `error.<code>`.

    A value is text, a number, a `Named`, another refusal, or a list of those.
    """

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = values

    def __str__(self) -> str:
        return f"{self.code} {self.values}"

    def __eq__(self, other: object) -> bool:
        """By value, like the views that hold one."""
        return isinstance(other, Refusal) and (self.code, self.values) == (other.code, other.values)

    def __hash__(self) -> int:
        return hash(self.code)

    @property
    def root(self) -> "Refusal":
        """The innermost cause, under whatever says where it happened."""
        cause = self.values.get("cause")
        return cause.root if isinstance(cause, Refusal) else self


@contextmanager
def located(code: str, /, **where: object) -> Iterator[None]:
    """Wrap any refusal in another that says where: `in-file`, `at-key`, `at-line`."""
    try:
        yield
    except Refusal as cause:
        raise Refusal(code, cause=cause, **where) from None
