"""The aftermath: bandages, healing, rest and repair."""

from typing import Any

import click

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Heal, Repair, Rest, Staunch, Wake
from balafre.cli import formulas, options
from balafre.cli.entries import play
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.rules.terms import GRADE_NAMES


@command("staunch")
@options.character("names", nargs=-1, required=True)
@options.at()
def staunch(session: Session, names: tuple[str, ...], at: str | None) -> None:
    play(session, Staunch(at=at, names=names))


@command("heal")
@options.character()
@click.argument("points", nargs=-1)
@options.at()
@click.option("--wound", "--blessure", "wound", shell_complete=options.terms(lambda _: GRADE_NAMES))
@click.option("--both", "--les-deux", "both", is_flag=True)
def heal(session: Session, points: tuple[str, ...], **fields: Any) -> None:
    if points and formulas.start((fields["name"], *points)) > 1:
        raise Refusal("cli.error.extra", usage=heal.usage(session.say))
    play(session, Heal(points="".join(points) or None, **fields))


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
