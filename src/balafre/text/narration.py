"""Entries as sentences."""

from typing import NamedTuple

from balafre.base.names import Named
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.state import Entry, Lost
from balafre.rules.blow import NOWHERE
from balafre.rules.ruleset.model import HUMAN
from balafre.rules.steps import Step
from balafre.rules.terms import NONE
from balafre.text.openings import opening
from balafre.text.steps import StepNarrator
from balafre.views.log import Line

MARKS = {"source": "", "interpretation": "†", "house": "‡"}
_QUOTING = {"undo": "↶", "redo": "↷", "void": "✗"}


class Told(NamedTuple):
    """One character's steps in an entry; the name is empty for steps that are about nobody."""

    name: str
    steps: list[tuple[Step, str]]


class Narrator(StepNarrator):
    def details(self, entry: Entry) -> list[Told]:
        told: dict[int, Told] = {}
        for step in entry.steps:
            name = entry.names.get(step.who, "")
            told.setdefault(step.who, Told(name, [])).steps.append((step, self.step(step, name)))
        return list(told.values())

    def summary(self, line: Line) -> str:
        return " ".join(self.sentences(line))

    def sentences(self, line: Line) -> list[str]:
        entry, first = line.entry, self.opening(line)
        told = self.brief(entry.steps, entry.names)
        if entry.kind == "turn" and not told:
            told = [self.say("brief.entry.quiet")]
        if entry.kind == "rules":
            told = [*filter(None, map(self.setting, entry.steps)), *told]
        return [first, *told] if first else told

    def opening(self, line: Line) -> str:
        """What was done, where the steps alone would not say."""
        entry, say = line.entry, self.say
        match entry.command:
            case c.Amend() as amendment:
                changes = self._amendment(amendment, line.subject.kind if line.subject else "hit")
                return say("brief.entry.amend", entry=entry.target, changes=changes)
            case c.Undo() | c.Redo() | c.Void():
                done = say(f"brief.entry.{entry.kind}", entry=entry.target)
                what = self.sentences(Line(line.subject))[:1] if line.subject else []
                return f" {_QUOTING[entry.kind]} ".join([done, *what])
        return opening(say, entry)

    def _amendment(self, command: c.Amend, kind: str) -> list[str]:
        places: dict[str, Named] = {NOWHERE: NONE}
        for body in (*self.rules.bodies.values(), self.rules.bodies[HUMAN]):
            places |= body.locations
        given = {
            "points" if kind == "heal" else "damage": command.damage,
            "type": command.type,
            "at": places.get(str(command.at), command.at),
            "answer" if kind == "check" else "roll": command.roll,
            "targets": command.targets or None,
            "armour-ignored" if command.ignore_armour else "armour-counts": command.ignore_armour,
        }
        return [
            self.say(f"brief.amended.{key}", value=value) for key, value in given.items() if value is not None
        ]

    def marks(self, line: Line) -> list[str]:
        """What later entries have done to this one."""
        marks = line.marks
        notes = [self.say("brief.entry.undone")] if marks.undone else []
        notes += [self.say("brief.entry.amended", entry=later) for later in marks.amended_by]
        return notes + ([self.say("brief.entry.voided", entry=marks.voided_by)] if marks.voided_by else [])

    def loss(self, lost: Lost) -> str:
        """A refusal's advice may not suit the past: `brief.lost` then words the cause alone."""
        code = own if self.say.has(own := f"brief.lost.{lost.code}") else lost.code
        return self.say("brief.entry.lost", entry=lost.entry, cause=Refusal(code, **lost.values))
