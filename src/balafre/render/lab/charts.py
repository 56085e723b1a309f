"""An answer's panels as one chart, in an SVG or PNG file."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from balafre.render.lab.panels import Bars, Panel, Plot
from balafre.text.lab.reports import Report

_CREATOR = "Balafre odds lab"
_PAINTS = {
    "blue": "#2f6690",
    "red": "#a4262c",
    "amber": "#c58b1c",
    "green": "#5b8c5a",
    "violet": "#7d5ba6",
    "grey": "#94887c",
}
_INK, _MUTED = "#2b2420", "#6b5f55"
_MARKERS = "osD^v"
# In inches.
_WIDTH, _HEADING = 9.4, 0.7
_STYLE: dict[Any, Any] = {
    # A name with dollars in it is not a formula.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": _CREATOR,
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "legend.frameon": False,
    "legend.fontsize": 9,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "figure.facecolor": "#fffdf8",
    "grid.color": "#e4dccd",
    "text.color": _INK,
    "ytick.labelcolor": _INK,
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), _MUTED),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "axes.spines.left", "ytick.left"), False),
}


def chart(report: Report, panels: Sequence[Panel], kind: str) -> bytes:
    """`kind` is `svg` or `png`."""
    file = BytesIO()
    with warnings.catch_warnings(), matplotlib.rc_context():
        # A letter that the font lacks is drawn by the SVG's reader, or shown as a box in a PNG.
        warnings.simplefilter("ignore", UserWarning)
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        metadata = {"Creator": _CREATOR, "Date": None} if kind == "svg" else {"Software": _CREATOR}
        figure = _figure(report, panels)
        figure.savefig(file, format=kind, dpi=150, metadata=metadata, bbox_inches="tight", pad_inches=0.25)
    return file.getvalue()


def _short(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _height(panel: Panel) -> float:
    if isinstance(panel, Plot):
        return 3.0
    return 0.5 + 0.5 * bool(panel.legend) + sum(0.1 + 0.17 * len(bars) for _, bars in panel.rows)


def _figure(report: Report, panels: Sequence[Panel]) -> Figure:
    """The last panel has the right-hand column to itself."""
    heights = [_height(panel) for panel in panels[:-1]]
    height = max(sum(heights), _height(panels[-1]))
    figure = Figure((_WIDTH, _HEADING + height), layout="constrained")
    heading, body = figure.subfigures(2, 1, False, height_ratios=[_HEADING, height])[:, 0]
    heading.text(0.007, 0.95, _short(report.title, 70), size=14, weight="bold", va="top")
    heading.text(0.007, 0.52, _short(report.context, 130), size=9, color=_MUTED, va="top")
    left, right = body.subfigures(1, 2, wspace=0.05)
    stacked = left.subfigures(len(heights), 1, height_ratios=heights, hspace=0.06, squeeze=False)[:, 0]
    for place, panel in zip([*stacked, right], panels, strict=True):
        place.suptitle(fill(panel.title, 44), x=0.015, ha="left", size=11, weight="bold")
        if isinstance(panel, Bars):
            _bars(place.subplots(), panel)
        else:
            _plot(place.subplots(), panel)
        if panel.legend:
            # Labels are passed apart, as Matplotlib would hide a name that starts with an underscore.
            names = [_short(name, 18) for name, _ in panel.legend]
            swatches = [Patch(color=_PAINTS[colour]) for _, colour in panel.legend]
            place.legend(swatches, names, loc="outside lower center", ncols=2, handlelength=1)
    return figure


def _bars(axes: Axes, panel: Bars) -> None:
    for row, (_, bars) in enumerate(panel.rows):
        pitch = 0.17 / (0.1 + 0.17 * len(bars))
        for rank, bar in enumerate(bars):
            y, paint = row + (rank - (len(bars) - 1) / 2) * pitch, _PAINTS[bar.colour]
            axes.barh(y, bar.value, 0.92 * pitch, color=paint)
            if bar.pale:
                axes.barh(y, bar.pale, 0.92 * pitch, bar.value, color=paint, alpha=0.35)
            axes.text(bar.value + bar.pale + panel.longest / 50, y, bar.text, size=9, va="center_baseline")
    axes.set_yticks(range(len(panel.rows)), [_short(label, 28) for label, _ in panel.rows])
    axes.set(ylim=(len(panel.rows) - 0.5, -0.5), xlim=(0, 1.3 * panel.longest), xticks=[])
    axes.set_xlabel(panel.note, size=9)
    axes.spines["bottom"].set_visible(False)


def _plot(axes: Axes, panel: Plot) -> None:
    for column in panel.columns:
        axes.bar(column.x, column.height, column.width, color=_PAINTS[column.colour])
    for line, marker in zip(panel.lines, _MARKERS, strict=False):
        xs, paint = [x for x, _ in line.points], _PAINTS[line.colour]
        values, lows, highs = zip(*(chance for _, chance in line.points), strict=True)
        axes.fill_between(xs, lows, highs, color=paint, alpha=0.2, linewidth=0)
        axes.plot(xs, values, color=paint, marker=marker if len(xs) <= 25 else "", ms=5, clip_on=False)
    if panel.mark is not None:
        axes.axvline(panel.mark, color=_INK, linewidth=1, linestyle="--")
    for axis, ticks in ((axes.xaxis, panel.x_ticks), (axes.yaxis, panel.y_ticks)):
        axis.set_ticks([at for at, _ in ticks], [text for _, text in ticks])
    axes.set(xlabel=_short(panel.x_label, 44), xlim=panel.x_span, ylim=(0, panel.y_ticks[-1][0]))
    axes.yaxis.grid(True, clip_on=False)
