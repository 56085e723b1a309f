"""Each character's scars, read from the corrected journal: nothing of them is stored."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from balafre.campaign.command_table import row_of
from balafre.campaign.commands import Attack, Encounter, Hit, Undo
from balafre.campaign.history.corrected_entry import retellings
from balafre.campaign.history.entry_lookup import EntryLookup, corrected, past_of
from balafre.campaign.journal import Played
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.store import Store
from balafre.rules import scars
from balafre.rules.character import Character, place_of
from balafre.rules.ruleset.model import Location, Rules
from balafre.rules.steps import Step
from balafre.views.players import in_sight


class Scar(NamedTuple):
    """`place` outlives a change of rules that drops the location. `witnessed`: players saw the attacker."""

    location: str
    place: Location
    day: int
    entry: int
    by: str | None = None
    witnessed: bool = False


class ScarringBlow(NamedTuple):
    """`victim` and `attacker` are ids."""

    victim: int
    location: str
    place: Location
    attacker: int | None


def scarring_blows(rules: Rules, entry: Entry) -> Iterator[ScarringBlow]:
    """`rules` are those of the entry's time."""
    keys = {name: key for key, name in entry.names.items()}
    for key, before in entry.before.cast.items() if row_of(entry).blow else ():
        if before:
            steps = [step for step in entry.steps if step.who == key]
            for index, location in scars.left(rules, before, steps):
                attacker = keys.get(_attacker(entry, steps[:index]))
                yield ScarringBlow(key, location, place_of(rules, before, location), attacker)


def _attacker(entry: Entry, earlier: Sequence[Step]) -> str:
    """In an assault, the last who had struck by then."""
    if isinstance(entry.command, Attack):
        return entry.command.attacker
    if isinstance(entry.command, Hit):
        return entry.command.by or ""
    struck = [step for step in earlier if (step.rule, step.form) == ("fight.assault", "strikes")]
    return str(struck[-1].values["attacker"]) if struck else ""


# How many scars, by victim, place and the attacker's name.
ScarCount = Counter[tuple[int, Location, str]]


def scars_corrected(store: Store, played: Played) -> tuple[ScarCount, ScarCount]:
    """Those that a correction takes away, and those that it adds."""
    correction, before, after = played
    old, new = EntryLookup(before.head), EntryLookup(before.head, correction.retold)

    def left(entry: Entry, past: EntryLookup, state: State) -> Iterator[tuple[int, Location, str]]:
        for blow in scarring_blows(past.rules_of(store, entry.id, True) or state.rules, entry):
            yield blow.victim, blow.place, entry.names.get(blow.attacker or 0, "")

    was, now = ScarCount(), ScarCount()
    for number in _blows_borne_on(store, correction, before.head):
        was.update(left(corrected(store, number, old), old, before))
        now.update(left(corrected(store, number, new), new, after))
    return was - now, now - was


def _blows_borne_on(store: Store, correction: Entry, head: int) -> list[int]:
    """Those that it retells; and all since a change of rules that it retells, as in `ScarIndex`."""
    blows = {number for number, told in retellings(correction) if row_of(told.entry).blow}
    new_rules = store.bearing_on(["rules"], min(correction.retold, default=head), head)
    since = min(correction.retold.keys() & new_rules, default=head)
    later = (entry.id for entry in store.entries(since + 1, head) if row_of(entry).blow)
    return sorted(blows.union(number for number in later if not store.marks(number).undone))


def for_players(own: Iterable[Scar]) -> tuple[Scar, ...]:
    """An entry's number counts secret entries too."""
    return tuple(each._replace(entry=0, by=each.by if each.witnessed else None) for each in own)


def scars_json(own: Iterable[Scar]) -> list[dict[str, object]]:
    return [{"location": each.location, "day": each.day, "entry": each.entry, "by": each.by} for each in own]


class _Facts(NamedTuple):
    """All of an entry that bears on scars. `sight` has those who came into the players' view, or left it."""

    blows: list[tuple[ScarringBlow, str | None]]
    sight: dict[int, bool]
    renewed: list[int]
    day: int | None


def _seen(character: Character | None) -> bool:
    return character is not None and in_sight(character)


