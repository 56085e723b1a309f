"""The faces of a d100, in the ways that tables give them."""

import re
from itertools import accumulate, pairwise

from balafre.base.names import fold

RANGE = re.compile(r"(?:(?:[Dd]e|[Ff]rom) )?(\d{1,3})\s*(?:-|à|a|to|\.\.)\s*(\d{1,3})")
# A spreadsheet takes 1-7 for a date, and shows 01-juil, 7-Jan or 01/07/2026.
_DATE = re.compile(r"(\w+)\.?[-/ ](\w+)\.?(?:/\d{4})?")
_MONTHS = (
    "jan janv", "feb fevr", "mar mars", "apr avr", "may mai", "jun juin",
    "jul juil", "aug aout", "sep sept", "oct", "nov", "dec",
)  # fmt: skip
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_LAST = 100

Span = tuple[int, int]


def _face(text: str) -> int | None:
    """00 is the last one."""
    return (int(text) or _LAST) if re.fullmatch(r"[0-9]{1,3}", text) else None


def span_in(cell: str) -> Span | None:
    """
    >>> [span_in(each) for each in ("91-00", "de 1 à 7", "01-juil", "7-Jan", "nov-28", "1/2", "Tête")]
    [(91, 100), (1, 7), (1, 7), (1, 7), (11, 28), None, None]
    """
    if ends := RANGE.fullmatch(cell):
        return int(ends[1]) or 1, int(ends[2]) or _LAST
    if date := _DATE.fullmatch(cell):
        months = [_MONTH_NUMBERS.get(fold(each)) for each in date.groups()]
        first, second = (month or _face(each) for month, each in zip(months, date.groups(), strict=True))
        if first and second and (any(months) or cell.count("/") == 2):
            return min(first, second), max(first, second)
    return None


def from_both_ends(firsts: list[str], lasts: list[str]) -> list[Span] | None:
    """If one column has each range's first face, and the other its last, which a single face may lack."""
    ends = [(_face(first), _face(last or first)) for first, last in zip(firsts, lasts, strict=True)]
    spans = [(low, high) for low, high in ends if low and high and low <= high]
    is_rising = all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(sorted(spans)))
    return spans if len(spans) == len(ends) and is_rising and any(lasts) else None


def from_one_number(cells: list[str]) -> list[Span] | None:
    """If the column has each range's last face, its first, or how many it takes.

    >>> [from_one_number(each.split()) for each in ("10 50 00", "1 11 51", "10% 40% 50%")].count(
    ...     [(1, 10), (11, 50), (51, 100)])
    3
    """
    numbers = [face for cell in cells if (face := _face(cell.rstrip(" %")))]
    if len(numbers) < max(len(cells), 2):
        return None
    is_rising = all(a < b for a, b in pairwise(numbers))
    if sum(numbers) == _LAST:
        numbers = list(accumulate(numbers))
    elif is_rising and numbers[0] == 1 and _LAST // 2 < numbers[-1] < _LAST:
        numbers = [*(each - 1 for each in numbers[1:]), _LAST]
    elif not (is_rising and numbers[-1] == _LAST):
        return None
    return [(before + 1, last) for before, last in pairwise([0, *numbers])]
