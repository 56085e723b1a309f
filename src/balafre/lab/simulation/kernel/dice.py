"""The total of a dice formula."""

from typing import Any

from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.layout import CLOSE, OPEN, Array
from balafre.lab.simulation.kernel.stream import below, drawn


@inlined
def total(cursor: Any, terms: Array, sums: Array, rolled: int, first: int, scaled: int, end: int) -> Any:
    """To a bonus it adds the plain dice, then the `scaled` terms, while the outer `sums` wait."""
    plain_loops()
    word = cursor.stream
    for index in range(first, scaled):
        word, face = drawn(word, terms[index].faces)
        rolled += terms[index].times * face
    cursor.stream = word
    depth = 0
    for index in range(scaled, end):
        term = terms[index]
        if term.does == OPEN:
            sums[depth], rolled = rolled, term.times
            depth += 1
        elif term.does == CLOSE:
            depth -= 1
            rolled = sums[depth] + term.sign * (rolled * term.times // term.over)
        else:
            rolled += term.times * below(cursor, term.faces)
    return max(rolled, 0)
