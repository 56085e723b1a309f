"""Parameters that several commands share, with their shell completion."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import click

from balafre.base.names import Named, fold
from balafre.base.refusal import Refusal
from balafre.cli.framework import PAIR, PERCENT, WHOLE, Decorator, session_of, several
from balafre.cli.session import Session
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import PERCENTAGES
from balafre.rules.terms import DAMAGE_TYPES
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


NAMES = _completer(
    lambda session: [each.name.replace(" ", "-") for each in session.journal.state.cast.values()]
)
LOCATIONS = terms(
    lambda rules: {key: at for body in rules.bodies.values() for key, at in body.locations.items()}
)


def character(name: str = "name", **more: Any) -> Decorator:
    return click.argument(name, shell_complete=NAMES, **more)


def at() -> Decorator:
    return click.option("--at", "--loc", "at", shell_complete=LOCATIONS)


def damage() -> Decorator:
    return click.option("--damage", "--degats", "damage")


def damage_type() -> Decorator:
    return click.option("--type", shell_complete=terms(lambda _: DAMAGE_TYPES))


def armour() -> Decorator:
    return click.option("--armour", "--armure", "armour", shell_complete=terms(lambda rules: rules.armours))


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
    field = flag.replace("-", "_")
    return click.option(*names, field, type=PERCENT if field in PERCENTAGES else WHOLE)


def switch(flag: str, french: str) -> Decorator:
    """On, off, or `None` when neither is given."""
    return click.option(
        f"--{flag}/--no-{flag}", f"--{french}/--non-{french}", flag.replace("-", "_"), default=None
    )


def sheet() -> Decorator:
    """One option for each field of `SheetFields`."""
    return several(
        whole("con"),
        whole("ste", "sté"),
        armour(),
        click.option("--body", "--corps", "body", shell_complete=terms(lambda rules: rules.bodies)),
        switch("npc", "pnj"),
        switch("minor", "figurant"),
        switch("hidden", "cache"),
        whole("spl-modifier", "mod-spl"),
        whole("shield", "bouclier"),
        whole("ced-bonus", "bonus-ced"),
        whole("ca-bonus", "bonus-ca"),
        whole("resistance"),
        whole("perception"),
        whole("spl"),
        whole("skill", "competence"),
        damage(),
        damage_type(),
    )
