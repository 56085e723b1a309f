"""Playing a command, and printing an entry as a GM would say it."""

import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from msgspec.structs import replace

from balafre.campaign.command_table import row_of
from balafre.campaign.commands import Command
from balafre.campaign.journal import Expect, Played, Progress
from balafre.campaign.state import Entry
from balafre.cli.session import Session
from balafre.text.narration import MARKS, Narrator
from balafre.views.log import Line, played_json

if TYPE_CHECKING:
    from balafre.text.changes import Changes

_COLOURS = {
    "dies": "red", "falls": "red", "disabled": "red", "countdown": "red", "deadline": "red", "alert": "red",
    "suffocating": "red", "coma": "red", "due": "yellow", "outside": "yellow", "breaks": "yellow",
}  # fmt: skip
_MOST_DETAILED = 40
_STAGE_RULES = ("fight.order", "fight.stage")
_SECONDS_BETWEEN_NEWS = 0.4


def play(session: Session, command: Command, dry_run: bool = False, expect: Expect | None = None) -> Played:
    with _progress(session) as progress:
        if dry_run:
            played, line = session.campaign.preview(command, session.seed, progress)
        else:
            played, line = session.campaign.play(command, seed=session.seed, expect=expect, progress=progress)
    if not session.json:
        _print(session, played, line, dry_run)
    elif session.held is None:
        replayable = {"dry_run": True, "seed": played.entry.seed, "last_entry": played.before.head}
        session.print_json(played_json(played) | (replayable if dry_run else {}))
    return played


@contextmanager
def _progress(session: Session) -> Iterator[Progress]:
    """In a terminal, a long correction counts its entries on a line that is then wiped."""
    shown, due = "", monotonic() + _SECONDS_BETWEEN_NEWS

    def show(done: int, total: int) -> None:
        nonlocal shown, due
        if monotonic() >= due and sys.stderr.isatty():
            shown = session.say("brief.past.progress", done=done, total=total)
            due = monotonic() + _SECONDS_BETWEEN_NEWS
            print(shown, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)


def _print(session: Session, played: Played, line: Line, dry_run: bool) -> None:
    say, entry = session.say, played.entry
    narrator = Narrator(say, played.after.rules)
    number = say("cli.dry-run") if dry_run else say("cli.entry", entry=entry.id)
    corrects = row_of(entry).correction
    headline = narrator.opening(line) if corrects else narrator.summary(line)
    lines = [f"{session.style(number, dim=True)}  {session.style(headline, bold=True)}"]
    if corrects:
        from balafre.text.changes import corrected_changes

        with session.campaign.writer.reading() as store:
            lines += difference_lines(session, corrected_changes(say, store, played))
        lines += [session.style(f"  {text}", "yellow") for text in narrator.consequences(entry)]
    else:
        # The headline has said all there is to say of the stage and the order.
        kept = (each for each in entry.steps if each.rule not in _STAGE_RULES or each.form == "rolled")
        entry = replace(entry, steps=tuple(kept))
        lines += step_lines(session, narrator, entry)
        if session.held is None:
            lines += legend(session, {step.provenance for step in entry.steps})
    if dry_run:
        key = "-dice" if entry.dice else "-correction" if corrects else "-note"
        hint = say(f"cli.dry-run{key}", seed=str(entry.seed), last=played.before.head)
        lines.append(session.style(hint, dim=True))
    elif session.held is None and any(step.form == "due" for step in entry.steps):
        lines.append(session.style(say("cli.check-hint"), dim=True))
    session.print("\n".join(lines))


def step_lines(session: Session, narrator: Narrator, entry: Entry) -> list[str]:
    """Each character's steps go under their name, unless the headline has only one to speak of."""
    details, lines = narrator.details(entry), []
    if row_of(entry).arrival and len(details) > 1:
        warned = [
            (told.name, text) for told in details for step, text in told.steps if step.form == "outside"
        ]
        return [session.style(f"  {name} — {text}", "yellow") for name, text in warned[:_MOST_DETAILED]]
    for told in details:
        if row_of(entry).time and len(details) > 1 and told.steps[0][0].form == "idle":
            continue
        headed = bool(told.name) and (len(details) > 1 or row_of(entry).time)
        if headed:
            lines.append(f"  {session.style(told.name, bold=True)}")
        for step, text in told.steps:
            mark = f" {session.style(MARKS[step.provenance], dim=True)}" if MARKS[step.provenance] else ""
            lines.append(f"{'    ' if headed else '  '}{session.style(text, _COLOURS.get(step.form))}{mark}")
    return lines


def legend(session: Session, used: Container[str]) -> list[str]:
    """What the marks of these provenances mean."""
    notes = [
        f"{mark} {session.say(f'status.provenance.{key}')}"
        for key, mark in MARKS.items()
        if mark and key in used
    ]
    return [session.style("  " + "  ".join(notes), dim=True)] if notes else []


def difference_lines(session: Session, changes: "Changes") -> list[str]:
    lines = []
    for name, rows in changes:
        lines.append(f"  {session.style(name, bold=True)}")
        lines += [
            f"    {session.say('cli.change', what=what, before=was, after=now)}" for what, was, now in rows
        ]
    return lines or [f"  {session.say('brief.entry.same')}"]


def log_line(session: Session, narrator: Narrator, line: Line, width: int) -> str:
    notes, summary = narrator.marks(line), narrator.summary(line)
    struck = line.struck or bool(line.lost)
    number = session.style(str(line.entry.id).rjust(width), dim=True)
    return f"{number}  {session.style(summary, dim=struck)}" + "".join(f" [{note}]" for note in notes)
