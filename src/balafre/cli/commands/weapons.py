"""Giving, changing and dropping a weapon."""

from typing import Any

import click

from balafre.campaign.commands import SetWeapon
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import command
from balafre.cli.session import Session
from balafre.rules.terms import HANDS


@command("weapon")
@options.character()
@click.argument("weapon", shell_complete=options.WEAPONS)
@options.field("skill")
@options.damage()
@options.damage_type()
@click.option("--hands", "--mains", "hands", shell_complete=options.terms(lambda _: HANDS))
@click.option("--effect", "--effet", "effect", shell_complete=options.terms(lambda rules: rules.effects))
@click.option("--drop", "--lacher", "drop", is_flag=True)
def weapon(session: Session, **fields: Any) -> None:
    play(session, SetWeapon(**fields))
