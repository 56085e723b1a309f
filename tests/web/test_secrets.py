"""Changing a secret leaves what a player receives identical."""

import pytest

from balafre.web.server.rates import Allowance, Rate
from tests.web.support import Listener, seated, token_of

SECRETS = [
    "edit Mordrec --con 19 --armour leather --skill 12 --damage 1d4 --shield 15",
    "hit Mordrec 4 --type blunt --at head",
    "staunch Mordrec",
    "edit Mordrec --hp 3 --note 'he is bluffing'",
    "hit Zéphyr 20 --type spell",
    "edit Zéphyr --rename Borée",
    "add Ombre --con 7 --npc --hidden --count 3",
    "hit Bastien 2 --type blunt --at chest",
    "undo",
    "remove Borée",
    "edit Aude --note 'she is cursed'",
    "edit Aude --memo 'the heir to the throne'",
    "edit Mordrec --memo 'flees at 10 PV' --shield-arm left",
    "weapon Mordrec Fléau --skill 80 --damage 3d6 --type blunt --hands both",
    "effect Mordrec Égide --ca 5 --ced 30 --turns 3",
    "effect Mordrec Sommeil --helpless",
    "ask Mordrec Bluff --skill 40",
    "add Loup --con 8 --minor --count 2 --encounter Meute",
    "edit 'Loup 1' --rename Morgane",
    "encounter rename Meute Horde",
    "add Spectre --con 9 --npc --hidden --skill 90 --damage 1d4 --type spell --encounter Crypte",
    "encounter start Crypte --join",
    "attack Spectre Aude --roll 100",
    "attack Bastien Spectre --roll 1 --skill 50 --damage 5 --type spell",
    "order Spectre",
    "order Aude Spectre",
    "bench 'Ombre 2'",
    "void 9",
]


NAMES = ("Zéphyr", "Borée", "Ombre 1", "Spectre", "Loup", "Morgane", "Mor", "Mordrec", "Nobody", "Z")


def received(table, token, names=()):
    """Pages, documents and errors, without the headers that only tell the time."""
    (page, home), bot = seated(table, token), table.client(token)
    answers = [page.get(path) for path in (home, f"{home}/view", f"{home}/view?lang=fr")]
    answers += [bot.get("/api/me"), page.post(f"{home}/check", data={"answer": "pass"})]
    for name in names:
        answers.append(bot.post("/api/commands", json={"command": {"kind": "wake", "name": name}}))
        for command in (
            {"kind": "check", "name": name, "answer": "pass"},
            {"kind": "attack", "attacker": name, "target": "Bastien"},
        ):
            route = "commands" if command["kind"] == "check" else "proposals"
            answers.append(bot.post(f"/api/{route}", json={"command": command}))
    own = {"kind": "check", "name": "Aude", "answer": "pass"}
    for entry in range(4, 40) if names else ():
        answers.append(bot.post("/api/commands", json={"command": own, "expect": {"last_entry": entry}}))
    return [(each.status_code, each.text, dict(each.headers) | {"date": ""}) for each in answers]


def proposing(table, token):
    """The answers to proposals, which differ in their random id alone. Another player sends them."""
    bot, answers = table.client(token), []
    for name in NAMES:
        for command in (
            {"kind": "attack", "attacker": "Bastien", "target": name, "weapon": "Arc", "at": "head"},
            {"kind": "heal", "name": name, "at": "left-hand", "wound": "serious"},
        ):
            answer = bot.post("/api/proposals", json={"command": command})
            answers.append((answer.status_code, answer.json().get("error")))
    return answers


@pytest.fixture
def unlimited(inside):
    inside.host.sending = inside.host.proposing = inside.host.reading = Allowance(Rate(10**6, 1, 0))
    return inside


