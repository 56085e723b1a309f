"""Laying and lifting an effect."""

from typing import Any

import click
from msgspec.structs import asdict

from balafre.base.names import pick
from balafre.base.refusal import Refusal
from balafre.campaign.commands import SetEffect
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import PERCENT, command
from balafre.cli.session import Session
from balafre.rules import effects
from balafre.rules.terms import FIELDS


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
    if preset:
        usual = _preset(session, label)
        label = usual.pop("name")
        given = {key: value for key, value in fields.items() if value is not None and value is not False}
        if "turns" in given or "days" in given:
            usual |= {"turns": None, "days": None}
        fields = given if fields["end"] else {key: value for key, value in usual.items() if value} | given
    play(session, SetEffect(names, label, **fields))


def _preset(session: Session, typed: str) -> dict[str, Any]:
    """Asked for in either language, and labelled in the session's."""
    rules = session.journal.state.rules
    return asdict(effects.presets(rules, session.say.code)[pick(typed, rules.effects, FIELDS["effect"])])
