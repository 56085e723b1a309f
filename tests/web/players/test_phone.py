"""What HTTP adds to a player's view: links, headers and streams."""

import re

from balafre.web.server.rates import Allowance, Rate
from tests.campaign import fights
from tests.in_play.secrets import OPENING, SECRETS
from tests.web.support import Listener, seated, token_of


def received(table, token):
    """Pages, documents and errors, without the headers that only tell the time."""
    (page, home), bot = seated(table, token), table.client(token)
    answers = [page.get(path) for path in (home, f"{home}/view", f"{home}/sheet")]
    answers += [bot.get("/api/me"), page.post(f"{home}/check", data={"answer": "pass"})]
    own = {"kind": "check", "name": "Aude", "answer": "pass"}
    answers.append(bot.post("/api/commands", json={"command": own, "expect": {"last_entry": 9}}))
    return [(each.status_code, each.text, dict(each.headers) | {"date": ""}) for each in answers]


def test_no_byte_or_header_changes_with_the_secrets(inside, cli):
    inside.server.sending = inside.server.reading = Allowance(Rate(10**6, 1, 0))
    for line in OPENING:
        cli(line)
    tokens = [token_of(cli, name) for name in ("Aude", "--screen")]
    before = [received(inside, token) for token in tokens]
    for line in SECRETS:
        cli(line)
    assert [received(inside, token) for token in tokens] == before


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


def test_an_answer_is_for_the_check_that_the_phone_showed(inside, cli):
    cli("hit Aude 13 --type spell")
    phone, home = seated(inside, token_of(cli, "Aude"))
    ticket = re.search(r'name="check" value="(\w+)"', phone.get(home).text)[1]
    cli("check Aude pass")
    cli("hit Aude 13 --type spell")
    assert phone.post(f"{home}/check", data={"die": 20, "check": ticket}).status_code == 409
    assert inside.character("Aude")["state"] == "conscious"


def test_another_campaign_is_a_wait_and_a_revoked_link_is_not(inside, cli, tmp_path):
    kept, revoked = token_of(cli, "Aude"), token_of(cli, "Bastien")
    cli("invite Bastien --revoke")
    fights.seated("pools", other := tmp_path / "other.balafre").close()
    inside.table.open(other)
    said = [inside.client().get(f"/join/{each}").json()["error"]["message"] for each in (kept, revoked)]
    assert [said[0][:16], said[1][:21]] == ["Wait for your GM", "This link was revoked"]


def test_a_page_opened_in_another_browser_says_to_scan_again(inside, cli):
    _, home = seated(inside, token_of(cli, "Aude"))
    answer = inside.client().get(home, headers={"accept": "text/html"})
    assert (answer.status_code, "Scan the QR code again in this browser" in answer.text) == (401, True)


def test_what_has_not_changed_is_not_sent_again(inside, cli):
    phone, home = seated(inside, token_of(cli, "Aude"))
    for client, path in (
        (phone, "/static/players/player.js"),
        (inside.gm, "/gm/view"),
        (phone, f"{home}/view"),
    ):
        known = {"if-none-match": client.get(path).headers["etag"]}
        again = client.get(path, headers=known)
        assert (again.status_code, again.content) == (304, b"")
    cli("hit Aude 5 --type spell")
    assert "34" in phone.get(f"{home}/view", headers=known).text


def test_a_player_downloads_their_own_sheet_with_its_scars(inside, cli):
    for line in ("edit Bastien --memo cursed", "hit Bastien 6 --at left-hand --by Mordrec"):
        cli(line)
    phone, home = seated(inside, token_of(cli, "Bastien"))
    sheet = phone.get(f"{home}/sheet")
    assert sheet.headers["content-disposition"].endswith("Bastien.html")
    assert ("by the hand of Mordrec" in sheet.text, "cursed" in sheet.text, "Aude" in sheet.text) == (
        True,
        False,
        False,
    )
    screen, home = seated(inside, token_of(cli, "--screen"))
    assert screen.get(f"{home}/sheet").status_code == 403


def test_a_player_unfolds_the_arithmetic_of_their_own_story_alone(inside, cli):
    cli("hit Aude 5 --type spell --at chest")
    (aude, home), (bastien, other) = (seated(inside, token_of(cli, name)) for name in ("Aude", "Bastien"))
    steps = re.search(r'data-fetch="(.*?)"', aude.get(home).text)[1]
    assert "39 − 5 = 34" in aude.get(f"{home}/{steps}").text
    assert bastien.get(f"{other}/{steps}").status_code == 404


def test_the_gm_opens_the_shared_screen_with_no_link(inside):
    page = inside.gm.get("/screen").text
    assert ("Bastien" in page, "Zéphyr" in page, 'data-base="/screen"' in page) == (True, False, True)
