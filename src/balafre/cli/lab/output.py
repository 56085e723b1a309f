"""Where the lab's answers go: the terminal, JSON, a CSV file, a chart."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.text import Text

from balafre.base.files import os_refusal, write_bytes
from balafre.base.refusal import Refusal
from balafre.cli import tables
from balafre.cli.framework import FILE, Decorator, several
from balafre.cli.session import Session

if TYPE_CHECKING:
    from balafre.lab.results import Answer
    from balafre.rules.ruleset.model import Rules
    from balafre.text.lab.reports import Report

_SUFFIXES = {"csv": (".csv",), "plot": (".svg", ".png")}
# How a file that the lab wrote begins: no other is ever overwritten.
_MARKS = {"csv": rb"\A\xef\xbb\xbf[^\r]+(low[,;]high|minimum;maximum)\r\n", "plot": rb"Balafre odds lab"}


def _writable(_context: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    """Known before the run, which may be long."""
    if path is None:
        return None
    if path.suffix.lower() not in (suffixes := _SUFFIXES[str(param.name)]):
        raise Refusal("lab.error.suffix", path=path, choices=suffixes)
    try:
        with path.open("rb") as file:
            head = file.read(2_000)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and path.parent.is_dir():
            return path
        raise os_refusal(error, path) from None
    if head and not re.search(_MARKS[str(param.name)], head):
        raise Refusal("lab.error.not-ours", path=path)
    return path


def outputs() -> Decorator:
    return several(
        click.option("--csv", type=FILE, callback=_writable),
        click.option("--plot", "--graphique", "plot", type=FILE, callback=_writable),
    )


def deliver(
    session: Session, rules: "Rules", answer: "Answer", report: "Report", csv: Path | None, plot: Path | None
) -> None:
    from balafre.lab.serialising import document

    if csv:
        from balafre.exchange.rosters.cells import as_text
        from balafre.text.lab.csv_file import answer_csv

        write_bytes(csv, answer_csv(session.say, rules, answer, as_text), overwrite=True)
    if plot:
        from balafre.render.lab.layout import poster
        from balafre.render.lab.painting import png, svg
        from balafre.render.lab.panels import panels

        drawing = poster(report, panels(session.say, rules, answer))
        drawn = png(drawing) if plot.suffix.lower() == ".png" else svg(drawing).encode()
        write_bytes(plot, drawn, overwrite=True)
    if session.json:
        session.print_json(document(answer))
        return
    grids = [
        part
        for grid in report.grids
        for part in ("", Text(grid.title, "bold"), tables.table(*grid[1:], right=range(1, len(grid.headers))))
    ]
    written = [session.say("lab.run.written", path=path) for path in (csv, plot) if path]
    notes = [Text(note, "dim") for note in report.notes]
    heading = [Text(report.title, "bold"), *(Text(line, "dim") for line in (report.context, *report.cast))]
    tables.show(session, *heading, *grids, "", Text(report.headline, "bold"), *notes, *written)
