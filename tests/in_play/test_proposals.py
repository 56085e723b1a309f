"""A player proposes; the GM accepts, changes or drops."""

import pytest
from msgspec.structs import replace

from balafre.campaign import invites
from balafre.campaign.commands import Attack
from balafre.table import judging
from balafre.table.player import Player
from tests.in_play.support import refusal

ATTACK = {"attacker": "Aude", "target": "Mordrec"}
REAL_DICE = ATTACK | {"roll": 1, "damage": 9, "at": 3}


@pytest.fixture
def aude(evening):
    return evening.player("Aude")


def attack(player, fields=ATTACK, **more):
    return player.propose("attack", **fields | more)["id"]


def fate(player):
    return player.view()["proposal"]["status"]


def code(*call, **fields):
    return refusal(*call, **fields)[0]


def test_it_changes_nothing_until_it_is_accepted_and_then_counts_once(evening, aude):
    before = evening.log()
    proposal = attack(aude, REAL_DICE, target="mor")
    assert evening.proposals() == [
        {"id": proposal, "from": "Aude", "command": {"kind": "attack"} | REAL_DICE}
    ]
    assert (evening.log(), fate(aude)) == (before, "waiting")
    assert evening.judge(proposal, True) == evening.judge(proposal, True)
    (entry,) = evening.log()[len(before) :]
    assert entry["command"] == REAL_DICE | {"kind": "attack", "damage": "9"}
    assert (evening.proposals(), fate(aude)) == ([], "accepted")
    assert code(evening.judge, proposal, False) == "proposal-gone"


def test_one_that_no_longer_waits_is_refused_with_what_became_of_it(evening, aude):
    before, replaced, withdrawn = evening.log(), attack(aude), attack(aude)
    aude.withdraw(withdrawn)
    dropped = aude.propose("staunch", name="Bastien")["id"]
    assert [each["id"] for each in evening.proposals()] == [dropped]
    assert evening.judge(dropped, False) == {"id": dropped, "status": "dropped"}
    for proposal, said in (
        (replaced, "Aude replaced this proposal"),
        (withdrawn, "Aude withdrew this proposal"),
        (dropped, "was dropped"),
        ("abc", "no longer waiting"),
        ("\ud800", "no longer waiting"),
    ):
        cause, message = refusal(evening.judge, proposal, True)
        assert (cause, said in message) == ("proposal-gone", True)
    assert (evening.log(), fate(aude)) == (before, "dropped")


def test_the_player_sees_that_the_gm_took_it_back(evening, aude):
    entry = evening.judge(attack(aude, REAL_DICE), True)["entry"]["id"]
    for line, status in (("undo", "undone"), ("redo", "accepted"), (f"void {entry}", "undone")):
        evening(line)
        assert fate(aude) == status
    assert "took this back" in evening.read("Aude", "proposal")


def test_the_answer_stays_until_it_is_read_and_then_goes_for_good(evening, aude):
    evening.judge(proposal := attack(aude), False)
    evening("turn")
    evening.seated("Bastien").mark_read(proposal, "dropped")
    evening.seated("Aude").mark_read(proposal, "accepted")
    assert "The GM dropped your proposal" in evening.read("Aude", "proposal")
    evening.seated("Aude").mark_read(proposal, "dropped")
    evening("fight")
    assert (evening.read("Aude", "proposal"), fate(aude)) == ("", "dropped")


def test_a_request_sent_again_is_the_same_proposal_or_entry(evening, aude):
    evening.judge(proposal := attack(aude, request="one"), True)
    assert (attack(aude, request="one"), evening.proposals()) == (proposal, [])
    first = evening.play("hit", targets=["Bastien"], damage="3d6", request="one")
    evening.turn()
    length = len(evening.log())
    assert (evening.play("hit", targets=["Bastien"], damage="3d6", request="one"), len(evening.log())) == (
        first,
        length,
    )
    voided = [evening.play("void", entry=first.entry["id"], request="two") for _ in range(2)]
    assert (voided[0], len(evening.log())) == (voided[1], length + 1)


def test_what_the_rules_now_refuse_goes_on_waiting(evening, aude):
    proposal = attack(aude, REAL_DICE)
    evening("bench Mordrec")
    assert (code(evening.judge, proposal, True), fate(aude)) == ("off-stage", "waiting")
    evening("enter Mordrec")
    assert evening.judge(proposal, True)["status"] == "accepted"


def test_it_is_for_the_same_people_whatever_their_names_become(evening, aude):
    proposal = attack(aude, REAL_DICE)
    evening("edit Mordrec --rename Traître", "edit Bastien --rename Mordrec")
    assert evening.judge(proposal, True)["entry"]["command"]["target"] == "Traître"


def test_proposing_again_is_no_reroll(evening, aude):
    evening("weapon Aude Arc --skill 50 --damage 1d8 --type piercing")
    proposal = attack(aude)
    (first,) = judging.waiting(evening.table)
    aude.withdraw(proposal)
    assert (evening.proposals(), fate(aude)) == ([], "withdrawn")
    proposal = attack(aude, target="Bastien", weapon="arc")
    previewed = judging.preview(evening.table, proposal).entry
    played, _ = judging.accept(evening.table, proposal)
    assert (played.entry.seed, played.entry.steps) == (first.seed, previewed.steps)
    attack(aude)
    assert judging.waiting(evening.table)[0].seed != first.seed


