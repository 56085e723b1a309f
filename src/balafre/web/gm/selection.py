"""Those whom the GM has chosen, and which of them each action would concern."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from balafre.rules.allowed import Action
from balafre.views.status import Status
from balafre.web.gm.lineup import Lineup


class Selection(NamedTuple):
    keys: tuple[int, ...]
    statuses: list[Status]

    @property
    def shown(self) -> list[tuple[int, Status]]:
        """The first, whose sheet is on show; nobody while the cast is empty."""
        return list(zip(self.keys[:1], self.statuses, strict=False))

    def allowed(self, action: Action) -> list[int]:
        return self._where(lambda status: action in status.allowed)

    @property
    def on_stage(self) -> list[int]:
        return self._where(lambda status: status.on_stage)

    @property
    def off_stage(self) -> list[int]:
        return self._where(lambda status: not status.on_stage)

    @property
    def hidden(self) -> list[int]:
        return self._where(lambda status: status.sheet.hidden)

    @property
    def hideable(self) -> list[int]:
        return self._where(lambda status: not status.sheet.hidden)

    def _where(self, holds: Callable[[Status], bool]) -> list[int]:
        return [key for key, status in zip(self.keys, self.statuses, strict=True) if holds(status)]


def selection_of(wanted: Iterable[int], lineup: Lineup, cast: dict[int, Status]) -> Selection:
    """Failing anyone wanted: the one marked, or the first."""
    listed = lineup.listed
    keys = [key for key in dict.fromkeys(wanted) if key in listed]
    keys = keys or [lineup.marked or key for key in listed[:1]]
    # It takes a body to pick a location on.
    keys.sort(key=lambda key: cast[key].sheet.minor)
    return Selection(tuple(keys), [cast[key] for key in keys])
