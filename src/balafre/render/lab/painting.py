"""A drawing as SVG, for the page or a file, or as PNG. Neither knows what the shapes stand for."""

import warnings
from html import escape
from io import BytesIO

from balafre.render.lab.shapes import DOT_RADIUS, PAINTS, Area, Dot, Drawing, Label, Shape, Stroke

_CREATOR = "Balafre odds lab"
_FONTS = "'Segoe UI', 'Noto Sans', Helvetica, Arial, sans-serif"
# At 72 dots an inch, Matplotlib's points are the drawing's pixels.
_DPI, _ZOOM = 72, 2
_ALIGNS = {"start": "left", "middle": "center", "end": "right"}


def _element(shape: Shape) -> str:
    paint = (
        f'class="{shape.paint}" {"stroke" if isinstance(shape, Stroke) else "fill"}="{PAINTS[shape.paint]}"'
    )
    if isinstance(shape, Dot):
        return f'<circle {paint} cx="{shape.at[0]:.1f}" cy="{shape.at[1]:.1f}" r="{DOT_RADIUS}"/>'
    if isinstance(shape, Label):
        font = f'font-size="{shape.size}"' + ' font-weight="700"' * shape.bold
        place = f'x="{shape.at[0]:.1f}" y="{shape.baseline:.1f}" text-anchor="{shape.anchor}"'
        return f"<text {paint} {place} {font}>{escape(shape.text)}</text>"
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    if isinstance(shape, Area):
        return f'<polygon {paint} points="{points}" opacity="{shape.opacity:.2g}"/>'
    dashes = ' stroke-dasharray="4 3"' * shape.dashed
    return f'<polyline {paint} points="{points}" fill="none" stroke-width="{shape.width}"{dashes}/>'


def svg(drawing: Drawing) -> str:
    width, height = round(drawing.width), round(drawing.height)
    root = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="{_FONTS}" role="img" aria-label="{escape(drawing.title)}">'
    )
    return "\n".join([f"<!-- {_CREATOR} -->", root, *map(_element, drawing.shapes), "</svg>\n"])


def png(drawing: Drawing) -> bytes:
    """Matplotlib brings its own font, so the picture is the same on every machine."""
    import matplotlib.style
    from matplotlib.figure import Figure

    file = BytesIO()
    # A letter that the font lacks is shown as a box, with no warning.
    with warnings.catch_warnings(action="ignore", category=UserWarning), matplotlib.style.context("default"):
        figure = Figure((drawing.width / _DPI, drawing.height / _DPI))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
        axes.set_axis_off()
        for rank, shape in enumerate(drawing.shapes):
            colour = PAINTS[shape.paint]
            match shape:
                case Area(points, _, opacity):
                    axes.fill(*zip(*points, strict=True), c=colour, alpha=opacity, lw=0, zorder=rank)
                case Stroke(points, _, width, dashed):
                    line = "--" if dashed else "-"
                    axes.plot(*zip(*points, strict=True), line, c=colour, lw=width, zorder=rank)
                case Dot(at):
                    axes.plot(*at, "o", c=colour, ms=2 * DOT_RADIUS, mew=0, zorder=rank)
                case Label((x, _), text, anchor, _, size, bold):
                    font = {"size": size, "weight": "bold" if bold else "normal", "ha": _ALIGNS[anchor]}
                    axes.text(x, shape.baseline, text, font, c=colour, parse_math=False, zorder=rank)
        figure.savefig(file, format="png", dpi=_DPI * _ZOOM, metadata={"Software": _CREATOR})
    return file.getvalue()
