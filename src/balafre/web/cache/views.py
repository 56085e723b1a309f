"""The campaign as it stands, with each view of it worked out at most once."""

from functools import cached_property

from msgspec import Struct

from balafre.campaign.state import State
from balafre.campaign.storage.store import Store
from balafre.views.players import Episode, Glimpse, glimpses, on_shared_screen, own_story
from balafre.views.status import Status, status_of


class Audience(Struct, frozen=True):
    """All that a player's page, or the shared screen, is built from."""

    turn: int
    shown: tuple[Status, ...]
    others: tuple[Glimpse, ...]
    story: tuple[Episode, ...] = ()


class CachedViews:
    def __init__(self, state: State, previous: "CachedViews | None" = None) -> None:
        self.state = state
        self._statuses: dict[int, Status] = {}
        self._audiences: dict[int, Audience] = {}
        self._stories: dict[int, tuple[Episode, ...]] = {}
        self._earlier = previous._stories if previous else {}
        if previous and previous.state.rules is state.rules:
            untouched = {key for key, each in state.cast.items() if previous.state.cast.get(key) is each}
            self._statuses = {key: known for key, known in previous._statuses.items() if key in untouched}
            self._stories = {key: known for key, known in previous._stories.items() if key in untouched}

    def status(self, key: int) -> Status:
        if key not in self._statuses:
            self._statuses[key] = status_of(self.state.rules, self.state.cast[key])
        return self._statuses[key]

    @property
    def statuses(self) -> dict[int, Status]:
        return {key: self.status(key) for key in self.state.cast}

    @cached_property
    def _glimpses(self) -> dict[int, Glimpse]:
        return glimpses(self.state)

    def shared_screen(self) -> Audience:
        return self._audience(on_shared_screen(self.state), ())

    def player(self, store: Store, key: int) -> Audience:
        if key not in self._audiences:
            if key not in self._stories:
                # An episode that was there before stays the same object, which pages need not write again.
                known = self._earlier.get(key, ())
                story = own_story(store, key)
                self._stories[key] = tuple(next((old for old in known if old == new), new) for new in story)
            self._audiences[key] = self._audience([key], self._stories[key])
        return self._audiences[key]

    def _audience(self, shown: list[int], story: tuple[Episode, ...]) -> Audience:
        others = tuple(glimpse for key, glimpse in self._glimpses.items() if key not in shown)
        return Audience(self.state.clock.turn, tuple(map(self.status, shown)), others, story)
