"""Simulated fights: one scenario, or one for each value of something."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from balafre.base.refusal import Refusal
from balafre.cli import options
from balafre.cli.framework import FILE, PAIR, Decorator, command, several
from balafre.cli.lab_output import deliver, outputs
from balafre.cli.lab_progress import progress
from balafre.cli.session import Session
from balafre.lab import budgets

if TYPE_CHECKING:
    from balafre.lab.scenario import Scenario

Pairs = tuple[tuple[str, str], ...]


def _question(*more: Decorator) -> Decorator:
    return several(
        click.argument("scenario", type=FILE, required=False),
        *more,
        options.whole("fights", "combats"),
        options.whole("threads", "fils"),
        options.settings(),
        outputs(),
    )


def _scenario(session: Session, path: Path | None, settings: Pairs) -> "Scenario":
    from balafre.lab.scenario import from_cast, load_scenario
    from balafre.lab.variation import under
    from balafre.rules.loading import with_settings

    if path:
        scenario = load_scenario(path)
    else:
        state, say = session.journal.state, session.say
        scenario = from_cast(state.rules, state.cast.values(), say("lab.run.players"), say("lab.run.npcs"))
    return under(scenario, with_settings(scenario.rules, dict(settings)))


@command("simulate", section="lab")
@_question()
def one(
    session: Session,
    scenario: Path | None,
    fights: int | None,
    threads: int | None,
    settings: Pairs,
    csv: Path | None,
    plot: Path | None,
) -> None:
    fight = _scenario(session, scenario, settings)
    from balafre.lab.simulation import simulate
    from balafre.text.lab_reports import simulation_report

    with progress(session) as shown:
        answer = simulate(
            fight, budgets.DEFAULT_FIGHTS if fights is None else fights, session.seed, threads, shown
        )
    deliver(session, fight.rules, answer, simulation_report(session.say, fight, answer), csv, plot)


@command("compare", section="lab")
@_question(click.option("--vary", "--varier", "vary", type=PAIR, multiple=True))
def several_values(
    session: Session,
    scenario: Path | None,
    vary: Pairs,
    fights: int | None,
    threads: int | None,
    settings: Pairs,
    csv: Path | None,
    plot: Path | None,
) -> None:
    from balafre.text.lab_sweeps import typed_sweep

    if len(vary) != 1:
        raise Refusal("lab.error.one-vary")
    fight = _scenario(session, scenario, settings)
    sweep = typed_sweep(fight, *vary[0], Path())
    from balafre.lab.simulation import compare
    from balafre.text.lab_reports import comparison_report

    with progress(session) as shown:
        answer = compare(
            sweep, budgets.DEFAULT_FIGHTS if fights is None else fights, session.seed, threads, shown
        )
    deliver(session, fight.rules, answer, comparison_report(session.say, fight, answer), csv, plot)
