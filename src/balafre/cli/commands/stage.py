"""Encounters, who is on stage, the order of play, and turns."""

from typing import Any, cast

import click

from balafre.base.names import Named, pick
from balafre.base.numbers import parse_whole
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Bench, Encounter, Enter, Fight, Next, Order, Turn
from balafre.campaign.draft import copies
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.views.encounters import encounters_json
from balafre.views.goes import go_mark, goes_json

_ACTION = Named(fr="action", en="action")
_ACTIONS = {
    "list": Named(fr="liste", en="list", aliases=("lister",)),
    "start": Named(fr="lancer", en="start", aliases=("commencer", "début")),
    "end": Named(fr="fin", en="end", aliases=("finir", "terminer")),
    "clear": Named(fr="dégager", en="clear"),
    "renew": Named(fr="rejouer", en="renew"),
    "rename": Named(fr="renommer", en="rename"),
    "delete": Named(fr="supprimer", en="delete"),
    "resize": Named(fr="ajuster", en="resize"),
}
# The words that each action takes. A name of several words needs no quotes where it is the only one.
_WORDS = {"list": (), "end": (), "clear": (), "rename": ("name", "to"), "resize": ("name", "foe", "count")}


@command("encounter")
@click.argument("action", default="list", shell_complete=options.terms(lambda _: _ACTIONS))
@click.argument("words", nargs=-1, shell_complete=options.ENCOUNTERS)
@click.option("--join", "--renfort", "join", is_flag=True)
@click.option("--keep", "--garder", "keep", multiple=True, shell_complete=options.NAMES)
def encounter(
    session: Session, action: str, words: tuple[str, ...], join: bool, keep: tuple[str, ...]
) -> None:
    action = pick(action, _ACTIONS, _ACTION)
    wanted = _WORDS.get(action, ("name",))
    if wanted == ("name",) and words:
        words = (" ".join(words),)
    if len(words) != len(wanted) or (join and action != "start") or (keep and action != "end"):
        raise Refusal("cli.error.encounter-words", usage=session.say(f"help.encounter.syntax.{action}"))
    if action == "list":
        _list(session)
        return
    fields: dict[str, Any] = dict(zip(wanted, words, strict=True))
    if action == "resize":
        fields["count"] = parse_whole(fields["count"])
    if keep:
        state = session.journal.state
        names = (name for typed in keep for name in copies(state, typed, stage.possible_prisoners(state)))
        fields |= {"keep": tuple(names), "lang": session.say.code}
    play(session, Encounter(cast(Any, action), join=join, **fields))


def _list(session: Session) -> None:
    say, state, lines = session.say, session.journal.state, []
    for name, members in stage.encounters(state).items():
        groups: dict[str, list[str]] = {"waiting": [], "playing": [], "down": [], "dead": []}
        standing = stage.standing(state, members)
        for key in members:
            character = state.cast[key]
            where = "waiting" if character.off_stage else "playing"
            groups["dead" if character.dead else where if key in standing else "down"].append(character.name)
        fought = f" {say('cli.encounter.fought')}" if stage.has_been_fought(state, members) else ""
        lines.append(session.style(name, bold=True) + fought)
        lines += [
            f"  {say(f'cli.encounter.{where}', names=names)}" for where, names in groups.items() if names
        ]
    session.answer({"encounters": encounters_json(state)}, "\n".join(lines) or say("cli.encounter.none"))


@command("bench")
@options.character("names", nargs=-1, required=True)
def bench(session: Session, names: tuple[str, ...]) -> None:
    play(session, Bench(names))


@command("enter")
@options.character("names", nargs=-1, required=True)
def enter(session: Session, names: tuple[str, ...]) -> None:
    play(session, Enter(names))


@command("order")
@options.character("names", nargs=-1)
@click.option("--initiative", "by_initiative", is_flag=True)
def order(session: Session, names: tuple[str, ...], by_initiative: bool) -> None:
    if not names:
        _show_order(session)
    elif by_initiative:
        play(session, Order(initiative=_initiative(names)))
    else:
        play(session, Order(names))


def _initiative(pairs: tuple[str, ...]) -> dict[str, Any]:
    given: dict[str, str] = {}
    for pair in pairs:
        name, equals, number = pair.rpartition("=")
        if not equals:
            raise Refusal("cli.error.pair", option="--initiative", typed=pair)
        if name in given:
            raise Refusal("named-twice", name=name)
        given[name] = number
    return given


def _show_order(session: Session) -> None:
    state = session.journal.state
    numbers = {key: f" ({session.say.value(number)})" for key, number in stage.initiative(state).items()}
    lines = [
        f"{go_mark(state, key) or ' '} {state.cast[key].name}{numbers.get(key, '')}"
        for key in stage.order(state)
    ]
    session.answer(dict(goes_json(state)), "\n".join(lines) or session.say("error.stage-empty"))


@command("next")
@options.character(required=False)
def next_to_act(session: Session, name: str | None) -> None:
    play(session, Next(name or ""))


@command("turn")
@click.argument("turns", type=WHOLE, default=1)
def turn(session: Session, turns: int) -> None:
    play(session, Turn(turns))


@command("fight")
@click.argument("title", nargs=-1)
def fight(session: Session, title: tuple[str, ...]) -> None:
    play(session, Fight(" ".join(title)))
