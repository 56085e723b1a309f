"""Reading the journal, taking entries back, and correcting them."""

from typing import Any

import click

from balafre.base.numbers import within
from balafre.campaign.commands import Amend, Note, Redo, Undo, Void
from balafre.campaign.journal import Expect
from balafre.cli import options
from balafre.cli.entries import legend, log_line, play, step_lines
from balafre.cli.framework import WHOLE, command
from balafre.cli.session import Session
from balafre.text.narration import Narrator
from balafre.views.log import line_json, line_of, read_lines


@command("log")
@click.argument("entry", type=WHOLE, required=False)
@options.whole("last", "derniers")
@click.option("--steps", "--details", "steps", is_flag=True)
def log(session: Session, entry: int | None, last: int | None, steps: bool) -> None:
    within("--last", 1 if last is None else last, 1, 10**9)
    journal = session.journal
    state = journal.state
    if entry is None:
        lines = read_lines(journal, state.head - last + 1 if last else 1, state.head)
    else:
        with journal.reading() as store:
            lines = iter([line_of(journal, store.entry(entry))])
    if session.json:
        session.print_json_list("entries", map(line_json, lines))
        return
    narrator, printed, origins = Narrator(session.say, state.rules), [], set[str]()
    for line in lines:
        printed.append(log_line(session, narrator, line, len(str(state.head))))
        tellings = [line.told] if steps or entry is not None else []
        for told in tellings + ([line.entry] if entry is not None and line.revised else []):
            if told is not line.told:
                printed.append(
                    session.style(session.say("brief.past.original", told=narrator.original(line)), dim=True)
                )
            printed += [f"  {text}" for text in step_lines(session, narrator.of(line), told)]
            origins |= {step.provenance for step in told.steps}
        printed += [f"    {text}" for text in narrator.consequences(line.entry)]
    session.print("\n".join([*printed, *legend(session, origins)]) or session.say("cli.log-empty"))


@command("note")
@click.argument("words", nargs=-1, required=True)
@click.option("--public", "--publique", "public", is_flag=True)
def note(session: Session, words: tuple[str, ...], public: bool) -> None:
    play(session, Note(" ".join(words), public))


@command("undo")
def undo(session: Session) -> None:
    play(session, Undo())


@command("redo")
def redo(session: Session) -> None:
    play(session, Redo())


@command("amend")
@click.argument("entry", type=WHOLE)
@options.damage()
@options.at()
@options.damage_type()
@click.option("--target", "--cible", "targets", multiple=True, shell_complete=options.NAMES)
@click.option("--roll", "--jet", "roll", metavar="N")
@options.switch("ignore-armour", "sans-armure")
@click.option("--weapon", "--arme", "weapon", metavar="W")
@options.whole("modifier", "modificateur")
@options.whole("turns", "tours")
@click.option("--aim", "--viser", "aim", shell_complete=options.LOCATIONS)
@click.option("--by", "--par", "by", shell_complete=options.NAMES)
@options.whole("days", "jours")
@click.option("--pace", "--rythme", "pace")
@click.option("--wound", "--blessure", "wound")
@options.whole("part", "attaque")
@options.dry_run()
@options.whole("if-last", "si-dernier")
def amend(session: Session, dry_run: bool, if_last: int | None, **fields: Any) -> None:
    play(session, Amend(**fields), dry_run, Expect(last_entry=if_last))


@command("void")
@click.argument("entry", type=WHOLE)
@options.dry_run()
@options.whole("if-last", "si-dernier")
def void(session: Session, entry: int, dry_run: bool, if_last: int | None) -> None:
    play(session, Void(entry), dry_run, Expect(last_entry=if_last))
