"""Our JSON files. Each says what it is and in which format, so that a newer one is refused in plain words.

To gain a key, a file gives it a default and raises its format: older files then read as they are, and an
older Balafre asks to be updated rather than calling the key unknown.
"""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from balafre.base.files import decode
from balafre.base.numbers import decode_fraction
from balafre.base.refusal import Refusal

T = TypeVar("T")


class Versioned(msgspec.Struct, frozen=True):
    balafre: str = ""
    format: int = 0


def load(data: bytes, shape: type[T], kind: str, known: int) -> T:
    """`kind` is what the key `balafre` must say, and `known` the newest format that can be read."""
    data = _as_utf8(data)
    found = parse(data, Versioned)
    if found.balafre != kind or found.format < 1:
        raise Refusal(f"exchange.error.not-{kind}")
    if found.format > known:
        raise Refusal("exchange.error.too-new", version=found.format, known=known)
    return parse(data, shape)


def parse(data: bytes | msgspec.Raw, shape: type[T]) -> T:
    with well_formed():
        return msgspec.json.decode(data, type=shape, dec_hook=decode_fraction)


@contextmanager
def well_formed() -> Iterator[None]:
    """Around decoding, or an upgrade's steps, which take the shape of raw JSON on trust."""
    try:
        yield
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise Refusal("exchange.error.json", detail=str(error)) from None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise Refusal("exchange.error.json", detail=repr(error)) from None


def _as_utf8(data: bytes) -> bytes:
    """An editor may have saved the file otherwise. What is UTF-8 already stays as it is, to the letter."""
    try:
        if "\0" not in data.decode()[:4]:
            return data.removeprefix(codecs.BOM_UTF8)
    except UnicodeDecodeError:
        pass
    return decode(data).encode()
