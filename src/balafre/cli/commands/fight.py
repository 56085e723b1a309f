"""Blows, checks and turns."""

import re
from typing import Any

import click

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Attack, Fight, Finish, Hit, Turn
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.rules.terms import ANSWERS, HELPLESS

_SIGNS = ("+", "-", "−")
_DICE = re.compile(r"\d|[dD][\d%]")


@command("hit")
@options.character("words", nargs=-1, required=True)
@options.damage_type()
@options.at()
@options.ignore_armour()
@options.dry_run()
def hit(session: Session, words: tuple[str, ...], dry_run: bool, **blow: Any) -> None:
    *targets, damage = words
    # `2d6 + 2` without quotes arrives as three words.
    while len(targets) > 1 and (damage.startswith(_SIGNS) or targets[-1].endswith(_SIGNS)):
        damage = targets.pop() + damage
    if not targets or (not _DICE.match(damage) and any(map(_DICE.match, targets[1:]))):
        raise Refusal("cli.error.hit-words", usage=hit.usage(session.say))
    play(session, Hit(tuple(targets), damage, **blow), dry_run)


@command("attack")
@options.character("attacker")
@options.character("target")
@click.option("--roll", "--jet", "roll", metavar="N")
@options.whole("skill", "competence")
@options.damage()
@options.damage_type()
@options.at()
@options.ignore_armour()
@options.dry_run()
def attack(session: Session, dry_run: bool, **fields: Any) -> None:
    play(session, Attack(**fields), dry_run)


@command("finish")
@options.character()
@click.argument("situation", shell_complete=options.terms(lambda _: HELPLESS))
@options.whole("penalty", "malus")
@click.option("--blind", "--aveugle", "blind", is_flag=True)
def finish(session: Session, **fields: Any) -> None:
    play(session, Finish(**fields))


@command("check")
@options.character()
@click.argument("answer", shell_complete=options.terms(lambda _: ANSWERS))
def check(session: Session, name: str, answer: str) -> None:
    play(session, Answer(name, answer))


@command("turn")
@click.argument("turns", type=WHOLE, default=1)
def turn(session: Session, turns: int) -> None:
    play(session, Turn(turns))


@command("fight")
@click.argument("title", nargs=-1)
def fight(session: Session, title: tuple[str, ...]) -> None:
    play(session, Fight(" ".join(title)))
