"""The sound part of a damaged campaign, as a new one."""

from contextlib import closing
from pathlib import Path

import click

from balafre.cli.framework import FILE, command
from balafre.cli.session import Session


@command("salvage", section="recovery")
@click.argument("new", type=FILE)
def salvage(session: Session, new: Path) -> None:
    from balafre.campaign import recovery
    from balafre.text.salvage import lost_entries, verdict

    say = session.say
    with closing(recovery.salvage(session.path)) as salvaged:
        lines, lost = [" ".join(verdict(say, salvaged))], lost_entries(say, salvaged)
        further = recovery.furthest_backup(session.path, salvaged)
        salvaged.journal.copy_to(new)
    if lost:
        width = max(len(numbers) for numbers, _ in lost)
        lines += ["", session.style(say("recovery.to-replay"), bold=True)]
        lines += [*(f"  {numbers.rjust(width)}  {text}" for numbers, text in lost), ""]
    if further:
        lines.append(say("recovery.further", path=further.path, entry=further.head))
    document = {
        "file": str(new),
        "entries": salvaged.kept,
        "lost": list(range(salvaged.kept + 1, salvaged.last + 1)),
        "perhaps_more": not salvaged.complete,
        "backup": str(further.path) if further else None,
    }
    session.answer(document, "\n".join([*lines, say("recovery.salvage.done", path=new)]))
