"""What the GM does with a proposal: previewing it, and accepting, changing or dropping it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.commands import Attack
from balafre.campaign.journal import Played
from balafre.campaign.state import State
from balafre.web.forms import Form
from balafre.web.server.access import AnyRequest, host_of, table_of
from balafre.web.server.proposals import Fate, Proposal, Proposals, Proposed


def _proposals(request: AnyRequest) -> Proposals:
    return host_of(request).proposals[table_of(request).current.key]


def waiting(request: AnyRequest) -> list[Proposal]:
    """Oldest first. A link that is revoked takes its proposal with it."""
    found = [each for each in _proposals(request).latest.values() if each.fate == "waiting"]
    tokens = invites.tokens(table_of(request).current.reader) if found else {}
    return [each for each in found if tokens.get(each.sender) == each.token]


def one_waiting(request: AnyRequest, proposal: str | None) -> Proposal:
    if found := next((each for each in waiting(request) if each.id == proposal), None):
        return found
    raise Refusal("web.error.proposal-gone")


def as_named_now(state: State, proposal: Proposal) -> Proposed:
    """The same people, even if they were renamed since, or their names given to others."""
    if proposal.sender not in state.cast or proposal.target not in state.cast:
        raise Refusal("web.error.gone")
    command, target = proposal.command, state.cast[proposal.target].name
    if isinstance(command, Attack):
        return replace(command, attacker=state.cast[proposal.sender].name, target=target)
    return replace(command, name=target)


def accept(
    request: AnyRequest, proposal: str, change: Callable[[Proposed, State], Proposed] | None = None
) -> Played:
    """Accepted again, it gives the same entry. If the rules refuse it, it goes on waiting."""
    table, proposals = table_of(request), _proposals(request)
    journal, known_as = table.current.writer, f"proposal:{proposal}"
    with proposals.lock:
        with journal.writing() as store:
            if earlier := store.requested(known_as):
                return journal.play(earlier.command, None, known_as)
            found = one_waiting(request, proposal)
            asked = as_named_now(journal.state, found)
            command = change(asked, journal.state) if change else asked
            played = journal.play(command, found.seed, known_as)
        fate: Fate = "accepted" if command == asked else "changed"
        proposals.settle(found, fate, played.after.clock.turn, played.entry.id)
    table.ring()
    return played


def drop(request: AnyRequest, proposal: str) -> Proposal:
    table, proposals = table_of(request), _proposals(request)
    with proposals.lock:
        if (found := proposals.find(proposal)) is None or found.fate != "dropped":
            found = one_waiting(request, proposal)
            proposals.settle(found, "dropped", table.current.reader.state.clock.turn)
    table.ring()
    return found


@contextmanager
def changing(request: AnyRequest, form: Form) -> Iterator[None]:
    """Around the playing of a form that the GM filled from a `proposal`, which must not count twice."""
    if not (proposal := form.text("proposal")):
        yield
        return
    table, proposals = table_of(request), _proposals(request)
    with proposals.lock:
        found = proposals.find(proposal)
        if found and found.fate in ("accepted", "changed"):
            raise Refusal("web.error.proposal-gone")
        yield
        if found and found.fate == "waiting":
            state = table.current.reader.state
            proposals.settle(found, "changed", state.clock.turn, state.head)
    table.ring()
