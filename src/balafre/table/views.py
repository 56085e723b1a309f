"""The campaign as it stands, with each view of it worked out at most once."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from balafre.campaign import invites
from balafre.campaign.cached_store import CachedStore
from balafre.campaign.history.entry_lookup import EntryLookup, past_of
from balafre.campaign.journal import Journal
from balafre.campaign.state import Entry, State
from balafre.campaign.storage import proposals
from balafre.campaign.storage.store import Store
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import seen_by
from balafre.table.seats import Seat, can_be_played
from balafre.views import players
from balafre.views.chronicle import Chronicle, Episode, chronicle, merged, own_story
from balafre.views.players import Lineup, PublicCharacter
from balafre.views.scars import Scar, ScarIndex, for_players
from balafre.views.status import Status, status_of


class PlayersView(Struct, frozen=True):
    """All that a player's page, or the shared screen, is built from. `others` are in order of arrival.

    The shared screen's `story` is the last blow or public note.
    """

    rules: Rules
    turn: int
    day: int
    shown: tuple[Status, ...]
    others: tuple[PublicCharacter, ...]
    lineup: Lineup
    story: tuple[Episode, ...]
    scars: tuple[Scar, ...] = ()


class _Stories:
    """They are added to, blow after blow, until the past is corrected or those in sight change."""

    def __init__(self) -> None:
        self._past: EntryLookup | None = None
        self._public: dict[int | None, tuple[object, Chronicle]] = {}
        self._own: dict[int, tuple[str, Chronicle]] = {}

    def _follow(self, store: Store) -> None:
        if (past := past_of(store)) is not self._past:
            self._past, self._public, self._own = past, {}, {}

    def public(self, store: Store, state: State, in_sight: object, hidden: int | None = None) -> Chronicle:
        self._follow(store)
        people, known = self._public.get(hidden, (None, Chronicle()))
        if people != in_sight or known.head != state.head:
            known = chronicle(store, state, known if people == in_sight else Chronicle(), hidden)
            self._public[hidden] = (in_sight, known)
        return known

    def own(self, store: Store, state: State, key: int) -> Chronicle:
        self._follow(store)
        name, (was, known) = state.cast[key].name, self._own.get(key, ("", Chronicle()))
        self._own[key] = (name, own_story(store, state, key, known if was == name else Chronicle()))
        return self._own[key][1]


class _Scars(ScarIndex):
    """Screens tell by identity that a character's have not changed, however many they are."""

    def __init__(self) -> None:
        super().__init__()
        self._told: dict[int, tuple[object, tuple[Scar, ...]]] = {}

    def as_known(self, key: int, own: tuple[Scar, ...]) -> tuple[Scar, ...]:
        if self._told.get(key, (None,))[0] is not own:
            self._told[key] = own, for_players(own)
        return self._told[key][1]


