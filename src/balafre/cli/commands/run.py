"""Scripts, and the demonstration fight."""

import sys
from pathlib import Path
from random import Random

import click

from balafre.base import limits
from balafre.base.files import check_size, decode, read_bytes
from balafre.base.refusal import Refusal, located
from balafre.campaign.demo import demo_commands
from balafre.campaign.journal import Journal
from balafre.cli.entries import legend, play
from balafre.cli.framework import FILE, among, command, command_named, load
from balafre.cli.registry import COMMANDS
from balafre.cli.script import split
from balafre.cli.session import Session
from balafre.rules.terms import EDITIONS


@command("run")
@click.argument("script", type=FILE)
def run(session: Session, script: Path) -> None:
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if str(script) == "-" else read_bytes(script)
    check_size(len(data))
    lines = decode(data).split("\n")
    if len(lines) > limits.SCRIPT_LINES + 1:
        raise Refusal("cli.error.script-long", most=limits.SCRIPT_LINES)
    # Each command gets a seed of its own, or every `2d6` of the script would roll the same.
    seeds = None if session.seed is None else Random(session.seed)
    held = session.held = list[str]()
    with session.journal.writing() as store:
        first = store.head() + 1
        for number, line in enumerate(lines, 1):
            with located("at-line", line=number):
                if words := split(line):
                    session.seed = None if seeds is None else seeds.getrandbits(48)
                    _play_line(session, words)
        if not session.json:
            held += legend(session, {s.provenance for entry in store.entries(first) for s in entry.steps})
    session.held = None
    if held:
        session.print("\n".join(held))


def _play_line(session: Session, words: list[str]) -> None:
    typed, *arguments = words[1:] if words[0] == "balafre" and words[1:] else words
    name = command_named(typed)
    if not COMMANDS[name].scripted:
        raise Refusal("cli.error.script-command", command=typed)
    found = load(name)
    # A script may say `show --json`, as its author would at the prompt.
    whole_run = session.json
    session.json = whole_run or "--json" in arguments
    arguments = [argument for argument in arguments if argument != "--json"]
    with found.make_context(
        name, arguments, parent=click.get_current_context(), help_option_names=[]
    ) as context:
        found.invoke(context)
    session.json = whole_run


@command("demo")
@click.option("--rules", "--regles", "rules", default="pools", shell_complete=among(EDITIONS))
def demo(session: Session, rules: str) -> None:
    from balafre.rules.ruleset.loading import load_rules

    chosen = load_rules(rules)
    session.journal = Journal.in_memory(chosen)
    held = session.held = list[str]()
    for each in demo_commands(chosen.edition, session.say("cli.demo-title"), session.say.code):
        play(session, each)
    held += [] if session.json else [""]
    _play_line(session, ["show"])
    session.held = None
    session.print("\n".join(held))
