"""Proposals against a model, through everything that can befall them, in any order."""

from dataclasses import dataclass
from itertools import count

from hypothesis import settings, strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, precondition, rule
from msgspec.structs import replace

from balafre.campaign.commands import Add, Attack, Redo, Undo
from balafre.campaign.journal import Journal
from balafre.campaign.storage import proposals
from balafre.rules.ruleset.loading import preset
from balafre.table import judging
from balafre.table.open_campaign import GM, OpenCampaign, request_id
from balafre.table.player import Player
from balafre.table.seats import Seat
from tests import cases
from tests.in_play.support import refusal

PLAYERS = ("Aude", "Bastien")
SAID = {"accepted": "already accepted,", "changed": "with a change", "withdrawn": "withdrew"}


@dataclass
class Model:
    """Each proposal deals 1 point, or 2 once changed, so the dummy's PV count how often each was played."""

    id: str
    sender: str
    fate: str = "waiting"


class Life(RuleBasedStateMachine):
    made = Bundle("made")
    sent = Bundle("sent")

    def __init__(self):
        super().__init__()
        self.campaign = OpenCampaign(Journal.in_memory(preset("pools")))
        for name in PLAYERS:
            self.campaign.play(Add(name=name, con=12, skill=100, damage="1", type="spell"))
        self.campaign.play(Add(name="Dummy", con=1_000, npc=True, minor=True))
        self.keys = {each.name: key for key, each in self.campaign.writer.state.cast.items()}
        self.names = map(str, count())
        self.all, self.standing, self.undone = [], [], []

    def teardown(self):
        self.campaign.close()

    def player(self, name):
        return Player(self.campaign, Seat(self.keys[name]))

    @rule(target=made, sender=st.sampled_from(PLAYERS), reply_lost=st.booleans())
    def propose(self, sender, reply_lost):
        command, name = Attack(sender, "Dummy", roll=1), next(self.names)
        made = Model(self.player(sender).propose(command, name).id, sender)
        if reply_lost:
            self.restart()
            assert self.player(sender).propose(command, name).id == made.id
        for earlier in self.all:
            if (earlier.sender, earlier.fate) == (sender, "waiting"):
                earlier.fate = "replaced"
        self.all.append(made)
        return made

    @rule(target=sent, made=made, fate=st.sampled_from(["accepted", "changed", "dropped", "withdrawn"]))
    def settle(self, made, fate):
        name = next(self.names)
        change = (lambda asked, _: replace(asked, damage=2)) if fate == "changed" else None

        def send():
            if fate == "withdrawn":
                return self.player(made.sender).withdraw(made.id, name).id
            if fate == "dropped":
                return judging.drop(self.campaign, made.id, name).id
            return judging.accept(self.campaign, made.id, change, name)[0].entry

        sender = self.player(made.sender).seat.name if fate == "withdrawn" else GM
        if counts := made.fate == "waiting":
            send()
            made.fate = fate
            if fate in ("accepted", "changed"):
                self.standing, self.undone = [*self.standing, made], []
        if counts or made.fate == fate in ("dropped", "withdrawn"):
            return send, send(), request_id(sender, name), counts
        code, message = refusal(send)
        assert (code, SAID.get(made.fate, made.fate) in message) == ("proposal-gone", True)
        return None, None, request_id(sender, name), False

    @rule(sent=sent)
    def ask_after_a_lost_reply_and_send_it_again(self, sent):
        send, reply, known_as, counted = sent
        with self.campaign.writer.reading() as store:
            assert bool(store.requested(known_as) or proposals.requested(store, known_as)) is counted
        assert send is None or send() == reply

    @precondition(lambda self: self.standing)
    @rule()
    def undo(self):
        self.campaign.play(Undo())
        self.undone.append(self.standing.pop())

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.campaign.play(Redo())
        self.standing.append(self.undone.pop())

    @rule()
    def restart(self):
        """Nothing is kept but the database."""
        stopped, self.campaign = self.campaign, OpenCampaign(self.campaign.writer.in_memory_copy())
        stopped.close()

    @invariant()
    def each_played_at_most_once(self):
        dummy = self.campaign.writer.state.cast[self.keys["Dummy"]]
        assert dummy.lost == sum(2 if each.fate == "changed" else 1 for each in self.standing)

    @invariant()
    def both_screens_tell_the_truth(self):
        waiting = [each.id for each in self.all if each.fate == "waiting"]
        assert [each.id for each in judging.waiting(self.campaign)] == waiting
        for name in PLAYERS:
            shown = self.player(name).view().proposal
            own = next((each for each in reversed(self.all) if each.sender == name), None)
            undone = own and own.fate in ("accepted", "changed") and own not in self.standing
            assert (shown and (shown.id, shown.fate)) == (own and (own.id, "undone" if undone else own.fate))


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=cases(12, 200), stateful_step_count=25)
