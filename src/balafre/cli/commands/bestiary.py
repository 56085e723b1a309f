"""The bestiary: listing it, adding from it, saving and forgetting a sheet."""

import re

import click
from msgspec import to_builtins

from balafre.base.names import Named, pick
from balafre.base.numbers import parse_whole
from balafre.base.refusal import Refusal
from balafre.campaign.draft import find
from balafre.cli import options
from balafre.cli.commands.exchange import show_sheets
from balafre.cli.entries import play
from balafre.cli.framework import among, command
from balafre.cli.session import Session
from balafre.rules.sheets import recruit

_ACTION = Named(fr="action", en="action")
_ACTIONS = {
    "list": Named(fr="lister", en="list", aliases=("liste",)),
    "add": Named(fr="ajouter", en="add"),
    "save": Named(fr="enregistrer", en="save"),
    "forget": Named(fr="oublier", en="forget"),
}


@command("bestiary", section="exchange")
@click.argument("action", default="list", required=False, shell_complete=among(_ACTIONS))
@click.argument("words", nargs=-1)
@options.whole("count", "nombre")
def bestiary(session: Session, action: str, words: tuple[str, ...], count: int | None) -> None:
    from balafre.exchange.bestiary.creatures import forget, save

    action, name = pick(action, _ACTIONS, _ACTION), " ".join(words)
    if (action == "list") == bool(name) or (count is not None and action != "add"):
        raise Refusal("exchange.bestiary.usage")
    if action in ("save", "forget") and session.held is not None:
        raise Refusal("cli.error.script-command", command=f"bestiary {action}")
    if action == "list":
        _list(session)
    elif action == "add":
        _add(session, name, count)
    elif action == "save":
        state = session.journal.state
        name = save(state.rules, state.cast[find(state.cast, name)].sheet)
        session.answer({"name": name}, session.say("exchange.bestiary.saved", name=name))
    else:
        name = forget(name)
        session.answer({"name": name}, session.say("exchange.bestiary.forgotten", name=name))


def _list(session: Session) -> None:
    from balafre.exchange.bestiary.creatures import entries
    from balafre.rules.ruleset.loading import preset

    say = session.say
    rules = session.journal.state.rules if session.path.exists() else preset("pools")
    creatures = entries(rules, say.code)
    if session.json:
        listed = [{"saved": each.saved, "sheet": to_builtins(each.fields)} for each in creatures]
        session.print_json({"creatures": listed})
        return
    show_sheets(session, rules, (recruit(rules, each.fields)[0] for each in creatures))
    lines = [_noted(session, each.fields.name, note) for each in creatures for note in each.notes]
    if ours := [each.fields.name for each in creatures if not each.saved]:
        lines.append(say("exchange.bestiary.ours", names=ours))
    session.print("\n".join(["", *lines]))


def _add(session: Session, name: str, count: int | None) -> None:
    """`5 brigands`, or `brigand --count 5`."""
    from balafre.exchange.bestiary import creatures as saved

    if count is None and (found := re.fullmatch(r"([0-9]+) (.+)", name)):
        count, name = parse_whole(found[1]), found[2]
    creature = saved.find(session.journal.state.rules, name, session.say.code)
    play(session, creature.added(1 if count is None else count))
    for note in creature.notes:
        session.warn(_noted(session, creature.fields.name, note))


def _noted(session: Session, name: str, note: Refusal) -> str:
    return session.say("exchange.bestiary.at-creature", name=name, cause=note)
