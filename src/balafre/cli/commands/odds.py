"""Exact odds: one armour, or all of them."""

from pathlib import Path
from typing import Any

import click

from balafre.cli import options
from balafre.cli.framework import Decorator, command, several
from balafre.cli.lab.output import deliver, outputs
from balafre.cli.lab.progress import progress
from balafre.cli.session import Session
from balafre.lab import budgets
from balafre.lab.volley import TARGET_FIELDS, Volley, ask, edition_of
from balafre.rules.ruleset.loading import load_rules, with_settings


def _question(*armour: Decorator) -> Decorator:
    return several(
        options.whole("con"),
        options.whole("ste", "sté"),
        options.damage(),
        options.damage_type(),
        *armour,
        options.whole("skill", "competence"),
        options.whole("modifier", "modificateur"),
        click.option("--at", "--localisation", "at"),
        click.option("--aim", "--viser", "aim", shell_complete=options.LOCATIONS),
        options.whole("blows", "coups"),
        click.option("--minor", "--figurant", "minor", is_flag=True),
        click.option("--body", "--corps", "body", shell_complete=options.terms(lambda rules: rules.bodies)),
        *map(options.field, TARGET_FIELDS),
        click.option("--rules", "--regles", "rules", metavar="R"),
        options.settings(),
        outputs(),
    )


def _volley(
    default_blows: int,
    blows: int | None,
    at: str | None,
    modifier: int | None,
    aim: str | None,
    rules: str | None,
    settings: tuple[tuple[str, str], ...],
    **fields: Any,
) -> Volley:
    chosen = with_settings(load_rules(rules or edition_of(fields)), dict(settings))
    return ask(chosen, fields, default_blows if blows is None else blows, at, modifier, aim)


@command("odds", section="lab")
@_question(options.armour())
def exact(session: Session, csv: Path | None, plot: Path | None, **question: Any) -> None:
    volley = _volley(budgets.DEFAULT_BLOWS, **question)
    from balafre.lab.odds import odds
    from balafre.text.lab.volley_reports import odds_report

    with progress(session) as shown:
        answer = odds(volley, session.seed, shown)
    deliver(session, volley.rules, answer, odds_report(session.say, volley, answer), csv, plot)


@command("armours", section="lab")
@_question()
def armours(session: Session, csv: Path | None, plot: Path | None, **question: Any) -> None:
    volley = _volley(budgets.DEFAULT_ARMOUR_BLOWS, **question)
    from balafre.lab.odds import rank_armours
    from balafre.text.lab.volley_reports import armours_report

    with progress(session) as shown:
        answer = rank_armours(volley, session.seed, shown)
    deliver(session, volley.rules, answer, armours_report(session.say, volley, answer), csv, plot)
