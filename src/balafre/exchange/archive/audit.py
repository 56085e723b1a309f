"""What an entry from a file must satisfy to join a journal, which trusts everything that it holds.

Nothing is resolved again: the entry may come from a version whose rules have since been mended.
"""

from fractions import Fraction

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, is_unprintable, tidy
from balafre.base.refusal import Refusal, located
from balafre.campaign import commands as c
from balafre.campaign.handlers.rules_change import must_suit
from balafre.campaign.history.replay import amended
from balafre.campaign.resolve import resolve
from balafre.campaign.state import Change, Cursor, Entry, State
from balafre.campaign.storage.store import Store
from balafre.rules import sheets
from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.loading import verified
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import FIELDS
from balafre.text.language import CODES, Language
from balafre.text.narration import Narrator
from balafre.views.log import Line

_LARGEST = 10**15


def _must(holds: object, key: str) -> None:
    if not holds:
        raise Refusal("exchange.error.inconsistent", key=key)


class Auditor:
    """`store` holds the entries admitted so far."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._languages = [Language(code) for code in CODES]

    def admit(self, state: State, entry: Entry) -> tuple[Entry, State]:
        """The entry as it is to be stored, and the state that follows it."""
        _must(entry.id == state.head + 1, "id")
        _must(entry.turn == state.clock.turn, "turn")
        _must(entry.time.isprintable() and len(entry.time) < 40, "time")
        entry = replace(entry, before=_with_sound_rules(entry.before), after=_with_sound_rules(entry.after))
        after = state.after(entry)
        _must(entry.before == after.change_to(state), "before")
        _must(entry.after == state.change_to(after), "after")
        self._check_links(state, entry)
        _check_table(after, entry)
        self._check_words(after.rules, entry)
        return entry, after

    def _check_links(self, state: State, entry: Entry) -> None:
        command = entry.command
        if isinstance(command, c.Undo | c.Redo):
            due = resolve(self._store, state, command, entry.seed)
            for key in ("target", "cursor", "after"):
                _must(getattr(entry, key) == getattr(due, key), key)
            return
        _must(entry.cursor == Cursor(undo=entry.id), "cursor")
        if not isinstance(command, c.Amend | c.Void):
            _must(not entry.target, "target")
            return
        _must(0 < entry.target == command.entry < entry.id, "target")
        old = self._store.entry(entry.target)
        _must(not isinstance(old.command, c.Undo | c.Redo), "target")
        _must(not self._store.marks(old.id).undone, "target")
        if isinstance(command, c.Amend):
            amended(old, entry)

    def _check_words(self, rules: Rules, entry: Entry) -> None:
        """Word it as the log will, in each language: a step may lack a value, or have one of another type."""
        _must(all(self._languages[0].has(f"error.{lost.code}") for lost in entry.lost), "lost")
        for say in self._languages:
            narrator = Narrator(say, rules)
            try:
                words = [narrator.summary(Line(entry)), *map(narrator.loss, entry.lost)]
                words += [text for told in narrator.details(entry) for _, text in told.steps]
            except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError):
                raise Refusal("exchange.error.inconsistent", key="steps") from None
            text = " ".join([*words, *entry.names.values()])
            _must(text.isprintable() or not any(map(is_unprintable, text)), "steps")


def _with_sound_rules(change: Change) -> Change:
    return replace(change, rules=verified(change.rules)) if change.rules else change


def _check_table(state: State, entry: Entry) -> None:
    clock, changed = state.clock, {key: each for key, each in entry.after.cast.items() if each}
    _must(1 <= clock.turn < _LARGEST and 0 <= clock.since <= entry.id, "after.clock")
    _must(tidy(clock.title, FIELDS["title"], limits.NAME_LENGTH) == clock.title, "after.clock")
    # A later id would be given again to someone else.
    _must(all(0 < key < (entry.id + 1) * limits.CHARACTERS for key in entry.after.cast), "after.cast")
    if len(state.cast) > limits.CHARACTERS:
        raise Refusal("too-many-characters", most=limits.CHARACTERS)
    concerned = state.cast if entry.after.rules else changed
    must_suit(state.rules, replace(state, cast=concerned))
    renamed = False
    for key, character in concerned.items():
        was = entry.before.cast.get(key)
        if entry.after.rules or was is None or was.sheet != character.sheet:
            renamed = True
            with located("at-key", key=f"after.cast.{key}.sheet"):
                _check_sheet(state.rules, character.sheet)
        _must(_is_sound(state.rules, character), f"after.cast.{key}")
    _must(not renamed or len({fold(each.name) for each in state.cast.values()}) == len(state.cast), "names")


def _check_sheet(rules: Rules, sheet: Sheet) -> None:
    _must(sheet.name and sheet.score, "sheet")
    _must(sheets.recruit(rules, sheets.as_recruit(rules, sheet)) == [sheet], "sheet")


def _is_sound(rules: Rules, character: Character) -> bool:
    injuries = character.injuries.values()
    amounts: list[int | Fraction] = [
        character.lost,
        character.turns_suffocating,
        *character.wear.values(),
        *(injury.lost for injury in injuries),
        *(wound.days_rested for injury in injuries for wound in injury.wounds),
        *(abs(check.penalty) for check in character.checks),
    ]
    foreign = any(injury.wounds if rules.edition == "pools" else injury.lost for injury in injuries)
    return not foreign and all(0 <= amount < _LARGEST for amount in amounts)
