"""Format 1 kept a correction's outcome but not the entries that it changed. An upgrade works them out.

They are resolved as that format did: an answer goes to the oldest check, a location roll by place, and
an entry on several characters is lost whole. Handlers keep the rest of its rules, by `Draft.is_old`.
"""

from contextlib import nullcontext

from msgspec.structs import replace

from balafre.campaign.history.amendments import AmendedEntry
from balafre.campaign.history.corrected_entry import Answers, Retelling, decode, encode, without_effect
from balafre.campaign.history.old_and_new import OldAndNewPast
from balafre.campaign.history.resolving_again import ResolvedAgain
from balafre.campaign.history.standing_entries import StandingEntries
from balafre.campaign.state import Change, Entry, State
from balafre.campaign.storage.store import Store


class _AsInFormat1(OldAndNewPast):
    def again(self, amended: AmendedEntry, told: Retelling, answers: Answers) -> ResolvedAgain:
        revised = self.revised.again(
            AmendedEntry(amended.entry, {}, amended.typed), {}, lenient=False
        ).retelling
        if amended.entry.id != self.root and self._changed_by_rulings_alone(amended.entry, told, revised):
            revised = told
        return ResolvedAgain(replace(revised, answers=answers | revised.answers))

    def _changed_by_rulings_alone(self, entry: Entry, told: Retelling, revised: Retelling) -> bool:
        was, now = self.told.state, self.revised.state
        concerned = {*entry.names, *told.entry.after.cast, *revised.entry.after.cast}
        as_found = all(was.cast.get(key) == now.cast.get(key) for key in concerned)
        others = replace(told.entry.after, cast={}), replace(revised.entry.after, cast={})
        same_clock = (was.rules, was.clock) == (now.rules, now.clock)
        lost = told.lost or any(loss.entry == entry.id for loss in self.correction.lost)
        return as_found and same_clock and others == (Change(), Change()) and not lost

    def ruled_otherwise(self, played: Entry, told: Retelling, answers: Answers) -> bool:
        return False


def retell(store: Store) -> None:
    """Give each correction its retellings. No entry's outcome changes."""
    state = store.snapshot("origin")
    for number in store.numbers_of("amend", "void"):
        state = store.advance(state, number - 1)
        store.rewrite(_retold(store, state, store.entry(number)))


def _retold(store: Store, state: State, correction: Entry) -> Entry:
    root = store.root_of(correction.target)
    past = StandingEntries(lambda: nullcontext(store), state, root, trace_checks=True)
    work = _AsInFormat1(past, correction, root)
    for played, told in past.forward():
        work.take(played, told)
        if work.joined:
            break
    retold = work.retold | {root: encode(replace(decode(work.retold[root]), by_position=True))}
    # Where a ruling has been mended since, what is left over is told as the correction's own effect.
    ended, saved = state if work.joined else work.revised.state, state.changed(correction.after)
    if (rest := ended.change_to(saved)) != Change():
        own = replace(without_effect(correction), before=saved.change_to(ended), after=rest)
        steps = tuple(step for step in correction.steps if step.who in rest.cast)
        retold[correction.id] = encode(Retelling(replace(own, steps=steps)))
    return replace(correction, retold=retold)
