"""Chances as people read them."""

from math import ceil

from balafre.lab.results import Estimate
from balafre.text.language import Language

_SMALLEST = 0.001


def decimal(say: Language, number: float, places: int = 1) -> str:
    return f"{number:.{places}f}".replace(".", say("lab.point"))


def grouped(say: Language, number: int) -> str:
    return f"{number:,}".replace(",", say("lab.thousands"))


def percent(say: Language, chance: float) -> str:
    """Only the impossible is 0% and only the certain is 100%, to within the error of the arithmetic."""
    if chance == 0 or chance > 1 - 1e-12:
        return say("lab.percent", number=round(100 * chance))
    if chance < _SMALLEST or chance > 1 - _SMALLEST:
        sign, bound = ("<", _SMALLEST) if chance < _SMALLEST else (">", 1 - _SMALLEST)
        return say("lab.percent", number=sign + decimal(say, 100 * bound))
    return say("lab.percent", number=decimal(say, 100 * chance))


def rough_percent(say: Language, chance: float) -> str:
    """For a simulated chance, which is never known to be 0% or 100%."""
    whole = round(100 * chance)
    return say("lab.percent", number="<1" if whole < 1 else ">99" if whole > 99 else whole)


def _margin(say: Language, estimate: Estimate, scale: int, places: int) -> str:
    """The wider half of the interval, rounded up."""
    reach = scale * max(estimate.high - estimate.value, estimate.value - estimate.low)
    return f" ±{decimal(say, ceil(reach * 10**places) / 10**places, places)}" if reach else ""


def chance(say: Language, estimate: Estimate) -> str:
    return percent(say, estimate.value) + _margin(say, estimate, 100, 1)


def mean(say: Language, estimate: Estimate) -> str:
    return decimal(say, estimate.value, 2) + _margin(say, estimate, 1, 2)
