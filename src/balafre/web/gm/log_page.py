"""The log as the GM's screen has it: what happened, without whose go it was, which the cast shows."""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from balafre.campaign.command_table import row_of
from balafre.campaign.commands import Next
from balafre.campaign.state import Entry
from balafre.campaign.storage.store import Store
from balafre.text.narration import Narrator
from balafre.views.log import Line, lines_of

PAGE = 25
_LONGEST = 2_000


class LogPage(NamedTuple):
    """`older` is the length to ask for next, if there is more."""

    lines: list[Line]
    older: int | None

    @staticmethod
    def summary(narrator: Narrator, line: Line) -> str:
        entry = line.told
        steps = tuple(step for step in entry.steps if (step.rule, step.form) != ("fight.order", "acts"))
        if steps != entry.steps and not line.lost and not line.marks.voided_by:
            line = line._replace(entry=replace(entry, steps=steps), retold=None)
        return narrator.summary(line)

    @staticmethod
    def kills(entry: Entry) -> bool:
        living = {key for key, each in entry.before.cast.items() if each and not each.dead}
        killed = any(each and each.dead and key in living for key, each in entry.after.cast.items())
        return killed and not (row_of(entry).reversal or row_of(entry).correction)


def log_page(store: Store, head: int, wanted: int) -> LogPage:
    length = min(max(wanted, PAGE), _LONGEST)
    entries = map(store.entry, range(head, 0, -1))
    told = (entry for entry in entries if not isinstance(entry.command, Next) or entry.after.clock)
    lines = list(lines_of(store, islice(told, length)))
    return LogPage(lines, length + 2 * PAGE if length < _LONGEST and next(told, None) else None)
