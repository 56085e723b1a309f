"""An oracle for corrections: it types the whole evening again as it was meant, and uses no history code.

It never saves a state, so a waiting check stays the very same object. That is how it knows which check
each answer was for. A `next` alone is not typed afresh, since it does what it did.
"""

from collections import Counter
from copy import deepcopy

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign.command_table import perform
from balafre.campaign.commands import parse_command
from balafre.campaign.draft import Draft
from balafre.campaign.state import State
from tests.campaign.fights import by_name

_RENAMED = {
    "attack": {"targets": "target"},
    "heal": {"targets": "name", "damage": "points"},
    "staunch": {"targets": "name"},
    "check": {"targets": "name", "roll": "answer"},
}


def seats(state):
    return {each.sheet.perception - 1: key for key, each in state.cast.items()}


class Typist:
    """`script` has the deeds that are not undone, by entry; `aims` the checks that each answer was for."""

    def __init__(self, rules):
        self.rules, self.script, self.aims = rules, {}, {}
        self._undone, self._earlier, self._pressed = [], [], {}
        self.retype()

    def hear(self, entry, deed):
        if entry.kind in ("undo", "redo"):
            taken, kept = (self._earlier, self._undone)[:: 1 if entry.kind == "undo" else -1]
            kept.append((self.script, self.aims))
            self.script, self.aims = taken.pop()
            return self.retype()
        self._earlier.append((dict(self.script), deepcopy(self.aims)))
        self._undone = []
        self.script[entry.id] = deed
        if entry.kind == "next":
            self._pressed[entry.id] = entry
        if entry.kind == "checks":
            rolled = {seat: key for seat, key in seats(self.state).items() if key in entry.names}
            self.aims[entry.id] = {seat: self._waiting(key) for seat, key in rolled.items()}
        if entry.kind in ("amend", "void"):
            return self.retype()
        return self._type(entry.id, deed.fields, deed.seed, {})

    def retype(self):
        self.state, self._labels = State(self.rules), []
        for number, (fields, seed, rolls) in self._as_meant().items():
            self._type(number, fields, seed, rolls)

    def _as_meant(self):
        standing = dict(self.script)
        for number, deed in reversed(self.script.items()):
            if number in standing and deed.fields["kind"] == "void":
                standing.pop(deed.fields["entry"], None)
        meant = {}
        for number, (fields, seed) in standing.items():
            if fields["kind"] not in ("amend", "void"):
                rolls = {seat: rank for rank, seat in enumerate(fields.get("targets", ()), 1)}
                meant[number] = (dict(fields), seed, rolls)
            elif fields["kind"] == "amend" and fields["entry"] in meant:
                old, _, rolls = meant[fields["entry"]]
                if old["kind"] == "hit" and "targets" in fields:
                    rolls.setdefault(*fields["targets"], rolls[old["targets"][0]])
                for key in fields.keys() - {"kind", "entry"}:
                    name, value = _RENAMED.get(old["kind"], {}).get(key, key), fields[key]
                    value = value[0] if key == "targets" != name else value
                    old[name] = str(value) if key == "at" else value
                    if name == "at":
                        old.pop("aim", None)
                    if name == "turns":
                        old.pop("days", None)
                    if name == "name":
                        old.pop("names", None)
        return meant

    def _waiting(self, key):
        return [
            next(label for known, label in self._labels if known is check)
            for check in self.state.cast[key].checks
        ]

    def _type(self, number, fields, seed, rolls):
        keys, draft = seats(self.state), Draft(self.state, number, seed, self._pressed.get(number))
        draft.lenient = True
        draft.ranks = {keys[seat]: rank for seat, rank in rolls.items() if seat in keys}
        if (
            fields["kind"] == "check"
            and (key := keys.get(fields["name"]))
            and (waiting := self._waiting(key))
        ):
            (label,) = self.aims.setdefault(number, {}).setdefault(fields["name"], waiting[:1])
            if label not in waiting:
                return
            queue = list(draft.cast[key].checks)
            draft.cast[key] = replace(draft.cast[key], checks=(queue.pop(waiting.index(label)), *queue))
        if fields["kind"] == "checks":
            draft.answers = {
                keys[seat]: [waiting.index(label) if label in waiting else None for label in labels]
                for seat, labels in self.aims[number].items()
                if seat in keys and (waiting := self._waiting(keys[seat]))
            }
        names = {seat: self.state.cast[key].name for seat, key in keys.items()}
        try:
            perform(draft, parse_command(by_name(fields, names)))
        except Refusal:
            return
        self.state = draft.state
        for character in self.state.cast.values():
            raised = Counter()
            for check in character.checks:
                if not any(known is check for known, _ in self._labels):
                    self._labels.append((check, (number, check.kind, raised[check.kind])))
                    raised[check.kind] += 1
