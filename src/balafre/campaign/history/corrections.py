"""Amending or voiding an old entry. The long part needs no lock: `prepare`, then `finish` under it."""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import takewhile

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.draft import find_among
from balafre.campaign.history.amendments import named_by
from balafre.campaign.history.corrected_entry import Retelling, encode, is_correction, without_effect
from balafre.campaign.history.old_and_new import OldAndNewPast
from balafre.campaign.history.standing_entries import Reading, StandingEntries, standing
from balafre.campaign.state import Entry, State, arrived_by
from balafre.campaign.storage.schema import FORMAT
from balafre.campaign.storage.store import Store
from balafre.rules import health
from balafre.rules.steps import Step, step

# Entries done, of how many.
Progress = Callable[[int, int], None]

_ATTEMPTS = 3


class PreparedCorrection:
    """A correction worked out for the journal as it then was, or the refusal that it met."""

    def __init__(
        self, reading: Reading, state: State, command: c.Correction, progress: Progress | None
    ) -> None:
        self._state, self._command = state, command
        with reading() as store:
            self._fingerprint = store.fingerprint(state.head)
        self._outcome: OldAndNewPast | Refusal
        try:
            self._outcome = _rework(reading, state, command, progress)
        except Refusal as refusal:
            self._outcome = refusal

    def catch_up(self, reading: Reading, state: State) -> bool:
        """Take in what was played since. False if that changed the past too: it must all be done again."""
        known, work = self._state, self._outcome
        with reading() as store:
            if store.fingerprint(known.head) != self._fingerprint:
                return False
            if state.head == known.head:
                return True
            chain = standing(lambda: nullcontext(store), state)
            since = list(takewhile(lambda entry: entry.id > known.head, chain))
            base = store.cursor_before(since[-1].id) if since else state.cursor
            if isinstance(work, Refusal) or base.undo != known.cursor.undo or any(map(is_correction, since)):
                return False
            self._state, self._fingerprint = state, store.fingerprint(state.head)
        for entry in reversed(since):
            if not work.joined:
                work.take(entry, Retelling(entry))
        return True

    def finish(self, store: Store, state: State, blank: Entry) -> Entry:
        if not self.catch_up(lambda: nullcontext(store), state):
            return correct(store, state, blank, self._command)
        if isinstance(work := self._outcome, Refusal):
            raise work
        ended = state if work.joined else replace(work.revised.state, head=state.head, cursor=state.cursor)
        after = state.change_to(ended)
        names = {key: (ended.cast.get(key) or state.cast[key]).name for key in after.cast}
        entry = replace(
            blank,
            command=work.correction.command,
            target=work.correction.target,
            names=names | work.correction.names,
            steps=tuple(_told(state, ended, key) for key in after.cast),
            before=ended.change_to(state),
            after=after,
            lost=tuple(work.lost),
            regained=tuple(work.regained),
            narrowed=work.narrowed,
        )
        own = Retelling(without_effect(entry), rulings=tuple(work.rulings))
        return replace(entry, retold=work.retold | ({entry.id: encode(own)} if work.rulings else {}))


def prepare(
    reading: Reading, current: Callable[[], State], command: c.Correction, progress: Progress | None
) -> PreparedCorrection:
    """Start again if another screen changes the past meanwhile, but not for ever."""
    for _ in range(_ATTEMPTS):
        prepared = PreparedCorrection(reading, current(), command, progress)
        if prepared.catch_up(reading, current()):
            break
    return prepared


def correct(store: Store, state: State, blank: Entry, command: c.Correction) -> Entry:
    """All in one transaction."""
    return PreparedCorrection(lambda: nullcontext(store), state, command, None).finish(store, state, blank)


def _rework(
    reading: Reading, state: State, command: c.Correction, progress: Progress | None
) -> OldAndNewPast:
    with reading() as store:
        _must_be_correctable(store, command)
        root = store.root_of(command.entry)
    past = StandingEntries(reading, state, root, trace_checks=True)
    correction = Entry(id=state.head + 1, command=command, format=FORMAT, target=command.entry)
    work = OldAndNewPast(past, _with_targets(correction, past, state), root)
    for done, (played, told) in enumerate(past.forward(), 1):
        work.take(played, told)
        if work.joined:
            break
        if progress:
            progress(done, len(past.numbers))
    return work


def _must_be_correctable(store: Store, command: c.Correction) -> None:
    old, marks = store.entry(command.entry), store.marks(command.entry)
    if isinstance(old.command, c.Undo | c.Redo):
        raise Refusal("correct-undo", entry=old.id)
    if marks.undone:
        raise Refusal("correct-undone", entry=old.id)
    if marks.voided_by:
        raise Refusal("correct-voided", entry=old.id)
    if isinstance(command, c.Amend) and old.target:
        raise Refusal("amend-correction", entry=old.id, original=old.target)


def _with_targets(correction: Entry, past: StandingEntries, state: State) -> Entry:
    """A new target goes by today's name, or their last. Of namesakes, it is the one who was there then."""
    command = correction.command
    if not isinstance(command, c.Amend) or not (typed := named_by(command)):
        return correction
    likeliest_last = sorted(
        past.seen, key=lambda key: (arrived_by(key) < command.entry, key in state.cast, key)
    )
    keys = {name: find_among(past.seen, likeliest_last, name, state) for name in typed}
    names = {key: past.seen[key].name for key in keys.values()}
    targets, by = tuple(names[keys[name]] for name in command.targets), command.by and names[keys[command.by]]
    return replace(correction, command=replace(command, targets=targets, by=by), names=names)


def _told(before: State, after: State, key: int) -> Step:
    was, now = before.cast.get(key), after.cast.get(key)
    if was and now:
        hp = {"before": health.hp(before.rules, was), "after": health.hp(after.rules, now)}
        return replace(step(after.rules, now, "gm.correction.revised", **hp), who=key)
    return Step("gm.correction", "gone" if was else "back", "house", who=key)
