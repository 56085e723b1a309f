"""From panels to shapes: the one layout of each chart, on the page and in a file."""

from collections.abc import Sequence
from textwrap import wrap

from balafre.render.lab.panels import Bars, HeatMap, Panel, Plot
from balafre.render.lab.shapes import Area, Dot, Drawing, Label, Point, Shape, Stroke, box, moved
from balafre.text.lab.reports import Report

_WIDTH, _GUTTER, _MARGIN = 370, 36, 24
# No font is measured: this is a generous mean for a letter of size 12.
_LETTER = 6.9
_PLOT_HEIGHT = 190
_DARKEST = 0.62


def _cut(text: str, room: float, size: float = 12) -> str:
    letters = max(2, int(room / _LETTER * 12 / size))
    return text if len(text) <= letters else text[: letters - 1] + "…"


def _room(texts: Sequence[str], most: float) -> float:
    return min(most, _LETTER * (max(map(len, texts)) + 0.5))


class _Canvas:
    """Filled from the top down; `y` is the first free row."""

    def __init__(self) -> None:
        self.shapes: list[Shape] = []
        self.y = 0.0

    def write(self, text: str, width: float, size: float = 12, paint: str = "muted") -> None:
        bold = paint == "ink"
        for line in wrap(text, int(width / _LETTER * 12 / size / (1.1 if bold else 0.95)), max_lines=4):
            self.shapes.append(Label((0, self.y + 0.7 * size), line, "start", paint, size, bold))
            self.y += 1.4 * size

    def legend(self, entries: Sequence[tuple[str, str]]) -> None:
        x = 0.0
        for name, paint in entries:
            text = _cut(name, _WIDTH - 30)
            if x and x + 14 + _LETTER * len(text) > _WIDTH:
                x, self.y = 0, self.y + 17
            self.shapes += [box(x, self.y + 4, 9, 9, paint), Label((x + 13, self.y + 8.5), text)]
            x += 28 + _LETTER * len(text)
        self.y += 20 if entries else 0

    def bars(self, panel: Bars) -> None:
        left = _room([label for label, _ in panel.rows], 0.42 * _WIDTH)
        figures = _room([bar.text for _, bars in panel.rows for bar in bars], _WIDTH)
        scale = (_WIDTH - left - figures - 12) / panel.longest
        for label, bars in panel.rows:
            pitch = 15 if bars[1:] else 18
            self.shapes.append(Label((left, self.y + pitch * len(bars) / 2 - 1), _cut(label, left), "end"))
            for bar in bars:
                x, solid, whole = left + 8, bar.value * scale, (bar.value + bar.pale) * scale
                self.shapes += [box(x, self.y, whole, pitch - 2, bar.colour, 0.33)] if bar.pale else []
                self.shapes.append(box(x, self.y, solid, pitch - 2, bar.colour))
                self.shapes.append(Label((x + whole + 4, self.y + pitch / 2 - 1), bar.text))
                self.y += pitch
            self.y += 9 if bars[1:] else 4
        self.write(panel.note, _WIDTH)

    def plot(self, panel: Plot) -> None:
        left, right = _room([text for _, text in panel.y_ticks], _WIDTH) + 6, _WIDTH - 8
        (low, high), top, floor = panel.x_span, panel.y_ticks[-1][0], self.y + 6 + _PLOT_HEIGHT

        def at(x: float, y: float) -> Point:
            return left + (right - left) * (x - low) / (high - low), floor - _PLOT_HEIGHT * y / top

        add = self.shapes.append
        for y, text in panel.y_ticks:
            add(Stroke([at(low, y), at(high, y)], "line" if y else "grey"))
            add(Label((left - 6, at(low, y)[1]), text, "end", "muted"))
        for x, text in panel.x_ticks:
            add(Label((at(x, 0)[0], floor + 12), text, "middle", "muted"))
        for colour, x, width, height in panel.columns:
            first, last = x - width / 2, x + width / 2
            add(Area([at(first, 0), at(first, height), at(last, height), at(last, 0)], colour))
        if panel.mark is not None:
            add(Stroke([at(panel.mark, 0), at(panel.mark, top)], "ink", dashed=True))
        if panel.level is not None:
            add(Stroke([at(low, panel.level), at(high, panel.level)], "ink", dashed=True))
        for colour, points in panel.lines:
            band = [at(x, each.low) for x, each in points] + [at(x, each.high) for x, each in points[::-1]]
            spots = [at(x, each.value) for x, each in points]
            self.shapes += [Area(band, colour, 0.25), Stroke(spots, colour, 2.2)]
            self.shapes += [Dot(spot, colour) for spot in spots if len(spots) <= 25]
        add(Label(((left + right) / 2, floor + 31), _cut(panel.x_label, right - left), "middle", "muted"))
        self.y = floor + 40

    def heat_map(self, panel: HeatMap) -> None:
        """A cell too narrow for its figure goes without, and only some columns are then named."""
        left = _room([label for label, _ in panel.rows], 0.3 * _WIDTH) + 6
        width, height = (_WIDTH - left) / len(panel.columns), 28 if len(panel.rows) <= 10 else 18
        add = self.shapes.append
        add(Label((0, self.y + 6), _cut(panel.y_label, _WIDTH), paint="muted"))
        self.y += 17
        for label, cells in panel.rows:
            add(Label((left - 6, self.y + height / 2), _cut(label, left - 6), "end"))
            for rank, (share, text) in enumerate(cells):
                x, shade = left + rank * width, 0.04 + (_DARKEST - 0.04) * share
                add(box(x, self.y + 0.5, width - 1, height - 1, panel.colour, shade))
                if width >= 22:
                    add(Label((x + width / 2, self.y + height / 2), text, "middle", size=11))
            self.y += height
        stride = 1 + int(_room(panel.columns, 24) / width)
        for rank in range(0, len(panel.columns), stride):
            text = _cut(panel.columns[rank], stride * width, 11)
            add(Label((left + (rank + 0.5) * width, self.y + 11), text, "middle", size=11))
        add(Label(((left + _WIDTH) / 2, self.y + 30), _cut(panel.x_label, _WIDTH - left), "middle", "muted"))
        self.y += 39


