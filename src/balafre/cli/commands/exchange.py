"""Rosters and campaigns in; the campaign, its cast or its story out; a safe copy."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from balafre.base.files import read_bytes, write_bytes
from balafre.base.refusal import Refusal, located
from balafre.campaign.commands import Import
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import FILE, command
from balafre.cli.session import Session
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit

_EXPORTS = (".json", ".csv", ".md")


@command("import", section="exchange")
@click.argument("path", type=FILE)
@click.option("--encoding", "--encodage", "encoding")
@click.option("--sheet", "--feuille", "sheets", multiple=True)
@options.field("encounter")
@options.dry_run()
def import_(session: Session, path: Path, dry_run: bool, **choices: Any) -> None:
    if path.suffix.lower() != ".json":
        _import_roster(session, path, dry_run, choices)
    elif any(choices.values()):
        raise Refusal("exchange.error.roster-only")
    else:
        _import_campaign(session, path, dry_run)


def _import_roster(session: Session, path: Path, dry_run: bool, choices: dict[str, Any]) -> None:
    from balafre.exchange.rosters.reader import read_roster

    state = session.journal.state
    roster = read_roster(read_bytes(path), str(path), state, **choices)
    for note in roster.notes:
        session.warn(session.say.refusal(note))
    if len(roster.sheets) > len(roster.read) and not choices["sheets"]:
        session.warn(session.say("exchange.import.other-sheet"))
    if problems := roster.problems:
        # All on the way out at once; the refusal that follows sums them up.
        session.warn("\n".join(map(session.say.refusal, problems)))
        raise Refusal("exchange.error.problems", path=path, count=len(problems))
    if dry_run and not session.json:
        _show_sheets(session, state.rules, roster.characters)
    play(session, Import(roster.characters), dry_run)


def _show_sheets(session: Session, rules: Rules, recruits: Iterable[Recruit]) -> None:
    from balafre.cli import tables
    from balafre.text.sheet_rows import sheets_grid

    grid = sheets_grid(session.say, rules, recruits)
    tables.show(session, tables.table(grid.headers, grid.rows))


def _import_campaign(session: Session, path: Path, dry_run: bool) -> None:
    from balafre.exchange.archive.campaign_json import ARCHIVE_BYTES, must_be_new, read_campaign

    with session.creating() as target:
        must_be_new(target)
        data = read_bytes(path, ARCHIVE_BYTES)
        with located("in-file", path=path):
            journal = read_campaign(data)
        with closing(journal):
            if not dry_run:
                journal.copy_to(target)
            state = journal.state
    counts = {"entries": state.head, "characters": len(state.cast)}
    session.answer(
        {"file": str(target), "edition": state.rules.edition} | ({"dry_run": True} if dry_run else {}),
        session.say("exchange.import.sound" if dry_run else "exchange.import.done", path=target, **counts),
    )


@command("export", section="exchange")
@click.argument("path", type=FILE)
@click.option("--all", "--tout", "whole", is_flag=True)
@options.whole("fight", "combat")
@click.option("--force", "--ecraser", "force", is_flag=True)
def export(session: Session, path: Path, whole: bool, fight: int | None, force: bool) -> None:
    from balafre.exchange.archive.campaign_json import export_campaign
    from balafre.exchange.markdown import fight_markdown
    from balafre.exchange.rosters.cast_csv import cast_csv

    journal, suffix = session.journal, path.suffix.lower()
    if suffix not in _EXPORTS:
        raise Refusal("exchange.error.extension", path=path)
    if fight is not None and (whole or suffix != ".md"):
        raise Refusal("exchange.error.fight-only")
    session.may_write(path, force)
    if suffix == ".json":
        data = export_campaign(journal)
    elif suffix == ".csv":
        data = cast_csv(journal.state, session.say)
    else:
        data = fight_markdown(journal, session.say, whole, fight).encode()
    write_bytes(path, data, overwrite=force)
    session.answer({"file": str(path)}, session.say(f"exchange.export.done{suffix}", path=path))


@command("backup", section="exchange")
@click.argument("path", type=FILE)
def backup(session: Session, path: Path) -> None:
    session.journal.copy_to(path)
    session.answer({"file": str(path)}, session.say("exchange.backup.done", path=path))
