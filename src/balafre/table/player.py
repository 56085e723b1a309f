"""What one player sees and does. Their answer to a check is played at once; a proposal waits for the GM."""

import secrets
from collections.abc import Callable, Container
from typing import NamedTuple

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Command
from balafre.campaign.history.checks import ticket
from balafre.campaign.invites import SHARED_SCREEN
from balafre.campaign.journal import Expect, new_seed
from balafre.campaign.state import Entry, State
from balafre.campaign.storage import proposals
from balafre.campaign.storage.proposals import Proposal
from balafre.campaign.storage.store import Store
from balafre.table import judging, seats
from balafre.table.open_campaign import OpenCampaign, request_id
from balafre.table.permissions import Permitted, Sending, permitted
from balafre.table.seats import Seat
from balafre.table.views import CachedViews, PlayersView

# A function is given the name of the player's own character.
Deed = Command | Callable[[str], Command]


class Tab(NamedTuple):
    """A character whose link this phone has followed. `call` is what they are wanted for, if anything."""

    name: str
    seat: Seat
    call: str


class SeatView(NamedTuple):
    """All that a player's page is made from. `ticket` names the check that waits. `tabs` has their own."""

    seat: Seat
    shared: PlayersView
    tabs: tuple[Tab, ...] = ()
    ticket: int = 0
    proposal: Proposal | None = None
    own_dice: bool = True


class Player:
    """Each call checks, in its own transaction, that the seat still holds.

    Without `own_dice`, the GM requires that Balafre roll.
    """

    def __init__(self, campaign: OpenCampaign, seat: Seat, own_dice: bool = True) -> None:
        self.campaign, self.seat, self.own_dice = campaign, seat, own_dice

    @classmethod
    def holding(cls, campaign: OpenCampaign, token: str, own_dice: bool = True) -> "Player":
        """Whoever has that link."""
        for seat in campaign.cache.linked_seats():
            if seats.same_token(token, seat.token):
                return cls(campaign, seat, own_dice)
        raise seats.no_seat(token)

    def _seated(self) -> State:
        with self.campaign.reading() as (_, views):
            linked = not self.seat.token or self.seat in self.campaign.cache.linked_seats()
            if not (linked and seats.can_be_played(views.state, self.seat.character)):
                raise seats.no_seat(self.seat.token)
            return views.state

    def view(self, held: Container[str] = ()) -> SeatView:
        """`held` are the tokens of the other links that the same phone has followed."""
        with self.campaign.reading() as (store, views):
            state, key = self._seated(), self.seat.character
            if key == SHARED_SCREEN:
                return SeatView(self.seat, views.shared_screen(store))
            others = (each for each in self.campaign.cache.linked_seats() if each.token in held)
            return SeatView(
                self.seat,
                views.player(store, key),
                tuple(_tab(views, each) for each in sorted({self.seat, *others}) if each.character),
                ticket(store, state, key),
                _as_it_stands(store, proposals.latest(store, key)),
                self.own_dice,
            )

    def _permitted(self, deed: Deed, how: Sending, picked: bool = False) -> Permitted:
        state, key = self._seated(), self.seat.character
        if key == SHARED_SCREEN:
            raise Refusal("table.error.forbidden")
        command = deed(state.cast[key].name) if callable(deed) else deed
        return permitted(state, key, command, how, self.own_dice, picked)

    def answer(self, deed: Deed, request: str | None = None, expect: Expect | None = None) -> Entry:
        """The dice are the table's. Only the check may be expected: the last entry's number is a secret."""
        if expect and expect != Expect(checks=expect.checks, check=expect.check):
            raise Refusal("table.error.forbidden")
        known_as = request_id(self.seat.name, request)

        def work(_: Store) -> Entry:
            command = self._permitted(deed, "sends").command
            return self.campaign.writer.play(command, None, known_as, expect).entry

        return self.campaign.once(known_as, Store.requested, work)

    def propose(self, deed: Deed, request: str | None = None, picked: bool = False) -> Proposal:
        """It replaces the one that waits. Balafre's rolls stay the same until the GM has answered."""
        key, known_as = self.seat.character, request_id(self.seat.name, request)

        def work(store: Store) -> Proposal:
            command, target = self._permitted(deed, "proposes", picked)
            assert not isinstance(command, Answer)
            name = self.campaign.writer.state.cast[key].name
            made = Proposal(secrets.token_hex(8), key, name, target, command, new_seed())
            if (last := proposals.latest(store, key)) and last.fate in ("waiting", "withdrawn"):
                made = replace(made, seed=last.seed, replaces=last.replaces + 1)
                if last.fate == "waiting":
                    proposals.update(store, replace(last, fate="replaced"))
            proposals.add(store, made, known_as)
            return made

        return self.campaign.once(known_as, proposals.requested, work)

    def _own(self, store: Store, proposal: str) -> Proposal | None:
        self._seated()
        found = proposals.find(store, proposal)
        return found if found and found.sender == self.seat.character else None

    def withdraw(self, proposal: str, request: str | None = None) -> Proposal:
        known_as = request_id(self.seat.name, request)

        def work(store: Store) -> Proposal:
            if (own := self._own(store, proposal)) and own.fate == "withdrawn":
                return own
            return proposals.update(store, replace(judging.still_waiting(own), fate="withdrawn"), known_as)

        return self.campaign.once(known_as, proposals.requested, work)

    def mark_read(self, proposal: str, fate: str) -> None:
        """They have read the GM's answer, unless it has changed since."""
        with self.campaign.writing() as store:
            own = self._own(store, proposal)
            if own and (shown := _as_it_stands(store, own)) and shown.fate == fate:
                proposals.update(store, replace(own, read=shown.fate))


def _as_it_stands(store: Store, proposal: Proposal | None) -> Proposal | None:
    if proposal and proposal.entry and ((marks := store.marks(proposal.entry)).undone or marks.voided_by):
        return replace(proposal, fate="undone")
    return proposal


def _tab(views: CachedViews, seat: Seat) -> Tab:
    status = views.owned(seat.character)
    acts = status.can_act and views.lineup(seat.character).acting == status.name
    return Tab(status.name, seat, "check" if status.checks else "acts" if acts else "")