def draw(panel: Panel) -> Drawing:
    canvas = _Canvas()
    canvas.write(panel.title, _WIDTH, 14, "ink")
    canvas.y += 6
    if isinstance(panel, HeatMap):
        canvas.heat_map(panel)
    else:
        canvas.legend(panel.legend)
        canvas.bars(panel) if isinstance(panel, Bars) else canvas.plot(panel)
    return Drawing(panel.title, _WIDTH, canvas.y, canvas.shapes)


def columns(panels: Sequence[Panel]) -> list[list[Drawing]]:
    """The last panel has the right-hand column to itself."""
    *others, last = map(draw, panels)
    return [others, [last]]


def poster(report: Report, panels: Sequence[Panel]) -> Drawing:
    """All the charts of an answer under its title, as a file holds them."""
    canvas, width = _Canvas(), 2 * _WIDTH + _GUTTER
    canvas.write(report.title, width, 18, "ink")
    for line in (report.context, *report.cast):
        canvas.write(line, width)
    height = 0.0
    for rank, column in enumerate(columns(panels)):
        y = canvas.y
        for drawing in column:
            canvas.shapes += [moved(shape, rank * (_WIDTH + _GUTTER), y + 18) for shape in drawing.shapes]
            y += 18 + drawing.height
        height = max(height, y)
    size = (width + 2 * _MARGIN, height + 2 * _MARGIN)
    shapes = [box(0, 0, *size, "card"), *(moved(shape, _MARGIN, _MARGIN) for shape in canvas.shapes)]
    return Drawing(report.title, *size, shapes)
