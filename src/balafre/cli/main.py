"""The `balafre` command. The rest of the package is imported only once the collector is paused."""

import gc
import io
import os
import sys
from typing import NoReturn


def run(arguments: list[str]) -> int:
    """A command line, in this process; the result is its exit code."""
    from balafre.cli import root

    return root.run(arguments)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", encoding=None if stream.isatty() else "utf-8")
    # The collector would walk all that is imported, as it comes and again at exit.
    gc.disable()
    from balafre.cli import entries, root  # noqa: F401

    gc.freeze()
    gc.enable()
    try:
        sys.exit(root.run(sys.argv[1:]))
    except Exception as error:
        if os.environ.get("BALAFRE_DEBUG"):
            raise
        sys.exit(root.report_failure(error))
