"""Tables for the terminal. Cells are `Text`, never markup, so users' words stay words."""

import shutil
import sys
from collections.abc import Iterable
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from balafre.cli.session import Session

_PIPE_WIDTH = 400


def table(headers: Iterable[str], rows: Iterable[Iterable[str | Text]], right: Iterable[int] = ()) -> Table:
    """`right` lists the columns of numbers."""
    built = Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="bold", collapse_padding=True
    )
    for index, header in enumerate(headers):
        built.add_column(Text(header), justify="right" if index in right else "left", overflow="fold")
    for row in rows:
        built.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    return built


def show(session: Session, *parts: RenderableType) -> None:
    """Into a pipe, nothing is wrapped or coloured."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    paper = StringIO()
    console = Console(
        file=paper,
        width=width,
        force_terminal=session.colour,
        color_system="standard" if session.colour else None,
    )
    for part in parts:
        console.print(Text(part) if isinstance(part, str) else part)
    session.print("\n".join(line.rstrip() for line in paper.getvalue().splitlines()))
