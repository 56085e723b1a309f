"""The order of play and its marker."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings

from balafre.base.refusal import Refusal
from balafre.campaign.commands import parse_command
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset
from tests.campaign.fights import seeds, table
from tests.campaign.handlers.support import cast, marker, order, told


def test_copies_move_as_one_and_initiative_sorts_highest_first(party):
    party("encounter start Meute")
    party("order Céleste loup")
    assert order(party) == ["Céleste", "Loup 1", "Loup 2", "Loup 3", "Aude", "Bastien"]
    party("next")
    party("order --initiative Bastien=9 Loup=-2 Aude=12,5 Céleste=9")
    assert party.json("order") == {
        "order": ["Aude", "Bastien", "Céleste", "Loup 1", "Loup 2", "Loup 3"],
        "acting": "Céleste",
    }


def test_the_marker_passes_by_the_fallen_and_the_helpless(party):
    party("effect Bastien Sleep --helpless --turns 1")
    assert told(party, "next", "fr") == "C’est au tour d’Aude."
    party("edit Aude --state unconscious")
    assert marker(party) == (1, "Aude")
    party("next")
    assert marker(party) == (1, "Céleste")
    party("next")
    assert marker(party) == (2, "Bastien")


def test_turn_moves_a_marker_but_makes_none_and_fight_clears_it(party):
    party("turn")
    assert marker(party) == (2, None)
    for line in ("next", "next", "turn 2"):
        party(line)
    assert marker(party) == (4, "Aude")
    party("fight")
    assert marker(party) == (1, None)


def test_passing_the_last_says_who_bled(party):
    party("bench Bastien Céleste")
    party("hit Aude 9 --at abdomen")
    party("next")
    assert told(party, "next") == "End of turn 1. Aude bleeds 1 PV (30 → 29). It is Aude’s go."
    party("edit Aude --state unconscious")
    party("next")
    party("next")
    assert (marker(party), cast(party)["Aude"]["hp"]) == ((4, None), 27)


class Paper:
    """The order as a GM keeps it on paper: a list, and those still `to_go` (`None` with no marker)."""

    def __init__(self):
        self.order, self.to_go, self.acting, self.turn, self.gone = [], None, None, 1, set()

    def follow(self, kind, fields, before, after):
        if kind in ("add", "enter"):
            (name,) = fields.get("names") or [fields["name"]]
            self.order = [*self.order, name]
            self.to_go = None if self.to_go is None else [*self.to_go, name]
            self.gone.discard(name)
        elif kind in ("bench", "remove"):
            self.order = [name for name in self.order if name not in fields["names"]]
            self.to_go = self.to_go and [name for name in self.to_go if name in self.order]
            self.acting = self.acting if self.acting in self.order else None
        elif kind == "order":
            self.order = [*fields["names"], *(name for name in self.order if name not in fields["names"])]
            if self.acting:
                self.to_go = self.order[self.order.index(self.acting) + 1 :]
            elif self.to_go:
                self.to_go = self.order[self.order.index(self.to_go[0]) :]
            self.gone = set()
        elif kind == "turn":
            self.end_turn(after if self.to_go is not None else set())
        elif kind == "next" and not self.mark(before):
            self.end_turn(after)

    def mark(self, able):
        waiting = self.order if self.to_go is None else self.to_go
        for place, name in enumerate(waiting):
            if name in able:
                assert name not in self.gone
                self.acting, self.to_go, self.gone = name, waiting[place + 1 :], self.gone | {name}
                return True
        return False

    def end_turn(self, able):
        self.to_go, self.acting, self.turn, self.gone = None, None, self.turn + 1, set()
        self.mark(able)


def able(state):
    """A minor of 40 PV is down once they are all lost."""
    return {
        each.name
        for each in state.cast.values()
        if each.lost < 40 and not (each.fainted or each.dead or each.effects)
    }


def play(journal, kind, fields):
    """The entry's number, or `None` if it is refused."""
    with suppress(Refusal):
        return journal.play(parse_command({"kind": kind} | fields), 0).entry.id
    return None


# The witness never acts, and loses 2 PV at each end of turn.
PRELUDE = [
    ("add", {"name": "Witness", "ste": 1000}),
    ("edit", {"name": "Witness", "wounds": {"abdomen": [0, 1, 0]}, "state": "unconscious"}),
]


class Followed:
    """A campaign, held to the paper at each command."""

    def __init__(self, deeds):
        self.journal, self.paper = Journal.in_memory(preset("wounds")), Paper()
        for deed in deeds:
            self.play(*deed)

    def play(self, kind, fields):
        before, paper = self.journal.state, self.paper
        if play(self.journal, kind, fields):
            paper.follow(kind, fields, able(before), able(self.journal.state))
            (witness, *_), order, turn, *_ = table(self.journal.state)
            assert (order, turn) == ([(name, name == paper.acting) for name in paper.order], paper.turn)
            assert witness.lost == 2 * (turn - 1)


def any_deed(dice):
    who, other = dice.sample("ABCDE", 2)
    weighted = [
        (12, "next", {}),
        (4, "add", {"name": who, "ste": 40, "minor": True}),
        (3, "hit", {"targets": [who], "damage": dice.choice([5, 45])}),
        (1, "heal", {"name": who, "points": 50}),
        (1, "effect", {"names": [who], "label": "Stunned", "helpless": True, "turns": 1}),
        (2, "bench", {"names": dice.choice([[who], [who, other]])}),
        (2, "enter", {"names": [who]}),
        (1, "remove", {"names": [who]}),
        (1, "order", {"names": [who, other]}),
        (0.5, "turn", {}),
    ]
    return dice.choices(weighted, [row[0] for row in weighted])[0][1:]


@settings(max_examples=20)
@given(seeds)
def test_nobody_is_skipped_or_goes_twice_and_bleeding_runs_once_a_turn(seed):
    """The real campaign is undone and corrected; its twin is played afresh from what then stands."""
    dice, real, twin = Random(seed), Followed(PRELUDE).journal, Followed(PRELUDE)
    deeds, earlier = {}, []
    for _ in range(70):
        blows, roll = [entry for entry, (kind, _) in deeds.items() if kind == "hit"], dice.random()
        if roll < 0.05 and earlier:
            assert play(real, "undo", {})
            deeds = earlier.pop()
            twin = Followed([*PRELUDE, *deeds.values()])
        elif roll < 0.12 and blows:
            entry, damage = dice.choice(blows), dice.choice([0, 5, 45])
            correction = (
                ("amend", {"entry": entry, "damage": damage}) if damage else ("void", {"entry": entry})
            )
            assert play(real, *correction)
            earlier.append(deeds)
            deeds = deeds | {entry: ("hit", deeds[entry][1] | {"damage": damage})}
            deeds = {number: deed for number, deed in deeds.items() if damage or number != entry}
            twin = Followed([*PRELUDE, *deeds.values()])
        elif entry := play(real, *(deed := any_deed(dice))):
            earlier.append(deeds)
            deeds = deeds | {entry: deed}
            twin.play(*deed)
        assert table(real.state) == table(twin.journal.state)


@pytest.mark.parametrize(
    ("leaving", "then"), [("Aude", (1, "Bastien")), ("Aude Bastien Céleste", (1, "Dago"))]
)
def test_play_resumes_with_whoever_followed_those_who_left(party, leaving, then):
    party("next")
    party(f"bench {leaving}")
    party("add Dago --con 9")
    assert marker(party) == (1, None)
    party("next")
    assert marker(party) == then