def test_what_a_player_may_not_propose(evening, aude):
    forbidden = [
        {"skill": 0},
        {"ignore_armour": True},
        {"modifier": 20},
        {"type": "spell"},
        {"attacker": "Bastien"},
    ]
    assert {code(attack, aude, **fields) for fields in forbidden} == {"forbidden"}
    assert code(aude.propose, "hit", targets=["Mordrec"], damage=5) == "forbidden"
    assert code(aude.propose, "check", name="Aude", answer="pass") == "forbidden"
    for fields in ({"target": "Aude"}, {"weapon": "Fléau"}, {"roll": 101}, {"damage": "2d"}, {"at": "elbow"}):
        assert code(attack, aude, **fields) != "forbidden"
    assert code(aude.propose, "staunch", names=["Aude", "Bastien"]) == "one-target"
    assert code(aude.propose, "heal", name="Aude") == "no-points"
    assert evening.proposals() == []


def test_a_named_location_is_an_aim_and_is_paid_for(evening, aude):
    assert (code(attack, aude, at="head"), code(attack, aude, at=3, aim="head")) == (
        "at-is-a-die",
        "aim-and-at",
    )
    for roll, hp in ((26, 32.5), (25, 32.5 - 2 * 3)):
        evening.judge(attack(aude, target="Bastien", aim="tête", roll=roll, damage=3), True)
        assert evening.status("Bastien")["hp"] == hp


@pytest.mark.parametrize("care", [{"kind": "staunch"}, {"kind": "heal", "points": 2}])
@pytest.mark.parametrize("mishap", ["bench Aude", "edit Aude --state dead"])
def test_care_is_refused_once_its_giver_cannot_give_it(evening, aude, care, mishap):
    evening("hit Bastien 5 --type spell --at chest")
    proposal = aude.propose(care["kind"], name="Bastien", **care)["id"]
    evening(mishap)
    assert (bool(refusal(evening.judge, proposal, True)), fate(aude)) == (True, "waiting")
    assert refusal(aude.propose, care["kind"], name="Bastien", **care)


def test_care_is_by_the_player_with_their_own_die(evening, aude):
    evening("edit Aude --first-aid 60", "hit Bastien 9 --type spell --at chest")
    assert code(aude.propose, "staunch", name="Bastien", by="Mordrec") == "forbidden"
    assert (
        code(evening.player("Aude", own_dice=False).propose, "staunch", name="Bastien", roll=1)
        == "balafre-rolls"
    )
    for roll, staunched, told in ((61, [], "fails to bandage"), (60, ["chest"], "bandages")):
        evening.judge(aude.propose("staunch", name="Bastien", roll=roll)["id"], True)
        assert evening.status("Bastien")["staunched"] == staunched
        assert f"Aude {told} Bastien. (d100: {roll})" in evening.read("Aude", "story")
    evening.judge(
        evening.player("Bastien").propose("heal", name="Bastien", points=9, everywhere=True)["id"], True
    )
    assert evening.status("Bastien")["locations"]["chest"] == {"hp": 30, "max_hp": 30}
    assert "Bastien heals himself." in evening.read("Aude", "story")


def test_a_hidden_name_gets_the_answer_of_nobody_s(evening, aude):
    evening("add Morgane --con 9 --npc --encounter Crypte")
    answers = {refusal(attack, aude, target=name) for name in ("Zéphyr", "Morgane", "Zéphir", "Nemo")}
    assert answers == {("unseen", "You can see nobody of that name.")}
    attack(aude, target="Mor")


def test_only_a_player_who_can_act_proposes_and_only_while_their_link_lasts(evening):
    assert code(evening.player(None).propose, "heal", name="Bastien", points="1d8") == "forbidden"
    key = evening.seated("Aude").seat.character
    phone = Player.holding(evening.table, invites.invite(evening.table.writer, key))
    proposal = phone.propose(Attack("Aude", "Mordrec")).id
    evening("effect Aude Sommeil --helpless")
    assert refusal(attack, evening.player("Aude"))
    assert code(evening.player("Aude").propose, "heal", name="Bastien", points=1) == "cannot-act"
    evening("invite Aude --revoke")
    assert (evening.proposals(), code(evening.judge, proposal, True)) == ([], "proposal-gone")
    assert {code(phone.view), code(phone.propose, Attack("Aude", "Mordrec"))} == {"no-seat"}


def test_asking_for_a_player_suggests_no_name(evening):
    (answer,) = {refusal(evening.player, name) for name in ("Zéphyr", "Zéphir", "Z", "Nemo")}
    assert answer[0] == "no-player"
    assert evening.player("aude").view()["characters"][0]["name"] == "Aude"


def test_the_gm_can_require_that_balafre_roll(evening):
    evening("hit Aude 13 --type spell")
    aude = evening.player("Aude", own_dice=False)
    codes = [code(attack, aude, **own) for own in ({"roll": 1}, {"damage": 14}, {"at": 3})]
    codes += [
        code(aude.propose, "heal", name="Aude", points=8),
        code(aude.answer, 1),
        code(aude.answer, "pass"),
    ]
    assert set(codes) == {"balafre-rolls"}
    attack(aude)
    aude.propose("heal", name="Aude", points="1d8")
    assert aude.answer("roll")["characters"][0]["checks"] == []


def test_a_change_is_played_once_and_a_refused_one_leaves_it_waiting(evening, aude):
    proposal = attack(aude, REAL_DICE, target="Bastien", at=20)
    assert refusal(judging.accept, evening.table, proposal, lambda asked, _: replace(asked, damage="2d"))
    assert fate(aude) == "waiting"
    judging.accept(evening.table, proposal, lambda asked, _: replace(asked, damage=2))
    assert (evening.status("Bastien")["hp"], fate(aude)) == (32.5 - 2, "changed")
    assert "already accepted with a change" in refusal(judging.accept, evening.table, proposal)[1]
    assert (evening.judge(proposal, True)["status"], evening.status("Bastien")["hp"]) == ("changed", 32.5 - 2)
