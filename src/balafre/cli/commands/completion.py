"""The shell's completion script."""

import click
from click.shell_completion import get_completion_class

from balafre.base.refusal import Refusal
from balafre.cli.framework import among, command
from balafre.cli.session import Session

_SHELLS = ("bash", "zsh", "fish")


@command("completion")
@click.argument("shell", shell_complete=among(_SHELLS))
def completion(session: Session, shell: str) -> None:
    completer = get_completion_class(shell) if shell in _SHELLS else None
    if completer is None:
        raise Refusal("not-a-choice", typed=shell, choices=_SHELLS)
    root = click.get_current_context().find_root().command
    script = completer(root, {}, "balafre", "_BALAFRE_COMPLETE").source()
    session.answer({"script": script}, script)
