"""Creating a campaign and keeping its cast."""

import os
from typing import Any

import click

from balafre.base.numbers import parse_whole
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Add, Edit, Remove, Reveal
from balafre.campaign.journal import Journal
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import PAIR, among, command
from balafre.cli.session import Session
from balafre.rules.sheets import CLEARABLE, score_field
from balafre.rules.terms import EDITIONS, STATES

Pairs = tuple[tuple[str, str], ...]


@command("new")
@click.option("--rules", "--regles", "rules", default="pools", shell_complete=among(EDITIONS))
@options.settings()
def new(session: Session, rules: str, settings: Pairs) -> None:
    from balafre.rules.ruleset.loading import load_rules, with_settings

    chosen = with_settings(load_rules(rules), dict(settings))
    with session.creating() as path:
        if os.path.lexists(path):
            raise Refusal("cli.error.campaign-exists", path=path)
        Journal.create(path, chosen).close()
    text = session.say("cli.created", path=path, edition=chosen.edition, flag=score_field(chosen))
    session.answer({"file": str(path), "edition": chosen.edition}, text)


@command("add")
@click.argument("name")
@options.sheet()
@options.whole("count", "nombre")
def add(session: Session, **fields: Any) -> None:
    play(session, Add(**fields))


@command("edit")
@options.character()
@click.option("--name", "--nom", "--rename", "rename")
@options.sheet()
@click.option("--clear", "--effacer", "clear", multiple=True, shell_complete=among(CLEARABLE))
@click.option("--hp", "--pv", "hp", metavar="N")
@click.option("--state", "--etat", "state", shell_complete=options.terms(lambda _: STATES))
@click.option("--pool", "--reserve", "pools", type=PAIR, multiple=True, metavar="LOC=N")
@click.option("--wounds", "--blessures", "wounds", type=PAIR, multiple=True, metavar="LOC=L,S,C")
@click.option("--pd", multiple=True, metavar="[PIECE=]N")
@click.option("--disable", "--neutraliser", "disable", multiple=True, shell_complete=options.LOCATIONS)
@click.option("--enable", "--rendre", "enable", multiple=True, shell_complete=options.LOCATIONS)
@click.option("--reopen", "--rouvrir", "reopen", multiple=True, shell_complete=options.LOCATIONS)
@click.option("--drop-checks", "--sans-tests", "drop_checks", is_flag=True)
@click.option("--note")
def edit(session: Session, pools: Pairs, wounds: Pairs, pd: tuple[str, ...], **fields: Any) -> None:
    pieces = {piece: parse_whole(left) for piece, _, left in (given.rpartition("=") for given in pd)}
    counts = {location: _counts(given) for location, given in wounds}
    play(session, Edit(pools=dict(pools), wounds=counts, pd=pieces, **fields))


def _counts(typed: str) -> tuple[int, int, int]:
    if typed.count(",") != 2:
        raise Refusal("cli.error.wound-counts", typed=typed)
    light, serious, critical = map(parse_whole, typed.split(","))
    return light, serious, critical


@command("remove")
@options.character("names", nargs=-1, required=True)
def remove(session: Session, names: tuple[str, ...]) -> None:
    play(session, Remove(names=names))


@command("reveal")
@options.character("names", nargs=-1, required=True)
@click.option("--hide", "--cacher", "hide", is_flag=True)
def reveal(session: Session, names: tuple[str, ...], hide: bool) -> None:
    play(session, Reveal(names, hide))
