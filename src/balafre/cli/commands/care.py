"""The aftermath: bandages, healing, rest and repair."""

from typing import Any

import click

from balafre.campaign.commands import Heal, Repair, Rest, Staunch, Wake
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.rules.terms import GRADE_NAMES


@command("staunch")
@options.character()
@options.at()
def staunch(session: Session, name: str, at: str | None) -> None:
    play(session, Staunch(name, at))


@command("heal")
@options.character()
@click.argument("points", required=False)
@options.at()
@click.option("--wound", "--blessure", "wound", shell_complete=options.terms(lambda _: GRADE_NAMES))
def heal(session: Session, **fields: Any) -> None:
    play(session, Heal(**fields))


@command("wake")
@options.character()
def wake(session: Session, name: str) -> None:
    play(session, Wake(name))


@command("rest")
@click.argument("days", type=WHOLE)
@options.character("names", nargs=-1)
def rest(session: Session, days: int, names: tuple[str, ...]) -> None:
    play(session, Rest(days, names))


@command("repair")
@options.character()
@click.argument("pd", type=WHOLE, required=False)
def repair(session: Session, name: str, pd: int | None) -> None:
    play(session, Repair(name, pd))