def _facts(rules: Rules, entry: Entry) -> _Facts:
    before, after, command = entry.before, entry.after, entry.command
    renews = isinstance(command, Encounter) and command.action == "renew"
    days_pass = before.clock and after.clock and before.clock.day != after.clock.day
    return _Facts(
        [(blow, entry.names.get(blow.attacker or 0)) for blow in scarring_blows(rules, entry)],
        {key: _seen(now) for key, now in after.cast.items() if _seen(now) != _seen(before.cast.get(key))},
        [step.who for step in entry.steps] if renews else [],
        after.clock.day if after.clock and days_pass else None,
    )


class ScarIndex:
    """Keep one for a campaign: it reads each entry once, whatever is undone or corrected later."""

    def __init__(self) -> None:
        self._start_again()

    def _start_again(self) -> None:
        self._head = 0
        self._fingerprint: int | None = None
        self._rules: Rules | None = None
        self._played: dict[int, _Facts] = {}
        self._undone: set[int] = set()
        self._blows: list[int] = []
        self._new_rules: set[int] = set()
        # By correction: the entries that it bears on, and the facts of those that have been read.
        self._retells: dict[int, list[int]] = {}
        self._retold: dict[tuple[int, int], _Facts] = {}
        self._scars: dict[int, tuple[Scar, ...]] = {}

    def scars(self, store: Store, state: State) -> dict[int, tuple[Scar, ...]]:
        """By character, oldest first. A tuple is the same object for as long as it does not change."""
        if state.head < self._head or store.fingerprint(self._head) != self._fingerprint:
            self._start_again()
        if self._catch_up(store, state.head):
            found = _scars_from(self._in_force(store, state))
            self._scars = {
                key: self._scars[key] if self._scars.get(key) == own else own for key, own in found
            }
        return self._scars

    def _catch_up(self, store: Store, head: int) -> bool:
        """Returns whether any scar may have changed."""
        changed, rules = False, self._rules or store.snapshot("origin").rules
        for entry in store.entries(self._head + 1, head):
            row, facts = row_of(entry), None
            if row.reversal:
                (self._undone.add if isinstance(entry.command, Undo) else self._undone.discard)(entry.target)
            elif row.correction:
                # Under other rules a blow may scar otherwise, though its outcome is the same.
                since = min(self._new_rules.intersection(entry.retold), default=entry.id)
                self._retells[entry.id] = [*entry.retold, *self._blows[bisect(self._blows, since) :]]
            elif any(facts := _facts(rules, entry)):
                self._played[entry.id] = facts
            if row.blow:
                self._blows.append(entry.id)
            if entry.after.rules:
                self._new_rules.add(entry.id)
            changed |= facts is None or bool(facts.blows or facts.renewed)
            rules = entry.after.rules or rules
        self._head, self._fingerprint, self._rules = head, store.fingerprint(head), rules
        return changed

    def _in_force(self, store: Store, state: State) -> list[tuple[int, _Facts]]:
        """Oldest first, each entry in its latest telling."""
        standing, past = dict[int, _Facts](), past_of(store)
        for correction in sorted(self._retells.keys() - self._undone, reverse=True):
            numbers = [number for number in self._retells[correction] if number not in standing]
            for number in numbers:
                if (correction, number) not in self._retold:
                    rules = past.rules_of(store, number, True) or state.rules
                    self._retold[correction, number] = _facts(rules, corrected(store, number, past))
            standing |= {number: self._retold[correction, number] for number in numbers}
        told = self._played | standing
        return [(number, told[number]) for number in sorted(told.keys() - self._undone)]


def _scars_from(told: Iterable[tuple[int, _Facts]]) -> Iterator[tuple[int, tuple[Scar, ...]]]:
    day, sight, found = 1, dict[int | None, bool](), dict[int, list[Scar]]()
    for number, facts in told:
        for blow, by in facts.blows:
            scar = Scar(blow.location, blow.place, day, number, by, sight.get(blow.attacker, False))
            found.setdefault(blow.victim, []).append(scar)
        for key in facts.renewed:
            found.pop(key, None)
        sight.update(facts.sight.items())
        day = facts.day or day
    return ((key, tuple(own)) for key, own in found.items())