class CachedViews:
    def __init__(self, state: State, previous: "CachedViews | None" = None) -> None:
        self.state = state
        self._foreseen: dict[int, tuple[Character, Status]] = {}
        self._statuses: dict[int, Status] = {}
        self._as_owned: dict[int, Status] = {}
        self._public: dict[int, PublicCharacter] = {}
        self._players_views: dict[int | None, PlayersView] = {}
        self._stories: _Stories = previous._stories if previous else _Stories()
        self._scars: _Scars = previous._scars if previous else _Scars()
        self._scarred: dict[int, tuple[Scar, ...]] | None = None
        if previous and previous.state.rules is state.rules:
            untouched = {key for key, each in state.cast.items() if previous.state.cast.get(key) is each}
            self._statuses = {key: known for key, known in previous._statuses.items() if key in untouched}
            self._statuses |= {
                key: known for key, (was, known) in previous._foreseen.items() if was == state.cast.get(key)
            }
            self._as_owned = {key: known for key, known in previous._as_owned.items() if key in untouched}
            self._public = {key: known for key, known in previous._public.items() if key in untouched}

    def foresee(self, entry: Entry) -> None:
        """Work out what an entry will show, before it is saved. The next views take what came true."""
        rules, changed = self.state.rules, {} if entry.after.rules else entry.after.cast
        self._foreseen = {key: (each, status_of(rules, each)) for key, each in changed.items() if each}

    def status(self, key: int) -> Status:
        if key not in self._statuses:
            self._statuses[key] = status_of(self.state.rules, self.state.cast[key])
        return self._statuses[key]

    @property
    def statuses(self) -> dict[int, Status]:
        return {key: self.status(key) for key in self.state.cast}

    def scars(self, store: Store) -> dict[int, tuple[Scar, ...]]:
        if self._scarred is None:
            self._scarred = self._scars.scars(store, self.state)
        return self._scarred

    def owned(self, key: int) -> Status:
        """With only the fields of the sheet that the field table shows to its owner."""
        if key not in self._as_owned:
            status = self.status(key)
            self._as_owned[key] = replace(status, sheet=seen_by(status.sheet, "owner"))
        return self._as_owned[key]

    def _public_character(self, key: int) -> PublicCharacter:
        if key not in self._public:
            self._public[key] = players.public_character(self.state.rules, self.state.cast[key])
        return self._public[key]

    @cached_property
    def _in_sight(self) -> dict[int, PublicCharacter]:
        return {
            key: self._public_character(key)
            for key, each in self.state.cast.items()
            if players.in_sight(each)
        }

    @cached_property
    def _people(self) -> list[object]:
        return [(key, each.name, each.feminine, each.played) for key, each in self._in_sight.items()]

    @cached_property
    def _lineup(self) -> Lineup:
        return players.lineup(self.state, self._in_sight)

    def lineup(self, key: int) -> Lineup:
        if (state := players.known_to(self.state, key)) is self.state:
            return self._lineup
        return players.lineup(state, self._in_sight | {key: self._public_character(key)})

    def shared_screen(self, store: Store) -> PlayersView:
        if None not in self._players_views:
            shown = [key for key, each in self._in_sight.items() if each.played]
            latest = self._stories.public(store, self.state, self._people).latest
            self._players_views[None] = self._players_view(shown, self._lineup, (latest,) if latest else ())
        return self._players_views[None]

    def player(self, store: Store, key: int) -> PlayersView:
        if key not in self._players_views:
            own = self._stories.own(store, self.state, key)
            if (character := self.state.cast[key]).sheet.hidden:
                people = self._people, self._public_character(key), character.off_stage
                public = self._stories.public(store, self.state, people, key)
            else:
                public = self._stories.public(store, self.state, self._people)
            story = merged(own.episodes, public.episodes, character.name)
            self._players_views[key] = replace(
                self._players_view([key], self.lineup(key), story),
                scars=self._scars.as_known(key, self.scars(store).get(key, ())),
            )
        return self._players_views[key]

    def _players_view(self, shown: list[int], lineup: Lineup, story: tuple[Episode, ...]) -> PlayersView:
        others = tuple(each for key, each in self._in_sight.items() if key not in shown)
        state = self.state
        return PlayersView(
            state.rules,
            state.clock.turn,
            state.clock.day,
            tuple(map(self.owned, shown)),
            others,
            lineup,
            story,
        )


class Reading(NamedTuple):
    store: Store
    views: CachedViews


class ViewCache:
    """Follows a campaign from one reading to the next. The journal's own lock keeps threads apart."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        with journal.reading() as store:
            self._store, self._views = CachedStore(store), CachedViews(journal.state)
        self._under_way: Reading | None = None
        self._seats: list[Seat] | None = None

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        """Everything read inside comes from one moment. One inside another is part of it."""
        with self._journal.reading() as store:
            if self._under_way:
                yield self._under_way
                return
            self._store.connection = store.connection
            self._store.follow()
            if (state := self._journal.state_in(self._store)) is not self._views.state:
                self._views = CachedViews(state, self._views)
            self._under_way = Reading(self._store, self._views)
            try:
                yield self._under_way
            finally:
                self._under_way = self._seats = None

    def foresee(self, entry: Entry) -> None:
        self._views.foresee(entry)

    def linked_seats(self) -> list[Seat]:
        """Those that a link leads to just now."""
        with self.reading() as (_, views):
            if self._seats is None:
                tokens = invites.tokens(self._journal).items()
                self._seats = [Seat(*each) for each in tokens if can_be_played(views.state, each[0])]
            return self._seats

    def version(self) -> object:
        """Differs whenever a screen might have to change."""
        with self.reading() as (store, _):
            return self._journal.path, store.tip(), self.linked_seats(), proposals.version(store)
