"""Random fights, held to a paper on which a GM ticks off who has played."""

from contextlib import suppress
from random import Random

from hypothesis import given, settings

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.history.standing_entries import StandingEntries
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset
from balafre.views.goes import goes_json
from tests import cases
from tests.campaign.fights import seeds

PACK = ("Orc 1", "Orc 2", "Orc 3")
NAMES = ("Aude", "Bastien", "Céleste", *PACK)
MINOR = {"ste": 40, "minor": True, "skill": 70, "damage": "2d10"}


def able(state):
    """A minor of 40 PV is down once they are all lost."""
    present = (each for each in state.cast.values() if not each.off_stage)
    return {
        each.name for each in present if each.lost < 40 and not (each.fainted or each.dead or each.effects)
    }


def any_command(dice):
    who, other = dice.sample(NAMES, 2)
    weighted = [
        (14, c.Next()),
        (1, c.Next(who)),
        (2, c.Attack(who, other)),
        (1, c.Hit((other,), 3, by=who)),
        (2, c.Assault(tuple(c.Attack(orc, "Aude", damage=1) for orc in PACK))),
        (2, c.Hit((who, other)[: dice.randint(1, 2)], dice.choice([5, 45]))),
        (2, c.Edit(name=who, hp=40, state="conscious", drop_checks=True)),
        (2, c.SetEffect((who,), "Stunned", turns=1, helpless=True)),
        (1.5, c.Bench((who,))),
        (3, c.Enter((who, other))),
        (0.3, c.Remove(who)),
        (1, c.Add(name=who, **MINOR)),
        (2, c.Order((who, other))),
        (2, c.Order(initiative={who: "1d20", other: dice.randint(1, 20)})),
        (0.5, c.Order(initiative={"Orc": "1d20"})),
        (0.3, c.Turn()),
        (0.2, c.Fight()),
        (0.2, c.Rest(1)),
        (0.2, c.Encounter("start", "Band")),
        (0.2, c.Encounter("end")),
        (1.5, c.Undo()),
    ]
    return dice.choices([row[1] for row in weighted], [row[0] for row in weighted])[0]


def staged():
    journal = Journal.in_memory(preset("wounds"))
    for name in NAMES[:3]:
        journal.play(c.Add(name=name, **MINOR))
    journal.play(c.Add(name="Orc", count=3, encounter="Band", **MINOR))
    journal.play(c.Encounter("start", "Band"))
    return journal


def attempt(journal, command, dice):
    with suppress(Refusal):
        return journal.play(command, dice.getrandbits(32))
    return None


class Paper:
    """This turn: who has been `served` a go, whose go is `spent`, and who was `always` able to act."""

    def __init__(self, state):
        self.served, self.spent, self.always = frozenset(), frozenset(), able(state)

    def after(self, command, before, after):
        was, now = goes_json(before), goes_json(after)
        marked, paper = was["acting"], Paper(after)
        is_next = isinstance(command, c.Next) and not command.name
        if is_next and after.clock != before.clock:
            assert self.always <= self.served
            assert after.clock.turn == before.clock.turn + 1
        elif after.clock == before.clock and not isinstance(command, c.Encounter):
            paper.served, paper.spent, paper.always = self.served, self.spent, self.always & paper.always
            attacks = command.attacks if isinstance(command, c.Assault) else [command]
            doers = {getattr(each, "attacker", None) or getattr(each, "by", None) for each in attacks}
            if marked and marked in doers:
                paper.served, paper.spent = paper.served | doers, paper.spent | doers
            if marked and (is_next or marked not in now["order"]):
                paper.spent |= {marked}
        if now["acting"] and (is_next or isinstance(command, c.Turn)):
            paper.spent |= set(now["order"][: now["order"].index(now["acting"])])
        paper.spent &= {each.name for each in after.cast.values()}
        if now["acting"] and (is_next or now["acting"] != marked) and not getattr(command, "name", ""):
            assert now["acting"] not in paper.spent
            assert now["acting"] in able(after)
        paper.served |= {now["acting"]}
        assert now["spent"] == [name for name in now["order"] if name in paper.spent]
        return paper


@settings(max_examples=cases(15, 100))
@given(seeds)
def test_whoever_can_act_gets_one_go_in_every_turn(seed):
    dice, journal = Random(seed), staged()
    papers = [Paper(journal.state)]
    for _ in range(90):
        if isinstance(command := any_command(dice), c.Undo):
            if papers[1:]:
                journal.play(command)
                papers.pop()
        elif played := attempt(journal, command, dice):
            papers.append(papers[-1].after(command, played.before, played.after))


def turns_told(journal):
    past = StandingEntries(journal.reading, journal.state, 1)
    return {played.id: told.entry.turn for played, told in past.forward() if not played.target}


@settings(max_examples=cases(8, 50))
@given(seeds)
def test_no_correction_moves_the_turn_of_a_later_entry_unless_it_is_of_one_that_sets_the_clock(seed):
    dice, journal = Random(seed), staged()
    entries = [each.entry for _ in range(50) if (each := attempt(journal, any_command(dice), dice))]
    turns, clock = turns_told(journal), journal.state.clock
    numbers = [1, 2, 3, 4, *(entry.id for entry in entries if not entry.after.clock)]
    for number in dice.sample(numbers, 10):
        for correction in (c.Amend(number, damage=dice.choice([1, 60])), c.Void(number)):
            if attempt(journal, correction, dice):
                assert (turns_told(journal), journal.state.clock) == (turns, clock), correction
                break
