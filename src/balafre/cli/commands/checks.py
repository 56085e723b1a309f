"""Asking for checks, and answering them."""

from typing import Any

import click

from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Ask, RollChecks
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import command
from balafre.cli.session import Session
from balafre.rules.terms import ANSWERS, FIELDS, MEANS


@command("ask")
@options.character("words", nargs=-1, required=True)
@options.field("skill")
@click.option("--with", "--avec", "using", shell_complete=options.terms(lambda _: MEANS))
@options.whole("modifier", "modificateur")
def ask(session: Session, words: tuple[str, ...], modifier: int | None, **fields: Any) -> None:
    if not words[1:] and fold(words[0]) in (fold(each.name) for each in session.journal.state.cast.values()):
        raise Refusal("cli.error.missing", what=FIELDS["label"], usage=ask.usage(session.say))
    play(session, Ask(words[-1], words[:-1], modifier=modifier or 0, **fields))


@command("check")
@options.character()
@click.argument("answer", shell_complete=options.terms(lambda _: ANSWERS))
def check(session: Session, name: str, answer: str) -> None:
    play(session, Answer(name, answer))


@command("checks")
@options.character("names", nargs=-1)
def checks(session: Session, names: tuple[str, ...]) -> None:
    play(session, RollChecks(names))
