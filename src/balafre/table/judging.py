"""What the GM does with a proposal: previewing it, and accepting it, with or without a change, or not."""

from collections.abc import Callable

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import invites
from balafre.campaign.commands import Attack, Command
from balafre.campaign.journal import Played
from balafre.campaign.state import State
from balafre.campaign.storage import proposals
from balafre.campaign.storage.proposals import Proposal, Proposed
from balafre.campaign.storage.store import Store
from balafre.table.open_campaign import GM, OpenCampaign, request_id
from balafre.views.log import Line

# From what the player asked for, under today's names, to what the GM wants played.
Change = Callable[[Proposed, State], Command]


def waiting(campaign: OpenCampaign) -> list[Proposal]:
    with campaign.reader.reading() as store:
        return proposals.waiting(store)


def still_waiting(found: Proposal | None) -> Proposal:
    """Or else the refusal says what became of it."""
    gone = Refusal("table.error.proposal-gone")
    if found is None:
        raise gone
    if found.fate != "waiting":
        raise Refusal(f"table.gone.{found.fate}", cause=gone, name=found.name)
    return found


def as_named_now(state: State, proposal: Proposal) -> Proposed:
    """The same people, even if they were renamed since, or their names given to others."""
    if proposal.sender not in state.cast or proposal.target not in state.cast:
        raise Refusal("table.error.gone")
    command, sender, target = (
        proposal.command,
        state.cast[proposal.sender].name,
        state.cast[proposal.target].name,
    )
    if isinstance(command, Attack):
        return replace(command, attacker=sender, target=target)
    return replace(command, name=target, by=sender)


def preview(campaign: OpenCampaign, proposal: str, change: Change | None = None) -> Played:
    journal = campaign.reader
    with journal.reading() as store:
        found = still_waiting(proposals.find(store, proposal))
        asked = as_named_now(journal.state, found)
        return journal.preview(change(asked, journal.state) if change else asked, found.seed)


def accept(
    campaign: OpenCampaign, proposal: str, change: Change | None = None, request: str | None = None
) -> tuple[Played, Line]:
    """It is settled in the transaction that plays it. If the rules refuse it, it goes on waiting."""
    journal, known_as = campaign.writer, request_id(GM, request)

    def work(store: Store) -> tuple[Played, Line]:
        found = still_waiting(proposals.find(store, proposal))
        asked = as_named_now(journal.state, found)
        command = change(asked, journal.state) if change else asked
        played = journal.play(command, found.seed, known_as)
        fate = "accepted" if command == asked else "changed"
        proposals.update(store, replace(found, fate=fate, entry=played.entry.id))
        return campaign.told(played)

    return campaign.once(known_as, campaign.recall, work)


def drop(campaign: OpenCampaign, proposal: str, request: str | None = None) -> Proposal:
    """Dropping it again does no harm."""
    known_as = request_id(GM, request)

    def work(store: Store) -> Proposal:
        if (found := proposals.find(store, proposal)) and found.fate == "dropped":
            return found
        return proposals.update(store, replace(still_waiting(found), fate="dropped"), known_as)

    return campaign.once(known_as, proposals.requested, work)


def revoke(campaign: OpenCampaign, character: int) -> None:
    """End a link. It takes its proposal with it."""
    with campaign.writing() as store:
        invites.revoke(campaign.writer, character)
        if (last := proposals.latest(store, character)) and last.fate == "waiting":
            proposals.update(store, replace(last, fate="withdrawn"))
