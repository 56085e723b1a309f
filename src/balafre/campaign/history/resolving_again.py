"""Resolving old entries again, with their recorded dice, on a table that is no longer as they found it."""

from typing import NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from balafre.base.numbers import encode_fraction
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.command_table import perform
from balafre.campaign.draft import Draft
from balafre.campaign.history import checks
from balafre.campaign.history.amendments import AmendedEntry
from balafre.campaign.history.corrected_entry import Answers, Retelling, without_effect
from balafre.campaign.state import Entry, Lost, State
from balafre.rules.steps import Step


class Replayed(NamedTuple):
    retelling: Retelling
    refusal: Refusal | None = None


class PastVersion:
    """One version of the past as it unfolds: the table, and who raised each check that waits."""

    def __init__(self, state: State, waiting: checks.Waiting | None = None) -> None:
        self.state = state
        self.waiting = checks.untraced(state) if waiting is None else dict(waiting)

    def fork(self) -> "PastVersion":
        return PastVersion(self.state, self.waiting)

    def joins(self, other: "PastVersion") -> bool:
        return self.waiting == other.waiting and self.state == other.state

    def answers(self, told: Retelling) -> Answers:
        """The checks that the next entry is for."""
        return told.answers or checks.as_played(self.waiting, told.entry)

    def follow(self, told: Retelling) -> None:
        checks.follow(self.waiting, told.entry, self.answers(told))
        self.state = self.state.changed(told.entry.after)

    def again(self, meant: AmendedEntry, answers: Answers) -> Replayed:
        """What the entry would do here. The course does not move."""
        entry, state = meant.entry, self.state
        assert not isinstance(entry.command, c.Amend | c.Void | c.Undo | c.Redo)
        draft = Draft(state, entry.id, entry.seed, recorded=entry)
        draft.ranks = meant.ranks
        try:
            answers = self._aim(draft, entry, answers)
            command = perform(draft, entry.command)
        except Refusal as refusal:
            root = refusal.root
            lost = Lost(entry.id, root.code, to_builtins(root.values, enc_hook=encode_fraction))
            nothing = replace(without_effect(entry), turn=state.clock.turn)
            return Replayed(Retelling(nothing, lost=lost, answers=answers), refusal)
        ended = draft.state
        retold = replace(
            entry,
            command=command,
            turn=state.clock.turn,
            dice=draft.roller.rolls,
            names=draft.names,
            steps=tuple(draft.steps),
            before=ended.change_to(state),
            after=state.change_to(ended),
        )
        return Replayed(Retelling(retold, lost=_idleness(entry, draft.steps), answers=answers))

    def _aim(self, draft: Draft, entry: Entry, answers: Answers) -> Answers:
        """Point the draft at the entry's checks. An answer moved to someone else is for their oldest."""
        if isinstance(entry.command, c.RollChecks):
            draft.answers = {
                key: checks.places(self.waiting, key, draft.cast[key], entry, answers)
                for key in answers
                if key in draft.cast
            }
        elif isinstance(entry.command, c.Answer) and (key := draft.find(entry.command.name)) in self.waiting:
            answers = {key: self.waiting[key][:1]} | answers
            (index,) = checks.places(self.waiting, key, draft.cast[key], entry, answers)
            if index is None:
                raise Refusal("check-gone", name=draft.cast[key].name)
            draft.cast[key] = checks.moved_first(draft.cast[key], index)
        return answers


def _idleness(played: Entry, steps: list[Step]) -> Lost | None:
    """An entry has lost its point if it now finds nothing left to do."""
    if _idle(steps) and not _idle(list(played.steps)):
        return Lost(played.id, "on-the-dead" if steps[0].rule == "blow.dead" else "nothing-left")
    return None


def _idle(steps: list[Step]) -> bool:
    return bool(steps) and all(step.form == "idle" for step in steps)
