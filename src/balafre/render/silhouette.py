"""Outlines, and the human's. A figure faces the viewer: x = 0 is its axis, and its left is positive."""

import re
from typing import NamedTuple

WIDTH = 440


class Shape(NamedTuple):
    """Marks go at `centre`. `label` is a side and a height; with no side, it is at `label_x`."""

    outline: str
    centre: tuple[int, int]
    label: tuple[int, int]
    label_x: int = 0


class Silhouette(NamedTuple):
    """By location. "Left" and "right" are written at the height `sides_at`, if it has sides."""

    shapes: dict[str, Shape]
    height: int
    sides_at: int = 0


def mirror(outline: str) -> str:
    return re.sub(r"(-?\d+),", lambda at: f"{-int(at[1])},", outline)


def both_sides(left: dict[str, Shape]) -> dict[str, Shape]:
    mirrored = {
        f"right-{key}": Shape(mirror(outline), (-x, y), (-side, top), -label_x)
        for key, (outline, (x, y), (side, top), label_x) in left.items()
    }
    return {f"left-{key}": shape for key, shape in left.items()} | mirrored


_AXIS = {
    "head": Shape(
        "M0,6 C15,6 24,17 24,33 C27,33 28,36 27,41 C26,46 24,48 22,48 C20,61 10,72 0,72 "
        "C-10,72 -20,61 -22,48 C-24,48 -26,46 -27,41 C-28,36 -27,33 -24,33 C-24,17 -15,6 0,6Z",
        (0, 38),
        (-1, 26),
    ),
    "throat": Shape(
        "M-14,68 C-9,73 -4,75 0,75 C4,75 9,73 14,68 L15,81 C19,86 25,89 32,91 C22,98 11,102 0,102 "
        "C-11,102 -22,98 -32,91 C-25,89 -19,86 -15,81Z",
        (0, 88),
        (1, 26),
    ),
    "chest": Shape(
        "M0,105 C13,105 25,100 36,93 L42,95 C40,108 43,122 49,134 C49,150 46,166 43,181 C29,181 13,177 0,172 "
        "C-13,177 -29,181 -43,181 C-46,166 -49,150 -49,134 C-43,122 -40,108 -42,95 L-36,93 "
        "C-25,100 -13,105 0,105Z",
        (30, 165),
        (0, 125),
    ),
    "abdomen": Shape(
        "M0,175 C13,180 29,184 42,184 C40,197 40,208 42,220 C43,227 45,233 46,240 "
        "C31,248 15,260 6,275 L-6,275 "
        "C-15,260 -31,248 -46,240 C-45,233 -43,227 -42,220 C-40,208 -40,197 -42,184 C-29,184 -13,180 0,175Z",
        (0, 256),
        (0, 202),
    ),
}
_LEFT = {
    "shoulder": Shape(
        "M45,96 C61,96 72,106 73,122 C73,128 73,133 72,138 C65,134 58,133 52,133 C46,122 43,108 45,96Z",
        (58, 116),
        (1, 114),
    ),
    "upper-arm": Shape(
        "M52,136 C59,136 66,138 73,142 C78,156 79,172 80,190 C74,194 66,196 59,195 C54,178 51,158 52,136Z",
        (65, 166),
        (1, 168),
    ),
    "forearm": Shape(
        "M60,198 C67,199 74,197 81,193 C89,208 90,232 92,258 C88,261 82,262 78,262 C71,242 61,220 60,198Z",
        (77, 224),
        (1, 222),
    ),
    "hand": Shape(
        "M78,265 C83,265 89,264 93,261 C99,265 105,272 108,281 C108,284 105,285 103,283 L99,278 "
        "C101,287 102,295 101,303 C100,307 97,307 96,304 C95,311 91,311 90,306 C88,311 84,310 84,305 "
        "C80,307 78,303 78,299 C76,286 76,275 78,265Z",
        (89, 285),
        (1, 283),
    ),
    "thigh": Shape(
        "M47,243 C53,267 53,300 47,335 C46,345 45,355 44,364 C36,369 26,369 18,364 C14,340 5,308 6,279 "
        "C15,264 31,251 47,243Z",
        (29, 308),
        (1, 345),
    ),
    "shin": Shape(
        "M18,367 C26,372 36,372 44,367 C49,385 49,405 45,425 C43,440 41,452 40,464 C35,466 29,466 24,464 "
        "C23,448 19,430 17,412 C16,396 18,382 18,367Z",
        (32, 408),
        (1, 405),
    ),
    "foot": Shape(
        "M24,467 C29,469 35,469 40,467 C42,476 51,484 59,490 C61,495 58,498 52,498 L26,498 "
        "C21,498 20,494 21,488 "
        "C22,481 23,474 24,467Z",
        (35, 485),
        (1, 463),
    ),
}

HUMAN = Silhouette(_AXIS | both_sides(_LEFT), height=506, sides_at=88)
