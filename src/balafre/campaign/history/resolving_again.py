"""Resolving old entries again, with their recorded dice, on a table that is no longer as they found it."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from balafre.base.numbers import encode_fraction
from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.command_table import perform, row_of
from balafre.campaign.draft import Draft
from balafre.campaign.history import checks
from balafre.campaign.history.amendments import AmendedEntry
from balafre.campaign.history.corrected_entry import Answers, Retelling, without_effect
from balafre.campaign.state import Entry, Lost, State
from balafre.rules.steps import Step

_LEFT_OUT = "left-out"


class ResolvedAgain(NamedTuple):
    """`refusal` is why the entry is lost; `left_out` has those for whom alone it is, and why if it says."""

    retelling: Retelling
    refusal: Refusal | None = None
    left_out: Mapping[str, Refusal | None] = {}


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

    def again(self, amended: AmendedEntry, answers: Answers, lenient: bool = True) -> ResolvedAgain:
        """What the entry would do here; this version does not move.

        If `lenient`, an entry on several characters applies to those for whom it still has a point.
        """
        entry, state, recorded = amended.entry, self.state, _as_saved(amended)
        assert not isinstance(entry.command, c.Amend | c.Void | c.Undo | c.Redo)
        draft = Draft(state, entry.id, entry.seed, recorded)
        draft.ranks, draft.amended = amended.ranks, amended.typed
        # What an older format left without a point was lost whole, and stays so until it has all of it again.
        draft.lenient = lenient and not (amended.saved and amended.saved.lost)
        try:
            answers = self._aim(draft, entry, answers)
            command = perform(draft, entry.command)
            if draft.left_out and not draft.steps and draft.state == state:
                raise next(iter(draft.left_out.values()))
        except Refusal as refusal:
            root = refusal.root
            # As it will be read back, so that a loss that stays the same is not stored again.
            values = json.decode(json.encode(root.values, enc_hook=encode_fraction))
            lost = Lost(entry.id, root.code, values)
            nothing = replace(without_effect(entry), turn=state.clock.turn)
            return ResolvedAgain(Retelling(nothing, lost=lost, answers=answers), refusal)
        if entry.is_old:
            _keep_its_goes(draft, recorded, state)
        ended, idleness = draft.state, _idleness(entry, draft)
        left_out = {} if idleness or not draft.lenient else _left_out(draft, recorded)
        naming = [Step("gm.correction", _LEFT_OUT, "house", {"names": [*left_out]})] if left_out else []
        retold = replace(
            entry,
            command=command,
            turn=state.clock.turn,
            dice=draft.roller.rolls,
            names=draft.names,
            steps=(*draft.steps, *naming),
            before=ended.change_to(state),
            after=state.change_to(ended),
            passed=draft.passed,
        )
        return ResolvedAgain(Retelling(retold, lost=idleness, answers=answers), None, left_out)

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


def _as_saved(amended: AmendedEntry) -> Entry:
    """With the outcome that it must keep: an older format's correction may have moved its end of turn."""
    entry, saved = amended.entry, amended.saved
    if saved is None or saved.voided or saved.lost:
        return entry
    return replace(entry, steps=saved.entry.steps, after=replace(saved.entry.after, rules=entry.after.rules))


def _keep_its_goes(draft: Draft, recorded: Entry, before: State) -> None:
    """An entry of format 1 or 2 spends no go by today's rules, and leaves nobody to be searched."""
    spent = (recorded.after.stage or before.stage).spent
    draft.stage = replace(draft.stage, spent=tuple(key for key in spent if key in draft.cast))
    draft.appearances = replace(draft.appearances, last_foes=())


def _left_out(draft: Draft, recorded: Entry) -> dict[str, Refusal | None]:
    """Those for whom the entry is now refused, and those whom it did something to and now passes by."""
    found: dict[str, Refusal | None] = dict(draft.left_out)
    if row_of(recorded).group:
        now, named = {each.who for each in draft.steps}, getattr(recorded.command, "names", ())
        named = named or getattr(recorded.command, "name", "")
        for key in (each.who for each in recorded.steps if each.form != "idle" and each.who not in now):
            if key in recorded.names and (key in draft.names or not named):
                found.setdefault(recorded.names[key], None)
    return found


def names_left_out(told: Entry) -> list[str]:
    """Those for whom a corrected entry no longer has a point, though it has one for others."""
    found = next((each.values["names"] for each in told.steps[-1:] if each.form == _LEFT_OUT), None)
    return list(map(str, found)) if isinstance(found, list) else []


def _idleness(played: Entry, draft: Draft) -> Lost | None:
    """An entry has lost its point if it now finds nothing left to do, and sets no clock."""
    steps = draft.steps
    if _idle(steps) and not _idle(list(played.steps)) and (played.is_old or draft.clock.since != played.id):
        return Lost(played.id, "on-the-dead" if steps[0].rule == "blow.dead" else "nothing-left")
    return None


def _idle(steps: list[Step]) -> bool:
    return bool(steps) and all(step.form == "idle" for step in steps)
