"""What one link sees. A player's templates receive a `SeatView`, never the campaign."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from balafre.campaign.history.checks import ticket
from balafre.campaign.invites import SHARED_SCREEN
from balafre.campaign.storage.store import Store
from balafre.web.cache.views import PlayersView
from balafre.web.server.access import AnyRequest, Seat, held_tokens, host_of, seat_among, seating, table_of
from balafre.web.server.open_campaign import Reading
from balafre.web.server.proposals import Proposal


class Tab(NamedTuple):
    """A character whose link this phone has followed. `call` is what they are wanted for, if anything."""

    name: str
    path: str
    call: str


class SeatView(NamedTuple):
    """`ticket` names the check that waits. `tabs` has the seat's own character too."""

    seat: Seat
    audience: PlayersView
    tabs: tuple[Tab, ...] = ()
    ticket: int = 0
    proposal: Proposal | None = None
    own_dice: bool = True


def sight_of(request: AnyRequest, token: str) -> SeatView:
    table, host = table_of(request), host_of(request)
    with seating(table) as (seats, reading):
        seat, (store, views) = seat_among(seats, token), reading
        if (key := seat.character) == SHARED_SCREEN:
            return SeatView(seat, views.shared_screen(store))
        proposal = host.proposals[table.current.key].latest.get(key)
        held = {token, *held_tokens(request)}
        return SeatView(
            seat,
            views.player(store, key),
            _tabs(reading, (each for each in seats.values() if each.token in held)),
            ticket(store, views.state, key),
            _as_it_stands(store, proposal) if proposal and proposal.token == token else None,
            not host.preferences.balafre_rolls,
        )


def _as_it_stands(store: Store, proposal: Proposal) -> Proposal:
    if proposal.entry and ((marks := store.marks(proposal.entry)).undone or marks.voided_by):
        return replace(proposal, fate="undone")
    return proposal


def _tabs(reading: Reading, seats: Iterable[Seat]) -> tuple[Tab, ...]:
    views, tabs = reading.views, []
    for seat in sorted(seats):
        if seat.character != SHARED_SCREEN:
            status = views.owned(seat.character)
            acts = status.can_act and views.lineup(seat.character).acting == status.name
            tabs.append(Tab(status.name, seat.path, "check" if status.checks else "acts" if acts else ""))
    return tuple(tabs)
