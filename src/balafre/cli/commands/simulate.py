"""Simulated fights: one scenario, one for each value of something, or as many foes as a risk allows."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from balafre.base.numbers import parse_number, parse_whole
from balafre.base.refusal import Refusal, located
from balafre.cli import options
from balafre.cli.framework import FILE, PAIR, WHOLE, Decorator, command, several
from balafre.cli.lab.output import deliver, outputs
from balafre.cli.lab.progress import progress
from balafre.cli.session import Session
from balafre.lab import budgets

if TYPE_CHECKING:
    from balafre.lab.scenario import Scenario

Pairs = tuple[tuple[str, str], ...]


def _question(*more: Decorator) -> Decorator:
    return several(
        click.argument("scenario", type=FILE, required=False),
        *more,
        click.option("--encounter", "--rencontre", "encounter", metavar="E"),
        click.option("--join", "--renfort", "join", is_flag=True),
        click.option("--flee", "--fuite", "flee", metavar="[K=]N", multiple=True),
        click.option("--aim", "--viser", "aim", metavar="[K=]L", multiple=True),
        click.option("--tend", "--panser", "tend", is_flag=True),
        click.option("--fights", "--combats", "fights", type=WHOLE, default=budgets.DEFAULT_FIGHTS),
        options.whole("threads", "fils"),
        options.settings(),
        outputs(),
    )


def _scenario(
    session: Session,
    scenario: Path | None,
    encounter: str | None,
    join: bool,
    flee: tuple[str, ...],
    aim: tuple[str, ...],
    tend: bool,
    settings: Pairs,
) -> "Scenario":
    from balafre.lab.scenario import with_tactics
    from balafre.lab.scenario_file import load_scenario
    from balafre.lab.variation import under
    from balafre.rules.ruleset.loading import with_settings
    from balafre.text.lab.casts import campaign_scenario

    if scenario and encounter is not None:
        raise Refusal("lab.error.file-or-encounter")
    with located("at-option", option="--flee"):
        pairs = [each.rpartition("=") for each in flee]
        shares = {side.strip(): parse_whole(share.removesuffix("%")) for side, _, share in pairs}
    fight = (
        load_scenario(scenario)
        if scenario
        else campaign_scenario(session.say, session.journal.state, encounter, joins=join)
    )
    aims = {who.strip(): place for who, _, place in (each.rpartition("=") for each in aim)}
    return with_tactics(under(fight, with_settings(fight.rules, dict(settings))), shares, tend, aims)


@command("simulate", section="lab")
@_question()
def one(
    session: Session, fights: int, threads: int | None, csv: Path | None, plot: Path | None, **asked: Any
) -> None:
    fight = _scenario(session, **asked)
    from balafre.lab.simulation.fights import simulate
    from balafre.text.lab.fight_reports import simulation_report

    with progress(session) as shown:
        answer = simulate(fight, fights, session.seed, threads, shown)
    deliver(session, fight.rules, answer, simulation_report(session.say, fight, answer), csv, plot)


@command("compare", section="lab")
@_question(click.option("--vary", "--varier", "vary", type=PAIR, multiple=True))
def several_values(
    session: Session,
    vary: Pairs,
    fights: int,
    threads: int | None,
    csv: Path | None,
    plot: Path | None,
    **asked: Any,
) -> None:
    from balafre.text.lab.sweeps import typed_sweep

    fight = _scenario(session, **asked)
    sweep = typed_sweep(fight, vary, Path())
    from balafre.lab.simulation.fights import compare
    from balafre.text.lab.fight_reports import comparison_report

    with progress(session) as shown:
        answer = compare(sweep, fights, session.seed, threads, shown)
    deliver(session, fight.rules, answer, comparison_report(session.say, fight, answer), csv, plot)


@command("balance", section="lab")
@_question(
    click.option("--foe", "--adversaire", "foe", required=True),
    click.option("--risk", "--risque", "risk", metavar="N", default=str(budgets.DEFAULT_RISK)),
)
def how_many(
    session: Session,
    foe: str,
    risk: str,
    fights: int,
    threads: int | None,
    csv: Path | None,
    plot: Path | None,
    **asked: Any,
) -> None:
    from balafre.lab.balance import balance, search
    from balafre.text.lab.fight_reports import balance_report

    with located("at-option", option="--risk"):
        accepted = float(parse_number(risk.removesuffix("%")))
    fight = _scenario(session, **asked)
    with progress(session) as shown:
        answer = balance(search(fight, foe, accepted), fights, session.seed, threads, shown)
    deliver(session, fight.rules, answer, balance_report(session.say, fight, answer), csv, plot)
