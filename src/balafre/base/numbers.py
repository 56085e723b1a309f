"""Exact numbers: read as people type them, stored without loss."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from balafre.base.refusal import Refusal

ZERO = Fraction(0)
ONE = Fraction(1)

_NUMBER = r"([+-]?)([0-9]{1,19})(?:[.,]([0-9]{1,12})|/([0-9]{1,12}))?"


def parse_number(typed: str) -> Fraction:
    """Read `3`, `3.25`, `3,25` or `1/8`."""
    text = unicodedata.normalize("NFKC", typed).strip().replace("−", "-").replace("–", "-")
    found = re.fullmatch(_NUMBER, text)
    if not found or (found[4] and not int(found[4])):
        raise Refusal("not-a-number", typed=typed)
    sign, whole, decimals, denominator = found.groups()
    if denominator:
        return Fraction(int(sign + whole), int(denominator))
    return Fraction(f"{sign}{whole}.{decimals or 0}")


def parse_whole(typed: str) -> int:
    """Read a whole number; `9,0` is one, and `1,000` is refused as it could be one or a thousand."""
    if re.fullmatch(r"\s*[+-]?[1-9][0-9]{0,2}[.,]000\s*", typed):
        raise Refusal("ambiguous-thousands", typed=typed)
    number = parse_number(typed)
    if number.denominator != 1:
        raise Refusal("not-whole", typed=typed)
    return int(number)


def within(what: object, value: int | Fraction, low: int | Fraction, high: int | Fraction) -> None:
    if not low <= value <= high:
        raise Refusal("out-of-range", what=what, value=value, low=low, high=high)


def multiple(factor: Fraction, whole: int) -> Fraction:
    """`factor × whole`, remembered: the rules ask for the same few products, and fractions are slow."""
    return _fraction(factor.numerator * whole, factor.denominator)


_fraction = lru_cache(maxsize=1024)(Fraction)


def plain(number: int | Fraction) -> int | float:
    """The number as JSON shows it to users."""
    return int(number) if number.denominator == 1 else float(number)


def encode_fraction(value: object) -> int | str:
    """msgspec's `enc_hook`: a fraction is stored as `39` or `"117/4"`."""
    if not isinstance(value, Fraction):
        raise NotImplementedError(type(value))
    return value.numerator if value.denominator == 1 else str(value)


def decode_fraction(_type: type, stored: object) -> Fraction:
    """msgspec's `dec_hook`, which reports a `ValueError` as invalid data."""
    if type(stored) is int:
        return Fraction(stored)
    if isinstance(stored, Fraction):
        return stored
    if isinstance(stored, str) and len(stored) < 200:
        numerator, _, denominator = stored.partition("/")
        if int(denominator) > 0:
            return Fraction(int(numerator), int(denominator))
    raise ValueError("Expected an integer or a fraction such as '117/4'")
