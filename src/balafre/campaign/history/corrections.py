"""Amending or voiding an old entry."""

from collections.abc import Iterable

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.draft import find
from balafre.campaign.history.replay import AMENDABLE, Replayed, loss_of, replay, rewind
from balafre.campaign.state import Entry, Lost, State
from balafre.campaign.storage.store import Store
from balafre.rules import health
from balafre.rules.steps import Step, step


def correct(store: Store, state: State, blank: Entry, command: c.Correction) -> Entry:
    old = store.entry(command.entry)
    if isinstance(old.command, c.Undo | c.Redo):
        raise Refusal("correct-undo", entry=old.id)
    past = rewind(store, state, old.id)
    if old.id not in past.numbers:
        raise Refusal("correct-undone", entry=old.id)
    if store.marks(old.id).voided_by:
        raise Refusal("correct-voided", entry=old.id)
    if isinstance(command, c.Amend) and old.target:
        raise Refusal("amend-correction", entry=old.id, original=old.target)
    entry = replace(_with_targets(blank, command, past.entries(store), state), target=old.id)

    already = _already_lost(past.corrections)
    ended, losses, regained = past.start, list[Lost](), list[int]()
    for replayed in replay(past.start, past.entries(store), [*past.corrections, entry]):
        if replayed.entry.id == old.id:
            if replayed.refusal:
                raise replayed.refusal
            entry = _spelt_out(entry, replayed)
        loss = loss_of(replayed)
        if loss and loss.entry not in already:
            losses.append(loss)
        elif not loss and replayed.entry.id in already:
            regained.append(replayed.entry.id)
        ended = replayed.state

    after = state.change_to(ended)
    names = {key: (ended.cast.get(key) or state.cast[key]).name for key in after.cast}
    return replace(
        entry,
        names=names | entry.names,
        steps=tuple(_told(state, ended, key) for key in after.cast),
        before=ended.change_to(state),
        after=after,
        lost=tuple(losses),
        regained=tuple(regained),
    )


def _with_targets(blank: Entry, command: c.Correction, later: Iterable[Entry], state: State) -> Entry:
    """A new target goes by today's name, or by their last one if they have left."""
    if isinstance(command, c.Void) or not command.targets:
        return blank
    gone = {key: was for entry in later for key, was in entry.before.cast.items() if was}
    known = state.cast | {key: was for key, was in gone.items() if key not in state.cast}
    keys = [find(known, name) for name in command.targets]
    spelt_out = replace(command, targets=tuple(known[key].name for key in keys))
    return replace(blank, command=spelt_out, names={key: known[key].name for key in keys})


def _spelt_out(amendment: Entry, replayed: Replayed) -> Entry:
    """With ids in place of the words that were typed."""
    ids = {
        field: getattr(replayed.spelt_out, replaced)
        for field, replaced in AMENDABLE[replayed.entry.kind].items()
        if field != "targets" and getattr(amendment.command, field) is not None
    }
    return replace(amendment, command=replace(amendment.command, **ids))


def _already_lost(corrections: list[Entry]) -> set[int]:
    lost: set[int] = set()
    for entry in corrections:
        lost = (lost | {loss.entry for loss in entry.lost}) - set(entry.regained)
    return lost


def _told(before: State, after: State, key: int) -> Step:
    was, now = before.cast.get(key), after.cast.get(key)
    if was and now:
        hp = {"before": health.hp(before.rules, was), "after": health.hp(after.rules, now)}
        return replace(step(after.rules, now, "gm.correction.revised", **hp), who=key)
    return Step("gm.correction", "gone" if was else "back", "house", who=key)
