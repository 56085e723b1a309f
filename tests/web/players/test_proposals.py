"""A player proposes; the GM accepts, changes or drops."""

import re

import pytest

from tests.web.support import keys, seated, text_of, token_of

ATTACK = {"kind": "attack", "attacker": "Aude", "target": "Mordrec"}
REAL_DICE = ATTACK | {"roll": 1, "damage": 9, "at": "head"}


@pytest.fixture
def aude(inside, cli):
    return inside.client(token_of(cli, "Aude"))


def propose(player, command, **more):
    return player.post("/api/proposals", json={"command": command, **more})


def proposed(player, command, **more):
    answer = propose(player, command, **more)
    assert answer.status_code == 200, answer.text
    return answer.json()["id"]


def judge(table, proposal, accept):
    return table.gm.post(f"/api/proposals/{proposal}", json={"accept": accept})


def waiting(table):
    return table.gm.get("/api/proposals").json()["proposals"]


def fate(player):
    return player.get("/api/me").json()["proposal"]["status"]


def test_it_changes_nothing_until_it_is_accepted_and_then_counts_once(inside, aude):
    before = inside.entries()
    proposal = proposed(aude, REAL_DICE | {"target": "mor"})
    assert waiting(inside) == [{"id": proposal, "from": "Aude", "command": REAL_DICE}]
    assert (inside.entries(), fate(aude)) == (before, "waiting")
    first, second = (judge(inside, proposal, True).json() for _ in range(2))
    assert first == second
    (entry,) = inside.entries()[len(before) :]
    assert entry["command"] == REAL_DICE | {"damage": "9"}
    assert (waiting(inside), fate(aude), judge(inside, proposal, False).status_code) == ([], "accepted", 404)


def test_a_dropped_or_replaced_one_can_no_longer_be_accepted(inside, aude):
    before, replaced = inside.entries(), proposed(aude, ATTACK)
    dropped = proposed(aude, {"kind": "staunch", "name": "Bastien"})
    assert [each["id"] for each in waiting(inside)] == [dropped]
    assert judge(inside, dropped, False).json() == {"id": dropped, "status": "dropped"}
    assert [judge(inside, each, True).status_code for each in (replaced, dropped, "abc")] == [404] * 3
    assert (inside.entries(), fate(aude)) == (before, "dropped")


def test_the_player_sees_that_the_gm_took_it_back(inside, aude, cli):
    phone, home = seated(inside, token_of(cli, "Aude"))
    entry = judge(inside, proposed(aude, REAL_DICE), True).json()["entry"]["id"]
    for line, status in (("undo", "undone"), ("redo", "accepted"), (f"void {entry}", "undone")):
        cli(line)
        assert fate(aude) == status
    assert "took this back" in text_of(phone.get(f"{home}/view").text, "proposal")


def test_a_request_sent_again_is_the_same_proposal(inside, aude):
    proposal = proposed(aude, ATTACK, request="one")
    judge(inside, proposal, True)
    assert (proposed(aude, ATTACK, request="one"), waiting(inside)) == (proposal, [])


def test_what_the_rules_now_refuse_goes_on_waiting(inside, aude, cli):
    proposal = proposed(aude, REAL_DICE)
    cli("bench Mordrec")
    assert (judge(inside, proposal, True).status_code, fate(aude)) == (422, "waiting")
    assert "disabled" in re.search(r'<div id="proposals">.*?Accept', inside.gm.get("/").text, re.S)[0]
    cli("enter Mordrec")
    assert judge(inside, proposal, True).status_code == 200


def test_it_is_for_the_same_people_whatever_their_names_become(inside, aude, cli):
    proposal = proposed(aude, REAL_DICE)
    for line in ("edit Mordrec --rename Traître", "edit Bastien --rename Mordrec"):
        cli(line)
    assert judge(inside, proposal, True).json()["entry"]["command"]["target"] == "Traître"


def test_proposing_again_is_no_reroll(inside, aude, cli):
    cli("weapon Aude Arc --skill 50 --damage 1d8 --type piercing")
    phone, home = seated(inside, token_of(cli, "Aude"))

    def seed():
        return re.search(r'"seed": (\d+)', inside.gm.get("/gm/view").text)[1]

    proposal, first = proposed(aude, ATTACK), seed()
    phone.post(f"{home}/proposals", data={"withdraw": proposal})
    assert (waiting(inside), fate(aude)) == ([], "withdrawn")
    proposal = proposed(aude, ATTACK | {"target": "Bastien", "weapon": "arc"})
    assert seed() == first
    previewed = text_of(inside.gm.get("/gm/view").text, f"proposal-{proposal}")
    played = judge(inside, proposal, True).json()
    assert "made again 1 time" in previewed
    assert " ".join(played["text"].split(". ")[1].split()) in previewed
    assert played["seed"] == int(first)
    proposed(aude, ATTACK)
    assert seed() != first


