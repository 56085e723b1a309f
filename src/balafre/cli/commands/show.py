"""The cast at a glance, or one whole sheet."""

from fractions import Fraction

import click
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from balafre.campaign.draft import find
from balafre.campaign.state import State
from balafre.cli import options, tables
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.rules.ruleset.model import Rules
from balafre.rules.ruleset.validation import span
from balafre.text import phrases
from balafre.text.language import Language, capital
from balafre.views.status import Status, status_of, table_json

_BAR = 8
_STATE_STYLES = {"conscious": "", "unconscious": "bold yellow", "dead": "dim"}


@command("show")
@options.character(required=False)
@click.option("--entry", "--entree", "entry", type=WHOLE)
def show(session: Session, name: str | None, entry: int | None) -> None:
    state = session.journal.state if entry is None else session.journal.state_at(entry)
    keys = None if name is None else [find(state.cast, name)]
    if session.json:
        session.print_json(table_json(state, keys))
    elif keys:
        tables.show(session, *_sheet(session.say, state.rules, status_of(state.rules, state.cast[keys[0]])))
    else:
        tables.show(session, *_cast(session.say, state))


def _bar(left: Fraction, full: Fraction) -> Text:
    part = max(left, Fraction(0)) / full if full else Fraction(0)
    filled = max(1, round(part * _BAR)) if part else 0
    colour = "green" if part > Fraction(2, 3) else "yellow" if part > Fraction(1, 3) else "red"
    return Text.assemble(("█" * filled, colour), ("░" * (_BAR - filled), "dim"))


def _cast(say: Language, state: State) -> list[RenderableType]:
    title = " · ".join(filter(None, (state.clock.title, say("status.turn", turn=state.clock.turn))))
    if not state.cast:
        return [Text(title, "bold"), say("cli.cast-empty")]
    rows: list[list[str | Text]] = []
    for character in state.cast.values():
        status = status_of(state.rules, character)
        alive = status.state != "dead"
        condition = Text(phrases.state(say, status), _STATE_STYLES[status.state])
        if status.dies_in is not None:
            condition.append("\n" + say("status.dies-in", turns=status.dies_in), "bold red")
        for waiting in status.checks:
            condition.append("\n" + say("cli.check-due", check=phrases.check(say, waiting)), "yellow")
        health = Text.assemble(_bar(status.hp, status.max_hp), " ", phrases.hp(say, status))
        if status.bleeding:
            health.append("\n" + say("cli.per-turn", rate=-status.bleeding), "red")
        rows.append(
            [
                Text(status.name, "bold" if alive else "dim"),
                health,
                condition,
                "\n".join(phrases.penalties(say, status, short=True)) if alive else "",
                " + ".join(f"{left}/{status.armour_max_pd[key]}" for key, left in status.armour_pd.items()),
            ]
        )
    headers = [say(f"status.label.{key}") for key in ("name", "hp", "state", "penalties", "armour")]
    return [Text(title, "bold"), tables.table(headers, rows)]


def _sheet(say: Language, rules: Rules, status: Status) -> list[RenderableType]:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column()
    for key, value in _facts(say, rules, status).items():
        if value:
            facts.add_row(Text(say(f"status.label.{key}")), Text(value) if isinstance(value, str) else value)
    parts: list[RenderableType] = [
        Text.assemble((status.name, "bold"), "  ", phrases.identity(say, status)),
        facts,
    ]
    if not status.parts:
        return parts
    rows: list[list[str | Text]] = [
        [
            span(*part.place.d100),
            Text(capital(say.value(part.place)), "" if part.share or part.disabled else "dim"),
            Text.assemble(_bar(1 - part.share, Fraction(1)), " ", phrases.injury(say, status, part)),
            Text(", ".join(phrases.part_notes(say, part)), "red" if part.bleeding or part.disabled else ""),
        ]
        for part in status.parts.values()
    ]
    headers = [
        "d100",
        say("status.label.location"),
        say(f"status.label.{'hp' if rules.edition == 'pools' else 'wounds'}"),
        "",
    ]
    return [*parts, "", tables.table(headers, rows, right=[0])]


def _facts(say: Language, rules: Rules, status: Status) -> dict[str, str | Text]:
    def by_type(values: dict[str, Fraction] | dict[str, int], spec: str) -> str:
        return ", ".join(
            f"{say.value(kind, 'type')} {say.value(value, spec)}" for kind, value in values.items()
        )

    return {
        "hp": Text.assemble(_bar(status.hp, status.max_hp), " ", phrases.hp(say, status)),
        "death": say.number(status.death_limit),
        "state": Text(phrases.state(say, status), _STATE_STYLES[status.state]),
        "outlook": Text(phrases.outlook(say, status), "bold red"),
        "checks": "\n".join(
            f"{phrases.check(say, each)} ({phrases.check_target(say, each)})" for each in status.checks
        ),
        "penalties": "\n".join(phrases.penalties(say, status)) or say("status.none"),
        "armour": ", ".join(phrases.armour(say, rules, status)) or say("status.no-armour"),
        "ced": by_type(status.ced, "%"),
        "ca": by_type(status.ca, ""),
        "attack": phrases.weapon(say, status),
        "sheet": ", ".join(phrases.other_scores(say, status)),
    }
