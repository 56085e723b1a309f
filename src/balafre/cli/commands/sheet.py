"""Sheets to print."""

from pathlib import Path

import click

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.draft import find_in
from balafre.cli import options
from balafre.cli.framework import FILE, command
from balafre.cli.session import Session
from balafre.text.language import Language


@command("sheet", section="paper")
@options.character("names", nargs=-1)
@click.option("--blank", "--vierge", "blank", is_flag=True)
@click.option("--reference", "--aide-de-jeu", "reference", is_flag=True)
@click.option("--memos", "memos", is_flag=True)
@click.option("--output", "--sortie", "-o", "output", type=FILE)
@click.option("--force", "--ecraser", "force", is_flag=True)
def sheet(
    session: Session,
    names: tuple[str, ...],
    blank: bool,
    reference: bool,
    memos: bool,
    output: Path | None,
    force: bool,
) -> None:
    from balafre.render.paper import Pages, printable
    from balafre.views.scars import ScarIndex

    state, say = session.journal.state, session.say
    keys = list(dict.fromkeys(find_in(state, name) for name in names))
    if not names and not reference:
        keys, reference, memos = list(state.cast), True, True
    path = output or _free_name(say("paper.sheet.file-name"))
    if path.suffix.lower() not in (".html", ".htm"):
        raise Refusal("paper.sheet.extension", path=path)
    session.may_write(path, force)
    pages = Pages(keys, blank, reference, memos)
    with session.journal.reading() as store:
        scars = ScarIndex().scars(store, state)
    document = printable(Language(say.code, typeset=True), state, pages, scars, served=False)
    write_bytes(path, document.encode(), overwrite=force)
    session.answer({"file": str(path)}, say("paper.sheet.done", path=path))


def _free_name(stem: str) -> Path:
    path, number = Path(f"{stem}.html"), 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}.html")
    return path
