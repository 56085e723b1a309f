"""What an entry from a file must satisfy to join a journal, which trusts everything that it holds.

Nothing is resolved again: the entry may come from a version whose rules have since been mended.
"""

from contextlib import nullcontext

from msgspec.structs import replace

from balafre.base.names import is_unprintable
from balafre.base.refusal import Refusal, located
from balafre.campaign import commands as c
from balafre.campaign.history.amendments import amended
from balafre.campaign.history.corrected_entry import Retelling, encode, is_correction
from balafre.campaign.history.corrections import root_of
from balafre.campaign.history.standing_entries import StandingEntries
from balafre.campaign.resolve import resolve
from balafre.campaign.state import Change, Cursor, Entry, State
from balafre.campaign.storage.store import Store
from balafre.exchange.archive.soundness import check_names, check_table, must
from balafre.exchange.versioned import parse
from balafre.rules.ruleset.loading import verified
from balafre.rules.ruleset.model import Rules
from balafre.text.language import CODES, Language
from balafre.text.narration import Narrator
from balafre.views.log import Line


class Auditor:
    """Fills `store` with the entries of an export of that format."""

    def __init__(self, store: Store, exported_as: int) -> None:
        self._store = store
        self._keeps_retellings = exported_as >= 2
        self._languages = [Language(code) for code in CODES]

    def admit(self, state: State, entry: Entry) -> State:
        """Returns the state that follows it."""
        must(entry.id == state.head + 1, "id")
        must(entry.turn == state.clock.turn, "turn")
        must(entry.time.isprintable() and len(entry.time) < 40, "time")
        must(bool(entry.retold) == (self._keeps_retellings and is_correction(entry)), "retold")
        entry = replace(entry, before=_with_sound_rules(entry.before), after=_with_sound_rules(entry.after))
        after = state.after(entry)
        must(entry.before == after.change_to(state), "before")
        must(entry.after == state.change_to(after), "after")
        self._check_links(state, entry)
        check_table(after, entry)
        check_names(after, entry)
        retold = {number: parse(raw, Retelling) for number, raw in entry.retold.items()}
        # Stored as they would have been, whatever an editor has done to their spacing.
        entry = replace(entry, retold={number: encode(each) for number, each in retold.items()})
        self._check_words(after.rules, entry)
        self._store.append(entry, after)
        if retold:
            self._check_retellings(state, after, entry, retold)
        return after

    def _check_retellings(
        self, before: State, after: State, correction: Entry, retold: dict[int, Retelling]
    ) -> None:
        """They must lead from the same past as was told until then to the table that the correction gives."""
        root, reading = root_of(self._store, correction.target), lambda: nullcontext(self._store)
        must(min(retold) == root, "retold")
        past = StandingEntries(reading, after, root)
        state, start = past.start, StandingEntries(reading, before, root).start
        must((state.cast, state.rules) == (start.cast, start.rules), "retold")
        must(retold.keys() <= {*past.numbers}, "retold")
        for played, told in past.forward():
            entry, was = told.entry, state
            state = state.changed(entry.after)
            with located("at-key", key=f"retold.{played.id}"):
                must(entry.before.cast == {key: was.cast.get(key) for key in entry.after.cast}, "before")
                if played.id in retold:
                    must((entry.id, entry.kind) == (played.id, played.kind) and not entry.retold, "id")
                    must(_with_sound_rules(entry.after) == entry.after, "after.rules")
                    must(entry.before.rules == (was.rules if entry.after.rules else None), "before")
                    check_table(state, entry)
                    self._check_words(state.rules, played, told)
        must((state.cast, state.rules) == (after.cast, after.rules), "retold")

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
                words = [narrator.summary(line), *map(narrator.loss, losses)]
                words += [text for told in narrator.details(line.told) for _, text in told.steps]
            except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError):
                raise Refusal("exchange.error.inconsistent", key="steps") from None
            text = " ".join([*words, *line.told.names.values()])
            must(text.isprintable() or not any(map(is_unprintable, text)), "steps")


def _with_sound_rules(change: Change) -> Change:
    return replace(change, rules=verified(change.rules)) if change.rules else change
