"""What an entry from a file must satisfy to join a journal, which trusts everything that it holds.

Nothing is resolved again: the entry may come from a version whose rules have since been mended.
"""

from typing import NamedTuple

from msgspec.structs import replace

from balafre.base.names import is_unprintable
from balafre.base.refusal import Refusal, located
from balafre.campaign import commands as c
from balafre.campaign.history.amendments import amended
from balafre.campaign.history.corrected_entry import Retelling, is_correction, retellings
from balafre.campaign.resolve import resolve
from balafre.campaign.state import Change, Cursor, Entry, State
from balafre.campaign.storage.store import Store
from balafre.exchange.archive.soundness import check_names, check_table, must
from balafre.rules.ruleset.loading import verified
from balafre.rules.ruleset.model import Rules
from balafre.text.language import CODES, Language
from balafre.text.narration import Narrator
from balafre.views.log import Line


class _Told(NamedTuple):
    """An entry that stands, by its effect in the corrected past, and the `earlier` ones.

    A correction is one only if it retells itself: a long chain of them costs nothing to go back through.
    """

    earlier: "_Told | None"
    id: int
    before: Change
    after: Change


class Auditor:
    """Fills `store` with the entries of an export of that format."""

    def __init__(self, store: Store, exported_as: int) -> None:
        self._store = store
        self._format = exported_as
        self._languages = [Language(code) for code in CODES]
        # After each entry, the last that stands; and for each correction, the entry at its root.
        self._chains: list[_Told | None] = [None]
        self._roots: dict[int, int] = {}

    def admit(self, state: State, entry: Entry) -> State:
        """Returns the state that follows it."""
        must(entry.id == state.head + 1, "id")
        must(2 <= entry.format <= max(2, self._format), "format")
        must(entry.turn == state.clock.turn, "turn")
        must(entry.time.isprintable() and len(entry.time) < 40, "time")
        must(bool(entry.retold) == (self._format >= 2 and is_correction(entry)), "retold")
        entry = replace(entry, before=_with_sound_rules(entry.before), after=_with_sound_rules(entry.after))
        after = state.after(entry)
        must(entry.before == after.change_to(state), "before")
        must(entry.after == state.change_to(after), "after")
        self._check_links(state, entry)
        check_table(after, entry)
        check_names(after, entry)
        self._check_words(after.rules, entry)
        self._store.append(entry, after)
        self._chains.append(self._standing_after(state, after, entry))
        return after

    def _standing_after(self, before: State, after: State, entry: Entry) -> _Told | None:
        if isinstance(entry.command, c.Undo | c.Redo):
            return self._chains[entry.target - isinstance(entry.command, c.Undo)]
        if not entry.retold:
            return _Told(self._chains[-1], entry.id, entry.before, entry.after)
        self._roots[entry.id] = self._roots.get(entry.target, entry.target)
        return self._retell(before, after, entry)

    def _retell(self, state: State, after: State, correction: Entry) -> _Told | None:
        """Its retellings must lead from the past as it was told until then to the table that it gives."""
        retold, root = dict(retellings(correction)), self._roots[correction.id]
        must(min(retold) == root, "retold")
        chain, later = self._chains[-1], list[_Told]()
        if correction.id in retold:
            later.append(_Told(None, correction.id, Change(), Change()))
        while chain and chain.id >= root:
            later.append(chain)
            state, chain = state.changed(chain.before), chain.earlier
        must(retold.keys() <= {each.id for each in later}, "retold")
        for old in reversed(later):
            entry = retold[old.id].entry if old.id in retold else old
            was, state = state, state.changed(entry.after)
            chain = _Told(chain, old.id, entry.before, entry.after)
            with located("at-key", key=f"retold.{old.id}"):
                must(entry.before.cast == {key: was.cast.get(key) for key in entry.after.cast}, "before")
                if old.id in retold:
                    self._check_retelling(was, state, self._store.entry(old.id), retold[old.id])
        must((state.cast, state.rules) == (after.cast, after.rules), "retold")
        return chain

    def _check_retelling(self, before: State, after: State, played: Entry, told: Retelling) -> None:
        entry = told.entry
        must((entry.id, entry.kind) == (played.id, played.kind) and not entry.retold, "id")
        must(_with_sound_rules(entry.after) == entry.after, "after.rules")
        must(entry.before.rules == (before.rules if entry.after.rules else None), "before")
        check_table(after, entry)
        self._check_words(after.rules, played, told)

    def _check_links(self, state: State, entry: Entry) -> None:
        command = entry.command
        if isinstance(command, c.Undo | c.Redo):
            due = resolve(self._store, state, command, entry.seed)
            for key in ("target", "cursor", "after"):
                must(getattr(entry, key) == getattr(due, key), key)
            return
        must(entry.cursor == Cursor(undo=entry.id), "cursor")
        if not isinstance(command, c.Amend | c.Void):
            must(not entry.target, "target")
            return
        must(0 < entry.target == command.entry < entry.id, "target")
        old = self._store.entry(entry.target)
        must(not isinstance(old.command, c.Undo | c.Redo), "target")
        must(not self._store.marks(old.id).undone, "target")
        if isinstance(command, c.Amend):
            amended(old, entry)

    def _check_words(self, rules: Rules, entry: Entry, retold: Retelling | None = None) -> None:
        """Word it as the log will, in each language: a step may lack a value, or have one of another type."""
        line = Line(entry, retold=retold)
        losses = [*entry.lost, *filter(None, [line.lost])]
        must(all(self._languages[0].has(f"error.{lost.code}") for lost in losses), "lost")
        for say in self._languages:
            narrator = Narrator(say, rules)
            try:
                words = [narrator.summary(line), *map(narrator.loss, losses), *narrator.consequences(entry)]
                words += [text for told in narrator.details(line.told) for _, text in told.steps]
            except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError):
                raise Refusal("exchange.error.inconsistent", key="steps") from None
            text = " ".join([*words, *line.told.names.values()])
            must(text.isprintable() or not any(map(is_unprintable, text)), "steps")


def _with_sound_rules(change: Change) -> Change:
    return replace(change, rules=verified(change.rules)) if change.rules else change
