"""Coming on stage and leaving it."""

from collections.abc import Collection

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Bench, Enter
from balafre.campaign.draft import Draft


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
    for key in keys:
        draft.cast[key] = replace(draft.cast[draft.mention(key)], off_stage=False)


def take_off(draft: Draft, keys: list[int]) -> None:
    leave_order(draft, keys)
    for key in keys:
        draft.cast[key] = replace(draft.cast[draft.mention(key)], off_stage=True)


def leave_order(draft: Draft, keys: Collection[int]) -> None:
    """Call it before they go. If one of them is marked, play will resume with whoever followed."""
    now, leaving = draft.stage, set(keys)
    if now.had:
        order, marked = stage.order(draft.state), stage.acting(draft.state)
        if marked is not None and marked in leaving:
            now = replace(now, gap=order.index(marked), unseen=draft.cast[marked].sheet.hidden)
        if now.gap:
            now = replace(now, gap=sum(key not in leaving for key in order[: now.gap]))
    draft.stage = replace(now, order=tuple(key for key in now.order if key not in leaving))
