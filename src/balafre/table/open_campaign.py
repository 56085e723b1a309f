"""A campaign in play. The command line, the library and the table's pages all write through it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Command, Correction
from balafre.campaign.journal import Expect, Journal, Played, Progress
from balafre.campaign.state import Entry, State
from balafre.campaign.storage import folder
from balafre.campaign.storage.store import Store
from balafre.views.log import Line, line_of

if TYPE_CHECKING:
    from balafre.table.views import Reading, ViewCache

LONGEST_REQUEST = 100
GM = "gm"

T = TypeVar("T")


def request_id(sender: str, given: str | None) -> str | None:
    """Ids are kept apart by sender, so that nobody can ask for another's entry by guessing one."""
    if given and (len(given) > LONGEST_REQUEST or not given.isprintable()):
        raise Refusal("table.error.malformed", most=LONGEST_REQUEST)
    return f"{sender}:{given}" if given else None


class OpenCampaign:
    """With a `reader` of their own, screens only ever show what was saved. `on_change` follows each write."""

    def __init__(
        self, writer: Journal, reader: Journal | None = None, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self.writer, self.reader, self.on_change = writer, reader or writer, on_change
        self.path = writer.path
        self.name = folder.shown(self.path.stem)

    @cached_property
    def key(self) -> str:
        from balafre.table.digests import key_of

        return key_of(self.path)

    @cached_property
    def cache(self) -> "ViewCache":
        """Imported only now: a command in a terminal has no use for players' views."""
        from balafre.table.views import ViewCache

        return ViewCache(self.reader)

    def reading(self) -> AbstractContextManager["Reading"]:
        return self.cache.reading()

    def close(self) -> None:
        """A write under way ends first. Any later one is refused."""
        self.writer.close()
        self.reader.close()

    @contextmanager
    def writing(self) -> Iterator[Store]:
        with self.writer.writing() as store:
            yield store
        self.on_change()

    def once(
        self, request: str | None, recall: Callable[[Store, str], T | None], work: Callable[[Store], T]
    ) -> T:
        """A request counts once: `work` saves it with its result, which `recall` gives from then on."""
        with self.writing() as store:
            return (request and recall(store, request)) or work(store)

    def recall(self, store: Store, request: str) -> tuple[Played, Line] | None:
        """What that request played, if anything."""
        entry = store.requested(request)
        return self.told(self.writer.as_played(entry.id)) if entry else None

    def told(self, played: Played) -> tuple[Played, Line]:
        return played, line_of(self.writer, played.entry)

    def play(
        self,
        command: Command | Callable[[State], Command],
        *,
        seed: int | None = None,
        request: str | None = None,
        expect: Expect | None = None,
        progress: Progress | None = None,
        catch_up: bool = False,
        while_saving: Callable[[Entry], None] = lambda _: None,
    ) -> tuple[Played, Line]:
        """As the GM. A function reads the command off the very state that it will meet.

        A correction's long part takes no lock. With `catch_up`, `expect` need only hold when it begins.
        `while_saving` is called just before the wait for the disk.
        """
        journal, known_as, prepared = self.writer, request_id(GM, request), None
        if isinstance(command, Correction):
            with journal.reading() as store:
                if earlier := known_as and self.recall(store, known_as):
                    return earlier
                (expect or Expect()).require(store, journal.state, command)
            prepared, expect = journal.prepare(command, progress), None if catch_up else expect

        def work(_: Store) -> tuple[Played, Line]:
            given = command(journal.state) if callable(command) else command
            told = self.told(journal.play(given, seed, known_as, expect, prepared=prepared))
            journal.file.before_commit = lambda: while_saving(told[0].entry)
            return told

        return self.once(known_as, self.recall, work)

    def preview(
        self, command: Command, seed: int | None = None, progress: Progress | None = None
    ) -> tuple[Played, Line]:
        """What `play` would do with the same seed."""
        return self.told(self.writer.preview(command, seed, progress))
