"""Parameters that several commands share, with their shell completion."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import click

from balafre.base.names import Named, fold
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.cli.framework import PAIR, PERCENT, WHOLE, Decorator, session_of, several
from balafre.cli.session import Session
from balafre.rules.character import Character
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import PERCENTAGES, choices
from balafre.text.settings import setting_ids

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _completer(words: Callable[[Session], Iterable[str]]) -> Completer:
    def complete(context: click.Context, _param: click.Parameter, typed: str) -> list[str]:
        with suppress(Refusal):
            return [
                word
                for word in dict.fromkeys(words(session_of(context)))
                if fold(word).startswith(fold(typed))
            ]
        return []

    return complete


def either(*completers: Completer) -> Completer:
    return lambda *asked: [word for complete in completers for word in complete(*asked)]


def terms(table: Callable[[Rules], Mapping[str, Named]]) -> Completer:
    """Hyphens stand for spaces, which spares the quotes."""

    def words(session: Session) -> Iterable[str]:
        from balafre.rules.ruleset.loading import preset

        rules = session.journal.state.rules if session.path.exists() else preset("pools")
        french = session.say.code == "fr"
        return [
            named.fr.replace(" ", "-").replace("’", "-") if french else key
            for key, named in table(rules).items()
        ]

    return _completer(words)


def _hyphenated(names: Iterable[str]) -> list[str]:
    return [name.replace(" ", "-") for name in names]


def _cast(session: Session) -> Iterable[Character]:
    return session.journal.state.cast.values()


NAMES = _completer(lambda session: _hyphenated(each.name for each in _cast(session)))
ENCOUNTERS = _completer(lambda session: _hyphenated(stage.encounters(session.journal.state)))
WEAPONS = _completer(
    lambda session: _hyphenated(w.name for each in _cast(session) for w in each.sheet.named_weapons)
)
EFFECTS = _completer(lambda session: _hyphenated(e.name for each in _cast(session) for e in each.effects))
LOCATIONS = terms(
    lambda rules: {key: at for body in rules.bodies.values() for key, at in body.locations.items()}
)


def character(name: str = "name", **more: Any) -> Decorator:
    return click.argument(name, shell_complete=NAMES, **more)


def at() -> Decorator:
    return click.option("--at", "--loc", "at", shell_complete=LOCATIONS)


def damage() -> Decorator:
    return field("damage")


def damage_type() -> Decorator:
    return field("type")


def armour() -> Decorator:
    return field("armour")


def ignore_armour() -> Decorator:
    return click.option("--ignore-armour", "--sans-armure", "ignore_armour", is_flag=True)


def dry_run() -> Decorator:
    return click.option("--dry-run", "--essai", "dry_run", is_flag=True)


def settings() -> Decorator:
    return click.option(
        "--set",
        "--regler",
        "settings",
        type=PAIR,
        multiple=True,
        callback=lambda _context, _param, pairs: tuple(setting_ids(*pair) for pair in pairs),
    )


def whole(flag: str, french: str = "") -> Decorator:
    names = [f"--{name}" for name in (flag, french) if name]
    name = flag.replace("-", "_")
    return click.option(*names, name, type=PERCENT if name in (*PERCENTAGES, "modifier", "ced") else WHOLE)


def switch(flag: str, french: str) -> Decorator:
    """On, off, or `None` when neither is given."""
    return click.option(
        f"--{flag}/--no-{flag}", f"--{french}/--non-{french}", flag.replace("-", "_"), default=None
    )


def _factors(_context: click.Context, _param: click.Parameter, pairs: Iterable[tuple[str, str]]) -> object:
    return dict(pairs) or None


def helper() -> Decorator:
    return click.option("--by", "--par", "by", shell_complete=NAMES)


def field(name: str) -> Decorator:
    """The option for one field of the sheet."""
    described, flag = SHEET_FIELDS[name], name.replace("_", "-")
    if described.kind == "whole":
        return whole(flag, described.flag)
    if described.kind == "switch":
        return switch(flag, described.flag)
    flags = [f"--{each}" for each in (flag, described.flag) if each]
    if described.kind == "factors":
        return click.option(*flags, name, type=PAIR, multiple=True, metavar="TYPE=N", callback=_factors)
    listed = terms(lambda rules: choices(rules, name)) if described.kind == "choice" else None
    return click.option(*flags, name, shell_complete=ENCOUNTERS if name == "encounter" else listed)


def sheet() -> Decorator:
    """The name is an argument, and weapons have a command of their own."""
    return several(*(field(name) for name in SHEET_FIELDS if name not in ("name", "weapons")))
