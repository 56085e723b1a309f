"""Proposals over HTTP, and on the GM's screen. What they are is tested in `tests/in_play`."""

import re

import pytest

from tests.web.support import keys, seated, text_of, token_of

ATTACK = {"kind": "attack", "attacker": "Aude", "target": "Mordrec"}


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


def fate(player):
    return player.get("/api/me").json()["proposal"]["status"]


def test_each_refusal_has_its_status(inside, aude, cli):
    for order, status in (
        ({"command": ATTACK, "seed": 1}, 403),
        ({"command": ATTACK, "dry_run": True}, 403),
        ({"command": ATTACK, "expect": {"last_entry": 4}}, 403),
        ({"command": ATTACK | {"skill": 0}}, 403),
        ({"command": ATTACK | {"target": "Zéphyr"}}, 422),
        ({"command": ATTACK | {"weapon": "x" * 5_000}}, 413),
    ):
        assert aude.post("/api/proposals", json=order).status_code == status, order
    screen = inside.client(token_of(cli, "--screen"))
    assert [propose(sender, ATTACK).status_code for sender in (inside.gm, screen)] == [403, 403]
    replaced, waiting = proposed(aude, ATTACK), proposed(aude, ATTACK)
    cli("bench Mordrec")
    assert [judge(inside, each, True).status_code for each in (replaced, waiting)] == [404, 422]
    assert "disabled" in re.search(r'<div id="proposals">.*?Accept', inside.gm.get("/").text, re.S)[0]


def test_the_card_shows_what_accepting_plays(inside, aude, cli):
    phone, home = seated(inside, token_of(cli, "Aude"))
    phone.post(f"{home}/proposals", data={"withdraw": proposed(aude, ATTACK)})
    assert fate(aude) == "withdrawn"
    proposal = proposed(aude, ATTACK | {"target": "Bastien"})
    previewed = text_of(inside.gm.get("/gm/view").text, f"proposal-{proposal}")
    assert "made again 1 time" in previewed
    assert " ".join(judge(inside, proposal, True).json()["text"].split(". ")[1].split()) in previewed


def test_a_target_picked_on_a_phone_is_never_the_start_of_another_name(inside, cli):
    phone, home = seated(inside, token_of(cli, "Aude"))
    for line in ("add Anna --con 9 --npc", "add Annabelle --con 9 --npc", "bench Anna"):
        cli(line)
    for kind in ("attack", "staunch"):
        answer = phone.post(f"{home}/proposals", data={"kind": kind, "target": "Anna"})
        assert answer.json()["error"]["code"] == "unseen"


def test_first_aid_s_die_reads_00_as_100(inside, aude, cli):
    phone, home = seated(inside, token_of(cli, "Aude"))
    phone.post(f"{home}/proposals", data={"kind": "staunch", "target": "Bastien", "roll": "00"})
    assert aude.get("/api/me").json()["proposal"]["command"]["roll"] == 100


def test_a_player_who_sends_too_much_is_told_their_own_limit(inside, aude):
    for path in ("/api/proposals", "/api/commands"):
        answer = aude.post(path, json={"command": ATTACK | {"target": "x" * 5_000}})
        assert (answer.status_code, answer.json()["error"]["code"]) == (413, "too-large")
        assert "4 kB" in answer.text


def test_requiring_balafre_s_dice_outlives_the_table(inside, aude, cli):
    cli("hit Aude 13 --type spell")
    inside.gm.post("/gm/rolls", data={"balafre": 1})
    assert propose(aude, ATTACK | {"roll": 1}).json()["error"]["code"] == "balafre-rolls"
    phone, home = seated(inside, token_of(cli, "Aude"))
    assert not re.search('name="(roll|die)"', phone.get(home).text)
    inside.stop()
    assert inside.start().client(token_of(cli, "Aude")).get("/api/me").json()["own_dice"] is False


def test_the_gm_changes_one_in_its_dialog(inside, aude, cli):
    cli("hit Bastien 9 --type spell")
    who, proposal = keys(inside), proposed(aude, {"kind": "heal", "name": "Bastien", "points": 8})
    dialog = inside.gm.get(f"/gm/dialog/proposal?id={proposal}").text
    assert (
        'value="8"' in dialog,
        "Left hand" in dialog,
        "wing" in dialog.lower().replace("drawing", ""),
    ) == (True, True, False)
    inside.gm.post(f"/gm/proposals/{proposal}", data={"kind": "heal", "who": who["Bastien"], "points": 4})
    assert (inside.character("Bastien")["hp"], fate(aude)) == (32.5 - 9 + 4, "changed")

    for damage, status in (("9", "accepted"), ("2", "changed")):
        path = f"/gm/proposals/{proposed(aude, ATTACK | {'roll': 1, 'damage': 9, 'target': 'Bastien'})}"
        form = {"who": who["Bastien"], "damage": damage, "was.damage": "9"}
        assert f"takes {damage}" in inside.gm.post(f"{path}/preview", data=form).text
        assert [inside.gm.post(path, data=form).status_code for _ in range(2)] == [200, 404]
        assert (fate(aude), inside.entries()[-1]["command"]["damage"]) == (status, damage)

    for critical, damage in (("double", "(2d6+2)*2"), ("highest", "14")):
        path = f"/gm/proposals/{proposed(aude, ATTACK | {'roll': 1})}"
        inside.gm.post(path, data={"who": who["Mordrec"], "critical": critical})
        assert (fate(aude), inside.entries()[-1]["command"]["damage"]) == ("changed", damage)

    path = f"/gm/proposals/{proposed(aude, ATTACK | {'roll': 100, 'aim': 'chest', 'target': 'Bastien'})}"
    inside.gm.post(path, data={"who": who["Bastien"], "direct": "on"})
    outright = {"kind": "hit", "targets": ["Bastien"], "damage": "2d6+2", "at": "chest", "by": "Aude"}
    assert (fate(aude), inside.entries()[-1]["command"]) == ("changed", outright)


@pytest.mark.parametrize(("verdict", "status"), [({}, "accepted"), ({"drop": 1}, "dropped")])
def test_both_screens_learn_the_truth_after_a_restart(inside, cli, verdict, status):
    phone, home = seated(inside, token := token_of(cli, "Aude"))
    sent = phone.post(
        f"{home}/proposals", data={"kind": "attack", "target": "Mordrec", "request": "a"}
    ).json()
    inside.gm.post(f"/gm/proposals/{sent['id']}", data=verdict | {"request": "b"})
    inside.stop()
    phone, home = seated(inside.start(), token)
    assert inside.gm.post("/gm/requests/b").json()["fate"] == "done"
    assert phone.post(f"{home}/requests/a").json() == {"fate": "done", "reply": sent}
    assert fate(inside.client(token)) == status


def test_a_flood_is_refused_after_its_burst_and_holds_up_nobody_else(inside, aude, cli, monkeypatch):
    monkeypatch.setattr(inside.server.proposing, "_clock", lambda: 0.0)
    statuses = [propose(aude, ATTACK).status_code for _ in range(42)]
    assert statuses == [200] * 40 + [429] * 2
    proposed(inside.client(token_of(cli, "Bastien")), {"kind": "staunch", "name": "Aude"})
