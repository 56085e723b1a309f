"""The outlines of the bodies that are not human. Those that have sides face the viewer too."""

import math
from collections.abc import Sequence
from itertools import pairwise

from balafre.render.silhouette import Shape, Silhouette, both_sides, mirror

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


def _symmetric(half: str, *features: str) -> str:
    """Each is a start, then cubic curves of three points. `half` goes from the axis back to it.

    Features come in pairs, and are traced there and back, so that they leave no hole for a tap to miss.
    """

    def closed(there: str, back: str) -> str:
        start, *points = there.split()
        return f"M{start} C{' '.join([*points, *back.split()[-2::-1]])}Z"

    pairs = (*features, *map(mirror, features))
    return " ".join([closed(half, mirror(half)), *(closed(each, each) for each in pairs)])


# Seated, so that all four legs show.
QUADRUPED = Silhouette(
    {
        "head": Shape(
            _symmetric(
                "0,30 8,30 15,31 21,34 26,22 35,11 46,5 52,20 52,38 47,52 52,62 56,74 59,87 "
                "46,91 33,101 21,110 19,124 11,133 0,133",
                "12,74 16,67 22,64 29,64 26,71 21,75 12,74",
                "29,37 32,30 36,23 42,18 43,27 43,35 41,44",
                "0,108 6,107 9,109 9,112 8,116 5,119 0,120",
            ),
            (0, 52),
            (-1, 26),
        ),
        "throat": Shape(
            _symmetric(
                "0,136 13,136 22,126 24,112 35,104 45,96 55,92 60,106 63,120 63,136 59,135 56,133 53,131 "
                "50,142 44,151 37,157 35,155 33,152 32,150 24,162 12,171 0,176"
            ),
            (0, 153),
            (1, 26),
        ),
        "chest": Shape(
            _symmetric(
                "0,179 12,175 23,167 31,156 33,158 35,160 37,161 36,180 37,210 41,238 32,254 16,264 0,270"
            ),
            (0, 250),
            (0, 201),
        ),
        "abdomen": Shape(
            _symmetric("0,273 16,267 30,258 39,246 39,280 37,330 36,362 26,372 13,376 0,376"),
            (0, 356),
            (0, 298),
        ),
    }
    | both_sides(
        {
            "shoulder": Shape(
                "M40,159 C47,153 52,145 55,136 L65,140 C76,160 80,186 77,210 C75,228 72,242 70,254 "
                "C62,258 52,258 44,255 C42,225 38,190 40,159Z",
                (58, 200),
                (1, 160),
            ),
            "foreleg": Shape(
                "M44,258 C52,261 62,261 70,257 C68,300 63,350 63,388 C70,395 73,404 71,412 L34,412 "
                "C31,404 34,396 40,388 C40,350 43,300 44,258Z M46,412 L46,403 M59,412 L59,403",
                (56, 282),
                (1, 240),
            ),
            "haunch": Shape(
                "M72,278 C92,282 105,300 105,324 C105,342 99,355 89,365 C81,365 73,367 67,370 "
                "C67,340 70,305 72,278Z",
                (86, 324),
                (1, 304),
            ),
            "hind-leg": Shape(
                "M67,373 C74,370 82,368 89,368 C93,377 103,380 108,388 C110,392 110,396 109,400 L74,400 "
                "C72,395 70,391 66,387Z M88,400 L87,392 M99,400 L97,391",
                (84, 384),
                (1, 376),
            ),
        }
    ),
    height=428,
    sides_at=112,
)

WINGED = Silhouette(
    {
        "head": Shape(
            _symmetric(
                "0,26 5,26 10,27 14,29 22,24 28,16 31,4 37,18 33,32 25,40 27,45 30,48 35,51 "
                "28,56 24,64 17,72 15,84 9,96 0,101",
                "7,60 10,54 14,51 20,50 19,56 14,59 7,60",
                "4,87 4,85 5,83 6,82",
            ),
            (0, 40),
            (-1, 26),
        ),
        "throat": Shape(
            _symmetric("0,104 9,100 15,90 19,77 20,100 21,122 31,140 22,147 11,150 0,150"), (0, 126), (1, 26)
        ),
        "chest": Shape(
            _symmetric(
                "0,153 12,153 24,150 33,143 42,155 46,172 45,190 45,206 43,220 41,232 28,237 14,239 0,239"
            ),
            (0, 222),
            (0, 175),
        ),
        "abdomen": Shape(
            _symmetric(
                "0,242 14,242 28,240 41,235 41,260 38,284 31,304 26,318 20,326 15,330 10,332 5,332 0,332"
            ),
            (0, 313),
            (0, 264),
        ),
        "tail": Shape(
            _curved((0, 335), (0, 400, -14, 452, 26, 456), (52, 458, 70, 446, 88, 458), halves=(14, 1)),
            (0, 392),
            (-1, 446),
        ),
    }
    | both_sides(
        {
            "wing": Shape(
                "M37,142 C66,138 96,110 116,76 L122,66 L124,80 C128,128 128,180 124,226 "
                "C112,212 98,212 88,230 C76,214 60,212 46,222 C50,194 50,164 37,142Z",
                (104, 128),
                (0, 166),
                88,
            ),
            "wingtip": Shape(
                "M127,80 C192,80 219,130 218,214 C204,198 186,198 174,218 C162,202 140,206 127,226 "
                "C131,180 131,128 127,80Z",
                (152, 116),
                (0, 166),
                172,
            ),
            "thigh": Shape(
                "M44,250 C64,258 78,282 76,310 C75,326 68,340 62,352 C56,355 49,355 43,352 "
                "C39,340 32,330 27,321 C38,302 43,276 44,250Z",
                (55, 304),
                (1, 306),
            ),
            "talon": Shape(
                "M44,355 C50,358 56,358 61,355 L60,384 C72,388 82,398 84,412 C77,404 69,400 61,399 "
                "C63,408 60,418 55,424 C54,414 52,406 48,399 C40,401 34,405 29,412 C30,398 37,389 46,384Z",
                (53, 380),
                (1, 378),
            ),
        }
    ),
    height=484,
    sides_at=262,
)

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
