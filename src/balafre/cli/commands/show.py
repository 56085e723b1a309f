"""The cast at a glance, or one whole sheet."""

from fractions import Fraction

import click
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from balafre.campaign import stage
from balafre.campaign.draft import find_in
from balafre.campaign.state import State
from balafre.cli import options, tables
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.rules.attack import Option
from balafre.rules.ruleset.validation import span
from balafre.text import phrases
from balafre.text.language import Language, capital
from balafre.views.goes import go_mark
from balafre.views.status import Status, status_of, table_json

_BAR = 8
_STATE_STYLES = {"conscious": "", "unconscious": "bold yellow", "dead": "dim"}


@command("show")
@options.character(required=False)
@click.option("--entry", "--entree", "entry", type=WHOLE)
def show(session: Session, name: str | None, entry: int | None) -> None:
    state = session.journal.state if entry is None else session.journal.state_at(entry)
    keys = None if name is None else [find_in(state, name)]
    if session.json:
        session.print_json(table_json(state, keys))
    elif keys:
        tables.show(session, *_sheet(session.say, state, status_of(state.rules, state.cast[keys[0]])))
    else:
        tables.show(session, *_cast(session.say, state))


def _bar(left: Fraction, full: Fraction) -> Text:
    part = max(left, Fraction(0)) / full if full else Fraction(0)
    filled = max(1, round(part * _BAR)) if part else 0
    colour = "green" if part > Fraction(2, 3) else "yellow" if part > Fraction(1, 3) else "red"
    return Text.assemble(("█" * filled, colour), ("░" * (_BAR - filled), "dim"))


def _cast(say: Language, state: State) -> list[RenderableType]:
    """Those on stage, in order of play, then the others."""
    day = say("cli.day", day=state.clock.day) if state.clock.day > 1 else ""
    title = " · ".join(filter(None, (day, state.clock.title, say("status.turn", turn=state.clock.turn))))
    if not state.cast:
        return [Text(title, "bold"), say("cli.cast-empty")]
    headers = [say(f"status.label.{key}") for key in ("name", "hp", "state", "penalties", "armour")]
    parts: list[RenderableType] = [Text(title, "bold")]
    if present := [_row(say, state, key) for key in stage.order(state)]:
        parts.append(tables.table(headers, present))
    if absent := [_row(say, state, key) for key, each in state.cast.items() if each.off_stage]:
        parts += ["", Text(capital(say("status.off-stage")), "bold"), tables.table(headers, absent)]
    return parts


def _row(say: Language, state: State, key: int) -> list[str | Text]:
    status = status_of(state.rules, state.cast[key])
    alive, turn = status.state != "dead", state.clock.turn if status.on_stage else None
    name = Text(
        f"{go_mark(state, key) if status.on_stage else ''} {status.name}".lstrip(), "bold" if alive else "dim"
    )
    if status.sheet.encounter and not status.on_stage:
        name.append(f" ({status.sheet.encounter})", "not bold dim")
    health = Text.assemble(_bar(status.hp, status.max_hp), " ", phrases.hp(say, status))
    if status.bleeding:
        health.append("\n" + say("cli.per-turn", rate=-status.bleeding), "red")
    condition = Text(phrases.state(say, status), _STATE_STYLES[status.state])
    if dying := phrases.dies_in(say, status):
        condition.append("\n" + dying, "bold red")
    for waiting in status.checks:
        condition.append("\n" + say("cli.check-due", check=phrases.check(say, waiting)), "yellow")
    for effect in status.effects:
        condition.append(f"\n{say.value(effect.label)}", "cyan")
        condition.append(
            f", {phrases.effect_end(say, effect, turn)}" if effect.turns or effect.days else "", "cyan"
        )
    return [
        name,
        health,
        condition,
        "\n".join(phrases.penalties(say, status, short=True)) if alive else "",
        " + ".join(f"{left}/{status.armour_max_pd[piece]}" for piece, left in status.armour_pd.items()),
    ]


def _sheet(say: Language, state: State, status: Status) -> list[RenderableType]:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column()
    for key, value in _facts(say, state, status).items():
        if value:
            label = say(f"status.label.{key}", feminine=status.feminine)
            facts.add_row(Text(label), Text(value) if isinstance(value, str) else value)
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
        say(f"status.label.{'hp' if status.edition == 'pools' else 'wounds'}"),
        "",
    ]
    return [*parts, "", tables.table(headers, rows, right=[0])]


def _facts(say: Language, state: State, status: Status) -> dict[str, str | Text]:
    def by_type(values: dict[str, Fraction] | dict[str, int], spec: str) -> str:
        return ", ".join(
            f"{say.value(kind, 'type')} {say.value(value, spec)}" for kind, value in values.items()
        )

    turn = state.clock.turn if status.on_stage else None
    return {
        "hp": Text.assemble(_bar(status.hp, status.max_hp), " ", phrases.hp(say, status)),
        "death": say.number(status.death_limit),
        "state": Text(phrases.state(say, status), _STATE_STYLES[status.state]),
        "stage": "" if status.on_stage else say("status.off-stage"),
        "encounter": status.sheet.encounter or "",
        "outlook" if status.bleeding else "danger": Text(phrases.outlook(say, status), "bold red"),
        "effects": "\n".join(phrases.effect(say, effect, turn) for effect in status.effects),
        "checks": "\n".join(
            f"{phrases.check(say, each)} ({phrases.check_target(say, each)})" for each in status.checks
        ),
        "penalties": "\n".join(phrases.penalties(say, status)) or say("status.none"),
        "armour": ", ".join(phrases.armour(say, state.rules, status)) or say("status.no-armour"),
        "traits": ", ".join(phrases.traits(say, status)),
        "ced": by_type(status.ced, "%"),
        "ca": by_type(status.ca, ""),
        "attack": phrases.weapon(say, status),
        "weapons": "\n".join(_weapon(say, state, option) for option in status.weapons if option.weapon.name),
        "sheet": ", ".join(phrases.other_scores(say, status)),
        "recovery": phrases.recovery(say, status),
        "memo": status.sheet.memo or "",
    }


def _weapon(say: Language, state: State, option: Option) -> str:
    weapon, notes = option.weapon, []
    if option.refusal:
        notes.append(phrases.why_not(say, option.refusal))
    elif option.chance != min(100, weapon.skill or 0):
        notes.append(say("status.chance-now", chance=option.chance))
    return " — ".join([f"{weapon.name} ({phrases.weapon_numbers(say, weapon, state.rules)})", *notes])
