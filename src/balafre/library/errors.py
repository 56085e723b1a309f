"""Refusals, as programs get them."""

from collections.abc import Iterator
from contextlib import contextmanager

from balafre.base.refusal import Refusal
from balafre.text.language import Language


class BalafreError(Exception):
    """A refusal: nothing was changed. `str()` says why in the campaign's language; `code` is stable."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[0])


@contextmanager
def refusals(say: Language) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise BalafreError(say.refusal(refusal), refusal.root.code.removeprefix("table.error.")) from None
