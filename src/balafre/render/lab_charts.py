"""The lab's answers as charts. A file has all of an answer's panels; the page shows them one by one."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from balafre.lab.results import Answer
from balafre.render.lab_panels import LIGHT, Painter, Palette, Panel, short
from balafre.rules.model import Rules
from balafre.text.lab_reports import Report
from balafre.text.language import Language

_CREATOR = "Balafre odds lab"
_WIDTH = 4.4


def chart(say: Language, rules: Rules, answer: Answer, report: Report, kind: str) -> bytes:
    """`kind` is `svg` or `png`. The last panel has the right-hand column to itself."""
    *left, right = Painter(say, rules, LIGHT).panels(answer)
    heights = [panel.height for panel in left]
    with _style(LIGHT):
        figure = Figure((2 * _WIDTH + 0.6, max(sum(heights), right.height) + 0.7), layout="constrained")
        heading, body = figure.subfigures(2, 1, False, height_ratios=[0.7, figure.get_figheight() - 0.7])[
            :, 0
        ]
        heading.text(0.008, 0.85, short(report.title, 70), size=14, weight="bold", va="top")
        heading.text(0.008, 0.42, short(report.context, 130), size=9, color=LIGHT.muted, va="top")
        first, second = body.subfigures(1, 2, wspace=0.04)
        stacked = first.subfigures(len(left), 1, height_ratios=heights, squeeze=False)[:, 0]
        for place, panel in zip([*stacked, second], [*left, right], strict=True):
            _paint(place, panel)
        return _saved(figure, kind)


def pictures(say: Language, rules: Rules, answer: Answer, palette: Palette) -> dict[str, bytes]:
    """An SVG for each panel, by title, on a transparent ground."""
    found = {}
    for panel in Painter(say, rules, palette).panels(answer):
        with _style(palette._replace(paper="none")):
            figure = Figure((_WIDTH, panel.height), layout="constrained")
            _paint(figure, panel)
            found[panel.title] = _saved(figure, "svg")
    return found


@contextmanager
def _style(palette: Palette) -> Iterator[None]:
    style: dict[Any, Any] = {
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
        "figure.facecolor": palette.paper,
        "grid.color": palette.line,
        "text.color": palette.ink,
        "ytick.labelcolor": palette.ink,
        **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), palette.muted),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "axes.spines.left", "ytick.left"), False),
    }
    with warnings.catch_warnings(), matplotlib.rc_context():
        # A letter that the font lacks is drawn by the SVG's reader, or shown as a box in a PNG.
        warnings.simplefilter("ignore", UserWarning)
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(style)
        yield


def _paint(place: Any, panel: Panel) -> None:
    place.suptitle(fill(panel.title, 42), x=0.015, ha="left", size=11, weight="bold")
    panel.draw(place.subplots())


def _saved(figure: Figure, kind: str) -> bytes:
    file = BytesIO()
    metadata = {"Creator": _CREATOR, "Date": None} if kind == "svg" else {"Software": _CREATOR}
    figure.savefig(file, format=kind, dpi=150, metadata=metadata)
    return file.getvalue()
