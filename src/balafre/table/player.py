"""What a player does: answering a check, which is played at once, and proposing, which waits for the GM."""

from collections.abc import Callable

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Command
from balafre.campaign.journal import Expect
from balafre.campaign.state import Entry
from balafre.web.players.permissions import permitted
from balafre.web.playing import request_id
from balafre.web.server.access import AnyRequest, Seat, host_of, seat_among, seat_for, seating, table_of
from balafre.web.server.open_campaign import digest

# Given the name of the player's own character.
Reader = Callable[[str], Command]


def answer(request: AnyRequest, seat: Seat, read: Reader, named: str | None, expect: Expect) -> Entry:
    """The dice are the server's. Only the check may be expected: the last entry's number is a secret."""
    table, own_dice = table_of(request), not host_of(request).preferences.balafre_rolls
    if expect != Expect(checks=expect.checks, check=expect.check):
        raise Refusal("web.error.forbidden")
    journal, known_as = table.current.writer, request_id(digest(seat.token), named)
    with journal.writing():
        key, state = seat_for(table, seat.token).character, journal.state
        name = state.cast[key].name if key in state.cast else ""
        command, _ = permitted(state, key, read(name), "sends", own_dice)
        entry = journal.play(command, None, known_as, expect).entry
    table.ring()
    return entry


def propose(request: AnyRequest, seat: Seat, read: Reader, named: str | None, picked: bool = False) -> str:
    """Returns the proposal's id; the same again for a request that came before."""
    table, host = table_of(request), host_of(request)
    proposals, known_as = host.proposals[table.current.key], request_id(digest(seat.token), named)
    if known := proposals.sent_as(known_as):
        return known
    with seating(table) as (seats, (_, views)):
        key, state = seat_among(seats, seat.token).character, views.state
    name = state.cast[key].name if key in state.cast else ""
    own_dice = not host.preferences.balafre_rolls
    command, target = permitted(state, key, read(name), "proposes", own_dice, picked)
    assert not isinstance(command, Answer)
    proposal = proposals.add(key, name, target, command, seat.token, known_as)
    table.ring()
    return proposal


def withdraw(request: AnyRequest, seat: Seat, proposal: str | None) -> None:
    table = table_of(request)
    proposals = host_of(request).proposals[table.current.key]
    with proposals.lock:
        own = proposals.find(proposal or "")
        if own is None or own.token != seat.token or own.fate not in ("waiting", "withdrawn"):
            raise Refusal("web.error.proposal-gone")
        proposals.settle(own, "withdrawn", table.current.reader.state.clock.turn)
    table.ring()
