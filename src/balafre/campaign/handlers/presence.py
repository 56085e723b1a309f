"""Coming on stage and leaving it."""

from collections.abc import Collection

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Bench, Enter
from balafre.campaign.draft import Draft
from balafre.campaign.state import Appearances, with_ids


def bench(draft: Draft, command: Bench) -> Bench:
    keys = draft.find_some(command.names)
    if not (leaving := [key for key in keys if not draft.cast[key].off_stage]):
        raise Refusal("already-off-stage", names=list(draft.spelt(keys)), count=len(keys))
    take_off(draft, leaving)
    return Bench(draft.spelt(keys))


def enter(draft: Draft, command: Enter) -> Enter:
    keys = draft.find_some(command.names)
    if not (coming := [key for key in keys if draft.cast[key].off_stage]):
        raise Refusal("already-on-stage", names=list(draft.spelt(keys)), count=len(keys))
    bring_on(draft, coming)
    return Enter(draft.spelt(keys))


def bring_on(draft: Draft, keys: list[int]) -> None:
    draft.stage = replace(draft.stage, order=(*stage.order(draft.state), *keys))
    _move(draft, keys, off_stage=False)
    note_arrivals(draft, keys)


def take_off(draft: Draft, keys: list[int]) -> None:
    _leave_order(draft, keys)
    _move(draft, keys, off_stage=True)


def _move(draft: Draft, keys: list[int], off_stage: bool) -> None:
    for key in keys:
        draft.cast[key] = replace(draft.cast[draft.mention(key)], off_stage=off_stage)
    members = [key for key in keys if draft.cast[key].sheet.encounter]
    draft.appearances = replace(draft.appearances, fought=with_ids(draft.appearances.fought, members))


def note_arrivals(draft: Draft, keys: list[int]) -> None:
    """Whoever joins the cast or comes on stage hidden has begun hidden.

    New foes between fights begin another, even with no `fight`: those who left the last are forgotten.
    """
    seen = draft.appearances
    if hidden := [key for key in keys if draft.cast[key].sheet.hidden]:
        seen = replace(seen, hidden=with_ids(seen.hidden, hidden))
    if seen.last_foes and not draft.stage.fighting:
        foes = set(stage.fighting_foes(draft.state))
        if foes and foes <= set(keys).difference(seen.last_foes):
            gone = [key for key in seen.last_foes if draft.cast[key].off_stage]
            seen = replace(seen, last_foes=with_ids(seen.last_foes, less=gone))
    draft.appearances = seen


def forget(draft: Draft, keys: Collection[int]) -> None:
    """Call it before they leave the cast."""
    _leave_order(draft, keys)
    now, seen = draft.stage, draft.appearances
    numbers = {key: number for key, number in now.initiative.items() if key not in keys}
    draft.stage = replace(now, spent=with_ids(now.spent, less=keys), initiative=numbers)
    draft.appearances = Appearances(
        *(with_ids(ids, less=keys) for ids in (seen.hidden, seen.fought, seen.last_foes))
    )


def _leave_order(draft: Draft, keys: Collection[int]) -> None:
    """If one of them is marked, their go is spent, and nobody is marked until `next`."""
    leaving, marked = set(keys), stage.acting(draft.state)
    if marked is not None and marked in leaving:
        draft.spend([marked])
        draft.stage = replace(draft.stage, left=True, unseen=draft.cast[marked].sheet.hidden)
    draft.stage = replace(draft.stage, order=tuple(key for key in draft.stage.order if key not in leaving))
