"""The peers' side of the lab's benchmark, run in their own environment.

Each line of standard input is a piece of work in JSON; each line of output is its time and its result.
"""

import json
import sys
from time import perf_counter

import d20

from benchmarks import lab_icepool


def curve(model: str, question: list) -> list[float]:
    return getattr(lab_icepool, model)(lab_icepool.Question(*question))


def roll(expressions: list[str]) -> int:
    """`d20` parses each expression once, and finds it in its cache from then on."""
    return sum(d20.roll(expression).total for expression in expressions)


def main() -> None:
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        work = {"curve": curve, "roll": roll}[name]
        start = perf_counter()
        result = work(*arguments)
        print(json.dumps([perf_counter() - start, result]), flush=True)


if __name__ == "__main__":
    main()
