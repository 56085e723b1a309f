"""The past from a corrected entry on, as it was told and as it is to be, side by side until the two join."""

from msgspec import Raw
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.command_table import AMENDABLE, part_of, row_of
from balafre.campaign.history.amendments import AmendedEntry, CorrectionsInForce, given
from balafre.campaign.history.corrected_entry import Answers, Retelling, encode, is_correction, without_effect
from balafre.campaign.history.resolving_again import PastVersion, ResolvedAgain, names_left_out
from balafre.campaign.history.standing_entries import StandingEntries
from balafre.campaign.state import Entry, Lost


class OldAndNewPast:
    """`root` is the one entry whose meaning the correction changes. `take` each entry of the past in turn."""

    def __init__(self, past: StandingEntries, correction: Entry, root: int) -> None:
        self.correction = correction
        self.root = root
        self.retold: dict[int, Raw] = {}
        self.lost: list[Lost] = []
        self.regained: list[int] = []
        self.narrowed: dict[int, tuple[str, ...]] = {}
        self.rulings: list[int] = []
        self.joined = False
        self.told = self.revised = PastVersion(past.start)
        self._until_now = CorrectionsInForce(past.corrections)
        self._in_force = CorrectionsInForce([*past.corrections, correction])

    def take(self, played: Entry, told: Retelling) -> None:
        if played.id == self.root:
            self.revised = self.told.fork()
        if played.id >= self.root:
            answers = self.told.answers(told)
            revised = self._revise(played, told, answers)
            self._record(played, told, revised, answers)
            self.revised.follow(revised)
        self.told.follow(told)
        self.joined = played.id >= self.root and self.revised.joins(self.told)

    def _revise(self, played: Entry, told: Retelling, answers: Answers) -> Retelling:
        if is_correction(played):
            return Retelling(without_effect(played))
        amended = self._in_force.applied_to(played)
        if played.id in self._in_force.voided:
            nothing = replace(without_effect(amended.entry), turn=self.revised.state.clock.turn)
            return Retelling(nothing, voided=True, answers=answers)
        revised, refusal, left_out = self.again(amended, told, answers)
        already = names_left_out(told.entry)
        newly = {name: why for name, why in left_out.items() if name not in already}
        if played.id == self.correction.target:
            if refusal := refusal or next(filter(None, newly.values()), None):
                raise refusal
            self.correction = _spelt_out(self.correction, revised.entry)
        elif refusal and row_of(played).time and told.entry.after.clock and not played.is_old:
            # It would move an end of turn.
            raise Refusal("correct-moves-turn", entry=played.id, cause=refusal)
        elif newly and not told.voided and not told.lost:
            self.narrowed[played.id] = tuple(newly)
        if revised.entry.after.cast != told.entry.after.cast and self.ruled_otherwise(played, told, answers):
            self.rulings.append(played.id)
        return revised

    def again(self, amended: AmendedEntry, told: Retelling, answers: Answers) -> ResolvedAgain:
        return self.revised.again(amended, answers)

    def ruled_otherwise(self, played: Entry, told: Retelling, answers: Answers) -> bool:
        """Whether today's rulings give the entry another outcome even on the table as it found it."""
        if told.voided:
            return False
        today = self.told.again(self._until_now.applied_to(played), answers).retelling
        return today.entry.after.cast != told.entry.after.cast

    def _record(self, played: Entry, told: Retelling, revised: Retelling, answers: Answers) -> None:
        if revised.lost and not told.lost:
            self.lost.append(revised.lost)
        elif told.lost and not revised.lost and not revised.voided:
            self.regained.append(played.id)
        same = (revised.entry, revised.lost, revised.voided) == (told.entry, told.lost, told.voided)
        if played.id == self.root or not same or (answers and self.revised.answers(told) != revised.answers):
            self.retold[played.id] = encode(revised)


def _spelt_out(amendment: Entry, retold: Entry) -> Entry:
    """With ids in place of the words that were typed."""
    assert isinstance(amendment.command, c.Amend)
    holder, fields = part_of(retold.command, amendment.command.part), AMENDABLE[retold.kind]
    typed = (field for field, value in given(amendment.command).items() if value != "")
    ids = {field: getattr(holder, fields[field]) for field in typed if field not in ("targets", "by")}
    return replace(amendment, command=replace(amendment.command, **ids))
