"""Changing a secret leaves what a player receives identical."""

import pytest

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
]


def received(table, token):
    """Pages, documents and errors, without the headers that only tell the time."""
    (page, home), bot = seated(table, token), table.client(token)
    answers = [page.get(path) for path in (home, f"{home}/view", f"{home}/view?lang=fr")]
    answers += [bot.get("/api/me"), page.post(f"{home}/check", data={"answer": "pass"})]
    for name in ("Zéphyr", "Borée", "Ombre 1", "Mordrec", "Nobody", "Z"):
        for command in ({"kind": "check", "answer": "pass"}, {"kind": "wake"}):
            answers.append(bot.post("/api/commands", json={"command": command | {"name": name}}))
    for entry in range(1, 25):
        own = {"kind": "check", "name": "Aude", "answer": "pass"}
        answers.append(bot.post("/api/commands", json={"command": own, "expect": {"last_entry": entry}}))
    return [(each.status_code, each.text, dict(each.headers) | {"date": ""}) for each in answers]


def test_a_player_cannot_tell_that_a_secret_changed(table, cli):
    cli("hit Aude Bastien Mordrec 5 --type piercing --at abdomen")
    token = token_of(cli, "Aude")
    before = received(table, token)
    player, home = seated(table, token)
    theirs, gms = Listener(player, f"{home}/events"), Listener(table.gm, "/gm/events")
    for line in SECRETS:
        cli(line)
        assert gms.rang()
        assert received(table, token) == before, line
    assert not theirs.rang(within=0.3)

    cli("hit Aude 5 --type spell")
    assert theirs.rang()
    assert received(table, token) != before


def test_the_shared_screen_cannot_either(table, cli):
    cli("hit Mordrec 5 --type piercing --at abdomen")
    token = cli.json("invite --screen")["path"].rpartition("/")[2]
    before = received(table, token)
    for line in SECRETS:
        cli(line)
    assert received(table, token) == before


def test_a_victim_learns_nothing_of_the_attacker(table, cli):
    token, views = token_of(cli, "Aude"), []
    cli("edit Zéphyr --skill 91 --damage 6d1 --type blunt")
    for blow in ("attack Zéphyr Aude --roll 3 --at chest", "hit Aude 6 --type blunt --at chest"):
        cli(blow)
        views.append(received(table, token))
        cli("undo")
    assert views[0] == views[1]


@pytest.mark.parametrize(("damage", "word"), [(0, "unhurt"), (1, "hurt"), (46, "down"), (60, "dead")])
def test_an_npc_is_a_name_and_a_word(table, cli, damage, word):
    cli(f"hit Mordrec {damage} --type spell")
    seen = table.client(token_of(cli, "Aude")).get("/api/me").json()
    assert [each["name"] for each in seen["characters"]] == ["Aude"]
    assert seen["others"] == [{"name": "Bastien", "word": "unhurt"}, {"name": "Mordrec", "word": word}]