def test_neither_a_player_nor_the_shared_screen_can_tell_that_a_secret_changed(unlimited, cli):
    """The shared screen shows Bastien's numbers, so it is compared once his blow is undone."""
    for line in ("weapon Bastien Arc --skill 40 --damage 1d8", "next", "effect Aude Chance --penalty -10"):
        cli(line)
    cli("hit Aude Bastien Mordrec 5 --type piercing --at abdomen")
    cli("hit Mordrec 1 --type spell")
    aude, bastien, screen = (token_of(cli, name) for name in ("Aude", "Bastien", "--screen"))
    own, shared = received(unlimited, aude), received(unlimited, screen)
    asked = received(unlimited, aude, NAMES), proposing(unlimited, bastien)
    assert {status for status, _ in asked[1]} == {200, 422}
    for line in SECRETS:
        cli(line)
        assert received(unlimited, aude) == own, line
        assert line.startswith("hit Bastien") or received(unlimited, screen) == shared, line
        if line in ("undo", SECRETS[-1]):
            assert (received(unlimited, aude, NAMES), proposing(unlimited, bastien)) == asked, line
    cli("hit Aude 5 --type spell")
    assert received(unlimited, aude) != own


def test_nor_does_their_stream_ring(table, cli):
    cli("hit Aude Bastien Mordrec 5 --type piercing --at abdomen")
    player, home = seated(table, token_of(cli, "Aude"))
    theirs, gms = Listener(player, f"{home}/events"), Listener(table.gm, "/gm/events")
    for line in SECRETS[:-1:2]:
        if cli.attempt(line).code == 0:
            assert gms.rang()
    assert not theirs.rang(within=0.3)
    cli("hit Aude 5 --type spell")
    assert theirs.rang()


def test_the_marker_does_not_show_a_hidden_one_s_go(inside, cli):
    token = token_of(cli, "Bastien")
    cli("order Aude Zéphyr Bastien")
    cli("next")
    before = received(inside, token)
    cli("next")
    assert cli.json("show")["acting"] == "Zéphyr"
    assert received(inside, token) == before
    seen = inside.client(token).get("/api/me").json()
    assert (seen["order"], seen["acting"], seen["next"]) == (
        ["Aude", "Bastien", "Mordrec"],
        "Aude",
        "Bastien",
    )


def test_a_victim_learns_nothing_of_an_unseen_attacker_even_once_revealed(inside, cli):
    tokens, views = [token_of(cli, name) for name in ("Aude", "--screen")], []
    cli("edit Zéphyr --skill 91 --damage 6d1 --type blunt")
    cli("effect Aude Flou --ced 5")
    for blow in ("attack Zéphyr Aude --roll 3 --at chest", "hit Aude 6 --type blunt --at chest"):
        cli(blow)
        inside.play("reveal", names=["Zéphyr"])
        views.append([received(inside, token) for token in tokens])
        cli("undo")
        cli("undo")
    assert views[0] == views[1]


def test_a_player_gets_the_fields_that_the_table_shows_to_an_owner_and_no_other(inside, cli):
    cli("edit Aude --memo cursed --hidden --shield 10")
    (own,) = inside.client(token_of(cli, "Aude")).get("/api/me").json()["characters"]
    whole = inside.character("Aude")["sheet"]
    assert own["sheet"] == {key: whole[key] for key in whole.keys() - {"memo", "hidden"}}
    assert {"memo", "hidden", "shield"} <= whole.keys()


def test_the_link_of_someone_made_a_hidden_npc_shows_nothing(inside, cli):
    token = token_of(cli, "Aude")
    phone, home = seated(inside, token)
    cli("edit Aude --npc --hidden")
    answers = [phone.get(home, headers={"accept": "text/html"}), inside.client(token).get("/api/me")]
    assert [(each.status_code, "Aude" in each.text) for each in answers] == [(401, False)] * 2
    assert "Wait for your GM" in answers[0].text


def test_a_stranger_is_told_no_path(inside, cli):
    cli.path.write_bytes(b"")
    answer = inside.client().get("/join/abc", headers={"accept": "text/html"})
    assert (answer.status_code, cli.path.name in answer.text) == (503, False)
    assert cli.path.name in inside.gm.get("/api/state").text


@pytest.mark.parametrize(("damage", "word"), [(0, "unhurt"), (1, "hurt"), (46, "down"), (60, "dead")])
def test_an_npc_is_a_name_and_a_word(inside, cli, damage, word):
    cli(f"hit Mordrec {damage} --type spell")
    seen = inside.client(token_of(cli, "Aude")).get("/api/me").json()
    assert [each["name"] for each in seen["characters"]] == ["Aude"]
    assert seen["others"] == [{"name": "Bastien", "word": "unhurt"}, {"name": "Mordrec", "word": word}]
