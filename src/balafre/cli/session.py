"""One run of the program: its language, its campaign, and where its output goes."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import click

from balafre.base.files import at_home
from balafre.base.refusal import Refusal
from balafre.campaign.journal import Journal
from balafre.campaign.storage import folder
from balafre.table.open_campaign import OpenCampaign
from balafre.text.language import Language, preferred_code


def _dumps(document: object) -> str:
    """ASCII only, so that it reads the same through any pipe."""
    import json

    return json.dumps(document)


class Session:
    def __init__(self) -> None:
        self.say = Language(preferred_code())
        self.file: Path | None = None
        self.json = False
        self.seed: int | None = None
        # While a script runs, output waits here until the script is known to be kept.
        self.held: list[str] | None = None

    @property
    def named_path(self) -> Path | None:
        named = self.file or os.environ.get("BALAFRE_FILE")
        if named and os.name == "nt":
            folder.must_not_be_a_device(Path(named).name)
        return at_home(named) if named else None

    @property
    def path(self) -> Path:
        return self.named_path or folder.default_campaign()

    @contextmanager
    def creating(self) -> Iterator[Path]:
        """Where a new campaign goes. A GM who has only tried the demonstration moves on to their first."""
        if self.named_path or not folder.is_demo(self.path):
            yield self.path
            return
        existed = (first := folder.first_campaign()).exists()
        yield first
        if first.exists() and not existed:
            folder.make_default(first)

    @cached_property
    def journal(self) -> Journal:
        return Journal.open(self.path)

    @property
    def campaign(self) -> OpenCampaign:
        return OpenCampaign(self.journal)

    def may_write(self, path: Path, force: bool) -> None:
        """Never over the campaign, and over another file only if forced."""
        if os.path.lexists(path):
            if path.exists() and path.samefile(self.journal.path):
                raise Refusal("exchange.error.own-file", path=path)
            if not force:
                raise Refusal("exchange.error.exists", path=path)

    def close(self) -> None:
        if "journal" in self.__dict__:
            with closing(self.journal):
                for warning in self.journal.file.warnings:
                    self.warn(self.say.refusal(warning))
                if self.journal.has_played:
                    self._back_up_if_due()

    def _back_up_if_due(self) -> None:
        """What was played is saved by now, so a backup that fails is worth a warning and no more."""
        try:
            self.journal.back_up()
        except Refusal as refusal:
            self.warn(self.say.refusal(Refusal("no-backup", cause=refusal)))

    @property
    def colour(self) -> bool:
        return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def style(self, text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
        return click.style(text, fg=colour, bold=bold or None, dim=dim or None) if self.colour else text

    def print(self, text: str = "") -> None:
        if self.held is None:
            click.echo(text)
        else:
            self.held.append(text)

    def print_json(self, document: object) -> None:
        """In a script, only `show` prints it."""
        if self.held is None or click.get_current_context().command.name == "show":
            self.print(_dumps(document))

    def print_json_list(self, key: str, documents: Iterable[object]) -> None:
        """Like `print_json({key: [...]})`, for more documents than are worth holding at once."""
        if self.held is None:
            items = [", " * bool(rank) + _dumps(each) for rank, each in enumerate(documents)]
            sys.stdout.writelines([f'{{"{key}": [', *items])
            self.print("]}")

    def answer(self, document: object, text: str) -> None:
        """The document with `--json`, the text without."""
        if self.json:
            self.print_json(document)
        else:
            self.print(text)

    def warn(self, text: str) -> None:
        click.echo(text, err=True)
