"""Entries as sentences."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from balafre.base.names import Named
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.history.corrected_entry import changed_by_rulings
from balafre.campaign.state import Entry, Lost
from balafre.rules.blow import NOWHERE
from balafre.rules.ruleset.model import HUMAN, WEAPON_TYPES
from balafre.rules.steps import Step
from balafre.rules.terms import NONE
from balafre.text.first_sentences import opening
from balafre.text.steps import StepNarrator
from balafre.views.log import Line

MARKS = {"source": "", "interpretation": "†", "house": "‡"}
_QUOTING = {"undo": "↶", "redo": "↷", "void": "✗"}
_MOST_LISTED = 20


class Told(NamedTuple):
    """One character's steps in an entry; the name is empty for steps that are about nobody."""

    name: str
    steps: list[tuple[Step, str]]


def _worth_telling(entry: Entry) -> Sequence[Step]:
    """That prisoners are taken, or that something is handed over, is said once, by the first sentence."""
    if isinstance(entry.command, c.Give):
        return ()
    if isinstance(entry.command, c.Encounter):
        return [step for step in entry.steps if not step.rule.startswith("effect.")]
    return entry.steps


class Narrator(StepNarrator):
    def details(self, entry: Entry) -> list[Told]:
        told: dict[int, Told] = {}
        for step in entry.steps:
            name = entry.names.get(step.who, "")
            told.setdefault(step.who, Told(name, [])).steps.append((step, self.step(step, name)))
        return list(told.values())

    def of(self, line: Line) -> "Narrator":
        """An entry is told with the names of its time."""
        return self if line.rules is None or line.rules is self.rules else Narrator(self.say, line.rules)

    def summary(self, line: Line) -> str:
        return " ".join(self.sentences(line))

    def sentences(self, line: Line) -> list[str]:
        """As the corrected past has it. What is struck out keeps its words, so that it can be recognised."""
        if line.lost:
            return [self._attempt(line.told)]
        if line.marks.voided_by:
            line = line._replace(retold=None)
        entry, first, then = line.told, self.opening(line), self.of(line)
        command, told = entry.command, then.brief(_worth_telling(entry), entry.names)
        ends_turns = isinstance(command, c.Turn | c.Next) and entry.after.clock
        if ends_turns and not self._anyone_suffers(entry):
            told.insert(0, self.say("brief.entry.quiet"))
        elif isinstance(command, c.ChangeRules):
            told = [*self.rule_changes(entry.steps), *told]
        elif isinstance(command, c.Hit) and told and command.type not in (None, *WEAPON_TYPES):
            told[0] = self.say("brief.entry.typed", type=command.type, told=told[0])
        return [first, *told] if first else told

    def _anyone_suffers(self, entry: Entry) -> bool:
        told = (step for step in entry.steps if not step.rule.startswith("fight.order"))
        return any(self.say.has(f"brief.{step.rule}.{step.form}") for step in told)

    def original(self, line: Line) -> str:
        """As it was played."""
        return self.summary(line._replace(retold=None))

    def _attempt(self, entry: Entry) -> str:
        """What was tried, with no outcome."""
        names = entry.command.targets if isinstance(entry.command, c.Hit) else list(entry.names.values())
        if self.say.has(key := f"brief.attempt.{entry.kind}"):
            return self.say(key, names=names)
        return opening(self.say, entry) or self.say("brief.attempt.other", names=names)

    def opening(self, line: Line) -> str:
        """What was done, where the steps alone would not say."""
        entry, say = line.told, self.say
        match entry.command:
            case c.Amend() as amendment:
                kind = line.subject.entry.kind if line.subject else "hit"
                changes = self.of(line.subject or line)._amendment(amendment, kind)
                return say("brief.entry.amend", entry=entry.target, changes=changes)
            case c.Undo() | c.Redo() | c.Void():
                done = say(f"brief.entry.{entry.kind}", entry=entry.target)
                what = self.sentences(line.subject)[:1] if line.subject else []
                return f" {_QUOTING[entry.kind]} ".join([done, *what])
        return opening(say, entry)

    def _amendment(self, command: c.Amend, kind: str) -> list[str]:
        places: dict[str, Named] = {NOWHERE: NONE}
        for body in (*self.rules.bodies.values(), self.rules.bodies[HUMAN]):
            places |= body.locations
        given = {
            "part": command.part,
            "points" if kind == "heal" else "damage": command.damage,
            "type": command.type,
            "at": places.get(str(command.at), command.at),
            "answer" if kind == "check" else "roll": command.roll,
            "targets": command.targets or None,
            "armour-ignored" if command.ignore_armour else "armour-counts": command.ignore_armour,
            "weapon": command.weapon,
            "modifier": command.modifier,
            "turns": command.turns,
            "aim": places.get(str(command.aim), command.aim),
            "by": command.by,
            "days": command.days,
            "pace": command.pace,
            "wound": command.wound,
        }
        return [
            self.say(f"brief.{'unset' if value == '' else 'amended'}.{key}", value=value)
            for key, value in given.items()
            if value is not None
        ]

    def marks(self, line: Line) -> list[str]:
        """What later entries have done to this one."""
        marks, say = line.marks, self.say
        notes = [say("brief.entry.undone")] if marks.undone else []
        notes += [say("brief.entry.amended", entry=later) for later in marks.amended_by]
        if marks.voided_by:
            return [*notes, say("brief.entry.voided", entry=marks.voided_by)]
        if line.lost:
            return [*notes, say("brief.past.lost", cause=say.value(self._cause(line.lost)).rstrip("."))]
        return notes or ([say("brief.past.revised")] if line.revised else [])

    def loss(self, lost: Lost) -> str:
        return self.say("brief.entry.lost", entry=lost.entry, cause=self._cause(lost))

    def _cause(self, lost: Lost) -> Refusal:
        """A refusal's advice may not suit the past: `brief.lost` then words the cause alone."""
        return Refusal(own if self.say.has(own := f"brief.lost.{lost.code}") else lost.code, **lost.values)

    def losses(self, lost: Sequence[Lost]) -> list[str]:
        told, more = [*map(self.loss, lost[:_MOST_LISTED])], len(lost) - _MOST_LISTED
        return told + ([self.say("brief.past.more-lost", count=more)] if more > 0 else [])

    def consequences(self, correction: Entry) -> list[str]:
        """What a correction did to other entries."""
        told = self.losses(correction.lost)
        narrowed = islice(correction.narrowed.items(), _MOST_LISTED)
        told += [self.say("brief.entry.narrowed", entry=entry, names=names) for entry, names in narrowed]
        told += [self.say("brief.entry.regained", entry=each) for each in correction.regained[:_MOST_LISTED]]
        if rulings := changed_by_rulings(correction):
            entries = [*map(str, rulings[:_MOST_LISTED]), *(["…"] if rulings[_MOST_LISTED:] else [])]
            told.append(self.say("brief.past.rulings", entries=entries, count=len(rulings)))
        return told
