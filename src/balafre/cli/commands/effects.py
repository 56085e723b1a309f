"""Laying and lifting an effect."""

from typing import Any

import click

from balafre.base.refusal import Refusal
from balafre.campaign.commands import SetEffect
from balafre.campaign.handlers.effects import from_preset
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import PERCENT, command
from balafre.cli.session import Session


@command("effect")
@click.argument(
    "words", nargs=-1, required=True, shell_complete=options.either(options.NAMES, options.EFFECTS)
)
@options.whole("turns", "tours")
@options.whole("days", "jours")
@options.damage_type()
@options.whole("ca")
@options.whole("ced")
@click.option("--penalty", "--malus", "penalty", type=PERCENT)
@click.option("--lose", "--perte", "lose")
@click.option("--gain")
@click.option("--helpless", "--sans-defense", "helpless", is_flag=True)
@click.option("--preset", "--modele", "preset", is_flag=True)
@click.option("--end", "--fin", "end", is_flag=True)
def effect(session: Session, words: tuple[str, ...], preset: bool, **fields: Any) -> None:
    names, label = words[:-1], words[-1]
    if not names:
        raise Refusal("cli.error.effect-words", usage=effect.usage(session.say))
    laid = SetEffect(names, label, **fields)
    play(session, from_preset(session.journal.state.rules, laid, session.say.code) if preset else laid)
