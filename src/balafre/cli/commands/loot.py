"""Handing over armour and weapons."""

from typing import Any

import click

from balafre.campaign.commands import Give
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import command
from balafre.cli.session import Session
from balafre.rules.character import PIECES, SUIT
from balafre.rules.loot import NAMELESS
from balafre.rules.terms import FIELDS

_ITEMS = options.terms(lambda _: {item: FIELDS[item] for item in (SUIT, *PIECES, NAMELESS)})


@command("give")
@options.character("giver")
@options.character("taker")
@click.argument("item", nargs=-1, required=True, shell_complete=options.either(_ITEMS, options.WEAPONS))
@options.field("skill")
def give(session: Session, item: tuple[str, ...], **fields: Any) -> None:
    play(session, Give(item=" ".join(item), **fields))
