"""All that a chart is made of. Places are in pixels, from the top left corner."""

from typing import NamedTuple

Point = tuple[float, float]

# The page's style sheet repaints these by name, for its dark theme.
PAINTS = {
    "blue": "#2f6690",
    "red": "#a3282a",
    "amber": "#b0842c",
    "green": "#4f7942",
    "violet": "#7d5ba6",
    "grey": "#9c8c75",
    "ink": "#2a211b",
    "muted": "#6a5c4e",
    "line": "#d9ccb4",
    "card": "#fdf9f0",
}
DOT_RADIUS = 3.5


class Area(NamedTuple):
    points: list[Point]
    paint: str
    opacity: float = 1


class Stroke(NamedTuple):
    points: list[Point]
    paint: str
    width: float = 1
    dashed: bool = False


class Dot(NamedTuple):
    at: Point
    paint: str


class Label(NamedTuple):
    """`at` is halfway up the text, at its `anchor`: `start`, `middle` or `end`."""

    at: Point
    text: str
    anchor: str = "start"
    paint: str = "ink"
    size: float = 12
    bold: bool = False

    @property
    def baseline(self) -> float:
        return self.at[1] + 0.35 * self.size


Shape = Area | Stroke | Dot | Label


class Drawing(NamedTuple):
    title: str
    width: float
    height: float
    shapes: list[Shape]


def box(x: float, y: float, width: float, height: float, paint: str, opacity: float = 1) -> Area:
    return Area([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], paint, opacity)


def moved(shape: Shape, right: float, down: float) -> Shape:
    if isinstance(shape, Area | Stroke):
        return shape._replace(points=[(x + right, y + down) for x, y in shape.points])
    return shape._replace(at=(shape.at[0] + right, shape.at[1] + down))
