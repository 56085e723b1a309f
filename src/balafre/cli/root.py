"""The root of the command line: it finds the command, runs it, and turns its end into an exit code."""

import errno
import io
import sys

import click

from balafre.base.names import words
from balafre.base.refusal import Refusal
from balafre.cli.framework import Spoken, command_named, load, session_of, shared_options
from balafre.cli.registry import COMMANDS, GROUPS
from balafre.cli.session import Session
from balafre.text.language import CODES, Language

FAILED = 1
REFUSED = 2
INTERRUPTED = 130
# Trouble with a user's file is a refusal, so these come from standard output, once the work is done.
_OUTPUT_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class Root(Spoken, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """What the shell completes: in French, the aliases too."""
        french = session_of(ctx).say.code == "fr"
        return [*COMMANDS, *(listed.aliases[0] for listed in COMMANDS.values() if french)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        try:
            found = load(command_named(cmd_name))
        except Refusal:
            if ctx.resilient_parsing:
                return None
            raise
        if ctx.resilient_parsing:
            found.short_help = found.about(session_of(ctx).say)
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`balafre help hit` is `balafre hit --help`."""
        if args[0].lower() not in ("help", "aide"):
            return super().resolve_command(ctx, args)
        if args[1:]:
            return super().resolve_command(ctx, [*args[1:], "--help"])
        if not ctx.resilient_parsing:
            session_of(ctx).print(ctx.get_help())
            ctx.exit()
        return None, None, []

    def usage(self, say: Language) -> str:
        return say("help.balafre.usage")

    def format_commands_list(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        say = session_of(context).say
        for group, commands in GROUPS.items():
            formatter.write(f"\n{say(f'help.group.{group}')}\n")
            rows = [
                (
                    f"{name}, {listed.aliases[0]}" if say.code == "fr" else name,
                    load(name).about(say).split("\n")[0],
                )
                for name, listed in commands.items()
            ]
            with formatter.indentation():
                formatter.write_dl(
                    [(name.ljust(22 if say.code == "fr" else 10), about) for name, about in rows]
                )


def _begin(version: bool) -> None:
    context = click.get_current_context()
    if version:
        from importlib.metadata import version as installed

        session_of(context).answer({"version": installed("balafre")}, f"Balafre {installed('balafre')}")
        context.exit()
    if context.invoked_subcommand is None:
        serve = load("serve")
        serve.invoke(serve.make_context("serve", [], parent=context))


root = Root(
    "balafre",
    params=[*shared_options(), click.Option(["--version"], is_flag=True)],
    callback=_begin,
    invoke_without_command=True,
    context_settings={
        "help_option_names": ["--help", "--aide", "-h"],
        "max_content_width": 110,
        # `--dégâts` is `--degats`, and `--CON` is `--con`.
        "token_normalize_func": lambda typed: "-".join(words(typed)),
    },
)


def _language_asked(arguments: list[str]) -> str | None:
    """Known before parsing, so that an error earlier on the line is already in that language."""
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        flag, equals, value = argument.partition("=")
        if flag in ("--lang", "--langue") and (code := (value if equals else following).lower()) in CODES:
            return code
    return None


def run(arguments: list[str]) -> int:
    session = Session()
    if code := _language_asked(arguments):
        session.say = Language(code)
    try:
        root.main(arguments, "balafre", standalone_mode=False, obj=session)
    except Refusal as refusal:
        session.warn(session.say("cli.error.prefix", cause=refusal))
        return REFUSED
    except click.Abort:
        session.warn(session.say("cli.interrupted"))
        return INTERRUPTED
    except OSError as error:
        if error.errno not in _OUTPUT_ERRORS:
            raise
        # Python would try the rest of the answer again as it exits.
        sys.stdout = io.StringIO()
        key = "cli.error.unprinted" if _saved(session) else "cli.error.unwritable"
        session.warn(session.say(key, detail=error.strerror))
        return FAILED
    finally:
        session.close()
    return 0


def _saved(session: Session) -> bool:
    return "journal" in vars(session) and session.journal.has_played and session.journal.path == session.path


def report_failure(error: Exception) -> int:
    session = Session()
    session.warn(session.say("cli.error.internal", detail=repr(error)))
    return FAILED
