"""The outlines of the spider and the serpent. The spider faces the viewer, as the human does."""

import math
from collections.abc import Sequence
from itertools import pairwise

from balafre.render.silhouette import Shape, Silhouette, both_sides

# A place, and half the width of the body there.
_Joint = tuple[float, float, float]


def _around(joints: Sequence[_Joint]) -> str:
    """The outline of a limb whose bones go through those joints."""
    left, right = list[str](), list[str]()
    for before, (x, y, half), after in zip(
        [joints[0], *joints], joints, [*joints[1:], joints[-1]], strict=False
    ):
        angle = math.atan2(after[1] - before[1], after[0] - before[0])
        across, down = half * math.sin(angle), -half * math.cos(angle)
        left.append(f"{round(x + across)},{round(y + down)}")
        right.append(f"{round(x - across)},{round(y - down)}")
    return f"M{' '.join([*left, *reversed(right)])}Z"


def _curved(start: tuple[int, int], *curves: tuple[int, ...], halves: tuple[float, float]) -> str:
    """Around cubic curves, each two handles and an end, with a width that goes from one half to the other."""
    steps, joints = 14, list[_Joint]()
    for rank, (before, curve) in enumerate(pairwise([start, *curves])):
        points = [complex(*before[-2:]), *(complex(*curve[at : at + 2]) for at in (0, 2, 4))]
        for step in range(bool(rank), steps + 1):
            t, along = step / steps, (rank + step / steps) / len(curves)
            at = sum(math.comb(3, n) * t**n * (1 - t) ** (3 - n) * point for n, point in enumerate(points))
            joints.append((at.real, at.imag, halves[0] + (halves[1] - halves[0]) * along))
    return _around(joints)


SPIDER = Silhouette(
    {
        "head": Shape(
            "M-24,250 C-14,257 14,257 24,250 C29,262 28,275 20,283 C22,295 16,306 7,311 C11,302 10,295 6,289 "
            "L-6,289 C-10,295 -11,302 -7,311 C-16,306 -22,295 -20,283 C-28,275 -29,262 -24,250Z "
            "M-7,277 a2.5,2.5 0 1 0 .1,0Z M7,277 a2.5,2.5 0 1 0 .1,0Z",
            (0, 268),
            (0, 334),
        ),
        "chest": Shape(
            "M0,168 C26,168 41,187 41,210 C41,238 22,252 0,252 C-22,252 -41,238 -41,210 "
            "C-41,187 -26,168 0,168Z",
            (0, 241),
            (0, 193),
        ),
        "abdomen": Shape(
            "M0,24 C30,30 53,62 53,100 C53,142 28,165 0,165 C-28,165 -53,142 -53,100 C-53,62 -30,30 0,24Z",
            (0, 138),
            (0, 82),
        ),
    }
    | both_sides(
        {
            "leg-1": Shape(
                _around([(36, 238, 6), (66, 270, 9), (76, 290, 8), (72, 340, 5), (50, 388, 1)]),
                (72, 292),
                (1, 335),
            ),
            "leg-2": Shape(
                _around([(44, 217, 6), (84, 222, 9), (98, 240, 8), (105, 278, 5), (100, 322, 1)]),
                (92, 232),
                (1, 245),
            ),
            "leg-3": Shape(
                _around([(42, 196, 6), (82, 180, 9), (96, 160, 8), (104, 122, 5), (105, 80, 1)]),
                (90, 170),
                (1, 155),
            ),
            "leg-4": Shape(
                _around([(31, 177, 6), (62, 150, 8), (74, 118, 8), (80, 62, 5), (66, 10, 1)]),
                (74, 116),
                (1, 65),
            ),
        }
    ),
    height=394,
    sides_at=24,
)

SERPENT = Silhouette(
    {
        "head": Shape(
            "M27,17 C16,9 -4,4 -20,9 C-34,13 -48,19 -54,27 C-55,30 -53,32 -50,32 L-43,33 L-42,42 L-38,33 "
            "L-14,36 L-44,49 L-62,46 L-69,41 L-65,48 L-70,54 L-61,49 L-44,52 C-36,58 -16,57 0,53 "
            "C10,50 19,46 27,44Z M-28,18 a3,3 0 1 0 .1,0Z",
            (6, 30),
            (-1, 36),
        ),
        "throat": Shape(_curved((30, 30), (78, 30, 94, 70, 66, 104), halves=(13, 17)), (76, 66), (1, 70)),
        "chest": Shape(
            _curved(
                (64, 107), (44, 136, -70, 128, -74, 186), (-76, 212, -56, 226, -28, 228), halves=(17, 25)
            ),
            (-34, 146),
            (-1, 170),
        ),
        "abdomen": Shape(
            _curved((-24, 228), (30, 230, 80, 232, 78, 276), (76, 312, 40, 322, 4, 322), halves=(25, 19)),
            (66, 256),
            (1, 264),
        ),
        "tail": Shape(
            _curved((0, 322), (-40, 322, -88, 322, -86, 356), (-84, 396, 10, 366, 72, 388), halves=(19, 1)),
            (-66, 332),
            (-1, 346),
        ),
    },
    height=398,
)
