"""The aftermath: bandages, healing, rest and repair."""

from typing import Any

import click

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Heal, Repair, Rest, Staunch, Wake
from balafre.cli import formulas, options
from balafre.cli.entries import play
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.rules.terms import GRADE_NAMES, PACES


@command("staunch")
@options.character("names", nargs=-1, required=True)
@options.at()
@options.helper()
@click.option("--roll", "--jet", "roll")
def staunch(session: Session, **fields: Any) -> None:
    play(session, Staunch(**fields))


@command("heal")
@options.character()
@click.argument("points", nargs=-1)
@options.at()
@click.option("--wound", "--blessure", "wound", shell_complete=options.terms(lambda _: GRADE_NAMES))
@click.option("--both", "--les-deux", "both", is_flag=True)
@click.option("--everywhere", "--partout", "everywhere", is_flag=True)
@options.helper()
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
@click.option("--pace", "--rythme", "pace", shell_complete=options.terms(lambda _: PACES))
def rest(session: Session, **fields: Any) -> None:
    play(session, Rest(**fields))


@command("repair")
@options.character()
@click.argument("pd", type=WHOLE, required=False)
def repair(session: Session, name: str, pd: int | None) -> None:
    play(session, Repair(name, pd))