def test_what_a_player_may_not_propose(inside, aude):
    for order, status in (
        ({"command": ATTACK, "seed": 1}, 403),
        ({"command": ATTACK, "dry_run": True}, 403),
        ({"command": ATTACK, "expect": {"last_entry": 4}}, 403),
        ({"command": ATTACK | {"skill": 0}}, 403),
        ({"command": ATTACK | {"ignore_armour": True}}, 403),
        ({"command": ATTACK | {"modifier": 20}}, 403),
        ({"command": ATTACK | {"type": "spell"}}, 403),
        ({"command": ATTACK | {"attacker": "Bastien"}}, 403),
        ({"command": {"kind": "hit", "targets": ["Mordrec"], "damage": 5}}, 403),
        ({"command": {"kind": "check", "name": "Aude", "answer": "pass"}}, 403),
        ({"command": ATTACK | {"target": "Aude"}}, 422),
        ({"command": ATTACK | {"weapon": "Fléau"}}, 422),
        ({"command": ATTACK | {"roll": 101}}, 422),
        ({"command": ATTACK | {"damage": "2d"}}, 422),
        ({"command": ATTACK | {"at": "elbow"}}, 422),
        ({"command": {"kind": "staunch", "names": ["Aude", "Bastien"]}}, 422),
        ({"command": {"kind": "heal", "name": "Aude"}}, 422),
        ({"command": ATTACK | {"weapon": "x" * 5_000}}, 413),
    ):
        assert aude.post("/api/proposals", json=order).status_code == status, order
    assert waiting(inside) == []


def test_a_hidden_name_gets_the_answer_of_nobody_s(inside, aude, cli):
    cli("add Morgane --con 9 --npc --encounter Crypte")
    answers = [propose(aude, ATTACK | {"target": name}) for name in ("Zéphyr", "Morgane", "Zéphir", "Nemo")]
    assert {(each.status_code, each.text) for each in answers} == {(422, answers[-1].text)}
    proposed(aude, ATTACK | {"target": "Mor"})


def test_a_target_picked_on_a_phone_is_never_the_start_of_another_name(inside, cli):
    phone, home = seated(inside, token_of(cli, "Aude"))
    for line in ("add Anna --con 9 --npc", "add Annabelle --con 9 --npc", "bench Anna"):
        cli(line)
    for kind in ("attack", "staunch"):
        answer = phone.post(f"{home}/proposals", data={"kind": kind, "target": "Anna"})
        assert answer.json()["error"]["code"] == "unseen"


def test_a_player_who_sends_too_much_is_told_their_own_limit(inside, aude):
    for path in ("/api/proposals", "/api/commands"):
        answer = aude.post(path, json={"command": ATTACK | {"target": "x" * 5_000}})
        assert (answer.status_code, answer.json()["error"]["code"]) == (413, "too-large")
        assert "4 kB" in answer.text


def test_only_a_player_who_can_act_proposes_and_only_while_their_link_lasts(inside, aude, cli):
    care = {"kind": "heal", "name": "Bastien", "points": "1d8"}
    screen = inside.client(token_of(cli, "--screen"))
    assert [propose(sender, care).status_code for sender in (inside.gm, screen)] == [403, 403]
    proposal = proposed(aude, care)
    cli("effect Aude Sommeil --helpless")
    assert [propose(aude, each).status_code for each in (care, ATTACK)] == [422, 422]
    cli("invite Aude --revoke")
    assert (waiting(inside), judge(inside, proposal, True).status_code) == ([], 404)


def test_the_gm_can_require_that_balafre_roll(inside, aude, cli):
    cli("hit Aude 13 --type spell")
    inside.gm.post("/gm/rolls", data={"balafre": 1})
    heal, check = {"kind": "heal", "name": "Aude"}, {"kind": "check", "name": "Aude"}
    own = [ATTACK | {"roll": 1}, ATTACK | {"damage": 14}, ATTACK | {"at": 3}, heal | {"points": 8}]
    answers = [propose(aude, each) for each in own]
    answers += [
        aude.post("/api/commands", json={"command": check | {"answer": each}}) for each in (1, "pass")
    ]
    assert {each.json()["error"]["code"] for each in answers} == {"balafre-rolls"}
    phone, home = seated(inside, token_of(cli, "Aude"))
    assert not re.search('name="(roll|die)"', phone.get(home).text)
    proposed(aude, ATTACK)
    proposed(aude, heal | {"points": "1d8"})
    assert aude.post("/api/commands", json={"command": check | {"answer": "roll"}}).status_code == 200
    inside.stop()
    assert inside.start().client(token_of(cli, "Aude")).get("/api/me").json()["own_dice"] is False


def test_the_gm_changes_one_first(inside, aude, cli):
    cli("hit Bastien 9 --type spell")
    who, proposal = keys(inside), proposed(aude, {"kind": "heal", "name": "Bastien", "points": 8})
    assert 'value="8"' in inside.gm.get(f"/gm/dialog/proposal?id={proposal}").text
    inside.gm.post(f"/gm/proposals/{proposal}", data={"kind": "heal", "who": who["Bastien"], "points": 4})
    assert (inside.character("Bastien")["hp"], fate(aude)) == (32.5 - 9 + 4, "changed")

    form = {
        "kind": "blow",
        "who": who["Mordrec"],
        "attacker": who["Aude"],
        "proposal": proposed(aude, ATTACK),
    }
    assert [inside.gm.post("/gm/do", data=form).status_code for _ in range(2)] == [200, 404]
    assert (waiting(inside), fate(aude)) == ([], "changed")


def test_a_flood_is_refused_after_its_burst_and_holds_up_nobody_else(inside, aude, cli, monkeypatch):
    monkeypatch.setattr(inside.host.proposing, "_clock", lambda: 0.0)
    statuses = [propose(aude, ATTACK).status_code for _ in range(42)]
    assert statuses == [200] * 40 + [429] * 2
    proposed(inside.client(token_of(cli, "Bastien")), {"kind": "staunch", "name": "Aude"})
