"""Simulated fights: one scenario, or one for each value of something."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from balafre.base.refusal import Refusal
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
        click.option("--fights", "--combats", "fights", type=WHOLE, default=budgets.DEFAULT_FIGHTS),
        options.whole("threads", "fils"),
        options.settings(),
        outputs(),
    )


def _scenario(session: Session, scenario: Path | None, settings: Pairs) -> "Scenario":
    from balafre.lab.scenario import from_cast, load_scenario
    from balafre.lab.variation import under
    from balafre.rules.ruleset.loading import with_settings

    if scenario:
        fight = load_scenario(scenario)
    else:
        state, say = session.journal.state, session.say
        fight = from_cast(state.rules, state.cast.values(), say("lab.run.players"), say("lab.run.npcs"))
    return under(fight, with_settings(fight.rules, dict(settings)))


@command("simulate", section="lab")
@_question()
def one(
    session: Session, scenario: Path | None, settings: Pairs, fights: int, threads: int | None, **files: Any
) -> None:
    fight = _scenario(session, scenario, settings)
    from balafre.lab.simulation.fights import simulate
    from balafre.text.lab.reports import simulation_report

    with progress(session) as shown:
        answer = simulate(fight, fights, session.seed, threads, shown)
    deliver(session, fight.rules, answer, simulation_report(session.say, fight, answer), **files)


@command("compare", section="lab")
@_question(click.option("--vary", "--varier", "vary", type=PAIR, multiple=True))
def several_values(
    session: Session,
    vary: Pairs,
    scenario: Path | None,
    settings: Pairs,
    fights: int,
    threads: int | None,
    **files: Any,
) -> None:
    from balafre.text.lab.sweeps import typed_sweep

    if len(vary) != 1:
        raise Refusal("lab.error.one-vary")
    fight = _scenario(session, scenario, settings)
    sweep = typed_sweep(fight, *vary[0], Path())
    from balafre.lab.simulation.fights import compare
    from balafre.text.lab.reports import comparison_report

    with progress(session) as shown:
        answer = compare(sweep, fights, session.seed, threads, shown)
    deliver(session, fight.rules, answer, comparison_report(session.say, fight, answer), **files)
