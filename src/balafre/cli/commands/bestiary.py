"""The bestiary: searching it, adding from it, keeping sheets in it, and moving it whole."""

import re
from pathlib import Path

import click
from msgspec import to_builtins

from balafre.base.files import at_home, read_bytes, write_bytes
from balafre.base.names import Named, pick
from balafre.base.numbers import parse_whole
from balafre.base.refusal import Refusal, located
from balafre.campaign.draft import find_in
from balafre.cli import options
from balafre.cli.entries import play
from balafre.cli.framework import among, command
from balafre.cli.session import Session
from balafre.exchange.bestiary import creatures
from balafre.rules.ruleset.loading import preset
from balafre.text.sheet_rows import outline

_ACTION = Named(fr="action", en="action")
_ACTIONS = {
    "list": Named(fr="lister", en="list", aliases=("liste", "chercher", "search")),
    "add": Named(fr="ajouter", en="add"),
    "save": Named(fr="enregistrer", en="save"),
    "forget": Named(fr="oublier", en="forget"),
    "restore": Named(fr="rétablir", en="restore", aliases=("restaurer",)),
    "export": Named(fr="exporter", en="export"),
    "import": Named(fr="importer", en="import"),
}


@command("bestiary", section="exchange")
@click.argument("action", default="list", required=False, shell_complete=among(_ACTIONS))
@click.argument("words", nargs=-1)
@options.whole("count", "nombre")
@options.field("encounter")
@options.field("ally")
@click.option("--force", "--ecraser", "force", is_flag=True)
@options.dry_run()
def bestiary(
    session: Session,
    action: str,
    words: tuple[str, ...],
    count: int | None,
    encounter: str | None,
    ally: bool | None,
    force: bool,
    dry_run: bool,
) -> None:
    action, name = pick(action, _ACTIONS, _ACTION), " ".join(words)
    misnamed = action not in ("list", "restore") and not name
    if (
        misnamed
        or (force and action != "export")
        or (action != "add" and (count, encounter, ally) != (None, None, None))
    ):
        raise Refusal("exchange.bestiary.usage")
    if action == "list":
        _list(session, name)
    elif action == "add":
        _add(session, name, count, encounter, ally, dry_run)
    elif session.held is not None:
        raise Refusal("cli.error.script-command", command=f"bestiary {action}")
    elif action == "save":
        _save(session, name, dry_run)
    elif action == "export":
        _export(session, at_home(name), force, dry_run)
    elif action == "import":
        _import(session, at_home(name), dry_run)
    elif action == "forget":
        _tell(session, "forgotten", (creatures.saved_name if dry_run else creatures.forget)(name), dry_run)
    else:
        _tell(session, "restored", (creatures.dropped_name if dry_run else creatures.restore)(name), dry_run)


def _save(session: Session, name: str, dry_run: bool) -> None:
    state = session.journal.state
    sheet = state.cast[find_in(state, name)].sheet
    old = creatures.replaced_by(state.rules, sheet)
    name = creatures.as_kept(state.rules, sheet).name if dry_run else creatures.save(state.rules, sheet)
    if old is None:
        _tell(session, "saved", name, dry_run)
    else:
        _tell(session, "replaced", name, dry_run, replaced=to_builtins(old))


def _export(session: Session, path: Path, force: bool, dry_run: bool) -> None:
    data = creatures.exported()
    if path.suffix.lower() != ".json":
        raise Refusal("exchange.bestiary.extension", path=path)
    if path.exists() and not force:
        raise Refusal("exchange.error.exists", path=path)
    if not dry_run:
        write_bytes(path, data, overwrite=force)
    sentence = session.say(f"exchange.bestiary.{'would.' if dry_run else ''}exported", path=path)
    session.answer({"file": str(path)} | ({"dry_run": True} if dry_run else {}), sentence)


def _import(session: Session, path: Path, dry_run: bool) -> None:
    data = read_bytes(path)
    with located("in-file", path=path):
        intake = creatures.take_in(data, dry_run=dry_run)
    sentences = intake.sentences(session.say) + [session.say("exchange.bestiary.would.imported")] * dry_run
    session.answer(intake._asdict() | ({"dry_run": True} if dry_run else {}), "\n".join(sentences))


def _tell(session: Session, what: str, name: str, dry_run: bool, **more: object) -> None:
    sentence = session.say(f"exchange.bestiary.{'would.' if dry_run else ''}{what}", name=name)
    session.answer({"name": name} | more | ({"dry_run": True} if dry_run else {}), sentence)


def _list(session: Session, wanted: str) -> None:
    from balafre.cli import tables

    say = session.say
    rules = session.journal.state.rules if session.path.exists() else preset("pools")
    found = creatures.search(rules, wanted, say)
    if session.json:
        listed = [{"saved": each.saved, "sheet": to_builtins(each.fields)} for each in found]
        session.print_json({"creatures": listed, "restorable": creatures.restorable()})
        return
    if not found:
        session.print(say("exchange.bestiary.none-found"))
        return
    rows = [[each.sheet.name, "\n".join(filter(None, outline(say, rules, each.sheet)))] for each in found]
    tables.show(session, tables.table([say("status.label.name"), say("status.label.sheet")], rows))
    lines = [_noted(session, each.fields.name, note) for each in found for note in each.notes]
    if not all(each.saved for each in found):
        yours = [each.sheet.name for each in found if each.saved]
        lines.append(say(f"exchange.bestiary.{'yours' if yours else 'ours'}", names=yours))
    if names := creatures.restorable():
        lines.append(say("exchange.bestiary.restorable", names=names))
    session.print("\n".join(["", *lines]))


def _add(
    session: Session, name: str, count: int | None, encounter: str | None, ally: bool | None, dry_run: bool
) -> None:
    """`5 brigands`, or `brigand --count 5`."""
    if count is None and (found := re.fullmatch(r"([0-9]+) (.+)", name)):
        count, name = parse_whole(found[1]), found[2]
    creature = creatures.find(session.journal.state.rules, name, session.say.code)
    play(session, creature.added(1 if count is None else count, encounter=encounter, ally=ally), dry_run)
    for note in creature.notes:
        session.warn(_noted(session, creature.fields.name, note))


def _noted(session: Session, name: str, note: Refusal) -> str:
    return session.say("exchange.bestiary.at-creature", name=name, cause=note)
