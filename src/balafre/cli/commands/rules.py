"""The rules in force: reading them, changing them, starting a rules file."""

from pathlib import Path

import click
from rich.console import RenderableType
from rich.text import Text

from balafre.base.files import decode, write_bytes
from balafre.base.names import choose, fold
from balafre.base.refusal import Refusal, located
from balafre.campaign.commands import ChangeRules
from balafre.cli import options, tables
from balafre.cli.entries import play
from balafre.cli.framework import FILE, PAIR, among, command
from balafre.cli.session import Session
from balafre.rules.ruleset.loading import forgotten_lines, load_rules, parse_rules, preset, rules_file
from balafre.rules.ruleset.model import Rules
from balafre.rules.ruleset.provenance import RULES, provenance, rules_of
from balafre.rules.terms import FIELDS
from balafre.text import rulebook
from balafre.text.language import Language
from balafre.text.narration import MARKS
from balafre.text.rules_file import starting_file
from balafre.views.rulebook import rules_json


@command("rules")
@click.argument("rule", required=False, shell_complete=among(RULES))
@options.settings()
@click.option("--load", "--charger", "load", metavar="F")
@click.option("--move", "--reporter", "move", type=PAIR, multiple=True, metavar="OLD=NEW")
@click.option("--check", "--verifier", "check", metavar="F")
@click.option("--diff", "--ecarts", "diff", is_flag=True)
@click.option("--write", "--ecrire", "write", type=FILE)
def rules(
    session: Session,
    rule: str | None,
    settings: tuple[tuple[str, str], ...],
    load: str | None,
    move: tuple[tuple[str, str], ...],
    check: str | None,
    diff: bool,
    write: Path | None,
) -> None:
    if move and not load:
        raise Refusal("move-needs-load")
    if load or settings:
        if write or diff or rule or check:
            raise Refusal("cli.error.rules-alone")
        play(session, ChangeRules(dict(settings), _text_of(load) if load else None, dict(move)))
        _warn_of_forgotten_lines(session, load)
        return
    shown = load_rules(check) if check else _in_force(session)
    _warn_of_forgotten_lines(session, check)
    chosen = _look_up(session.say, shown, rule) if rule else []
    if write:
        if session.held is not None:
            raise Refusal("cli.error.script-option", option="--write")
        write_bytes(write, starting_file(session.say, shown).encode())
        session.answer({"file": str(write)}, session.say("cli.rules-written", path=write))
    elif session.json:
        session.print_json(rules_json(shown))
    elif chosen:
        tables.show(session, Text("\n\n").join(_rule(session.say, shown, key) for key in chosen))
    else:
        tables.show(
            session, *(_differences(session.say, shown) if diff or check else _book(session.say, shown))
        )


def _text_of(source: str) -> str:
    data = rules_file(source)
    with located("in-file", path=source):
        parse_rules(data)
    return decode(data)


def _warn_of_forgotten_lines(session: Session, source: str | None) -> None:
    if source:
        data = rules_file(source)
        for line in forgotten_lines(decode(data), parse_rules(data)):
            session.warn(session.say.refusal(line))


def _in_force(session: Session) -> Rules:
    """With no campaign yet, the default edition can still be read."""
    return session.journal.state.rules if session.named_path or session.path.exists() else preset("pools")


def _look_up(say: Language, shown: Rules, typed: str) -> list[str]:
    """A chapter's rules, or one rule, by id or by title."""
    known = rules_of(shown.edition)
    for chapter in dict.fromkeys(key.partition(".")[0] for key in known):
        if fold(typed) == chapter or (
            fold(typed) and fold(say(f"rule.chapter.{chapter}")).startswith(fold(typed))
        ):
            return [key for key in known if key.startswith(f"{chapter}.")]
    labels = {key: [key, say(f"rule.{key}.title")] for key in known}
    return [choose(typed, labels, {key: key for key in known}, FIELDS["rule"], any_order=True)]


def _rule(say: Language, shown: Rules, key: str) -> Text:
    origin = provenance(shown, key)
    source = f"{key} · {say(f'status.provenance.{origin}')} {MARKS[origin]}".strip()
    return Text.assemble(
        (say(f"rule.{key}.title"), "bold"), "  ", (source, "dim"), "\n", rulebook.wording(say, shown, key)
    )


def _differences(say: Language, shown: Rules) -> list[RenderableType]:
    rows = rulebook.difference_rows(say, shown)
    if not rows:
        return [say("rule.page.no-differences", edition=shown.edition)]
    headers = [say(f"rule.page.{key}") for key in ("rule", "preset", "in-force", "key")]
    return [Text(say("rule.page.differences", edition=shown.edition), "bold"), tables.table(headers, rows)]


def _book(say: Language, shown: Rules) -> list[RenderableType]:
    parts: list[RenderableType] = [Text(rulebook.title(say, shown), "bold")]
    for key in rules_of(shown.edition):
        parts += ["", _rule(say, shown, key)]
    for grid in rulebook.grids(say, shown):
        parts += ["", Text(grid.title, "bold"), tables.table(grid.headers, grid.rows)]
    return [*parts, "", *_differences(say, shown), "", Text(say("rule.page.credit"), "dim")]
