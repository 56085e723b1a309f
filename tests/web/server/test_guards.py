import re
from functools import cache

from balafre.table.digests import digest
from balafre.web.app import application
from balafre.web.server.table import Table
from tests.web.support import Listener, keys, seated, token_of

OPEN_TO_ALL = ("/static", "/openapi.json")


@cache
def routes():
    """Every route there is, so that a new one cannot be forgotten."""
    return [
        (method, re.sub(r"{.*?}", "1", route.path))
        for route in application(Table("token", None, "en")).routes
        for method in sorted(route.methods - {"OPTIONS", "HEAD"})
        if not route.path.startswith(OPEN_TO_ALL)
    ]


def test_every_route_needs_a_token(inside):
    assert len(routes()) > 30
    for client in (inside.client(), inside.client("wrong"), inside.client(inside.token[:-1])):
        answers = {route: client.request(*route).status_code for route in routes()}
        assert answers == dict.fromkeys(answers, 401)


def test_a_player_reaches_no_route_of_the_gm(inside, cli):
    token, before = token_of(cli, "Aude"), inside.entries()
    own = ("/p/", "/join/", "/api/me", "/api/commands")
    for method, path in [route for route in routes() if not route[1].startswith(own)]:
        if (method, path) == ("POST", "/api/proposals"):
            continue
        assert inside.client(token).request(method, path).status_code == 403, path
        as_cookie = inside.client().request(
            method, path, headers={"cookie": f"balafre_gm_{digest(inside.token)}={token}"}
        )
        assert as_cookie.status_code == 401, path
    assert inside.entries() == before


def test_a_player_can_only_answer_their_own_check(inside, cli):
    cli("hit Aude Bastien 13 --type spell")
    player, before = inside.client(token_of(cli, "Aude")), inside.entries()
    own = {"kind": "check", "name": "Aude", "answer": "roll"}
    for order in (
        {"command": {"kind": "check", "name": "Bastien", "answer": "pass"}},
        {"command": {"kind": "heal", "name": "Aude", "points": 5}},
        {"command": {"kind": "undo"}},
        {"command": own, "seed": 3},
        {"command": own, "dry_run": True},
    ):
        assert player.post("/api/commands", json=order).status_code == 403
    assert inside.entries() == before
    assert player.post("/api/commands", json={"command": own | {"answer": 1}}).status_code == 200
    assert [len(inside.character(name)["checks"]) for name in ("Aude", "Bastien")] == [0, 1]


def test_the_shared_screen_is_read_only(inside, cli):
    cli("hit Aude 13 --type spell")
    screen, home = seated(inside, cli.json("invite --screen")["path"].rpartition("/")[2])
    page = screen.get(home).text
    assert ("Aude" in page, "Bastien" in page, "<form" in page) == (True, True, False)
    assert screen.post(f"{home}/check", data={"answer": "pass"}).status_code == 403


def test_a_link_becomes_a_cookie_that_scripts_cannot_read(inside):
    browser = inside.client()
    joined = browser.get(f"/join/{inside.token}")
    assert (joined.status_code, joined.headers["location"]) == (303, "/")
    assert {"httponly", "samesite=lax"} <= set(joined.headers["set-cookie"].lower().split("; "))
    assert inside.token not in browser.get("/").text


def test_one_phone_holds_two_characters(inside, cli):
    phone, first = seated(inside, token_of(cli, "Aude"))
    second = phone.get(cli.json("invite Bastien")["path"]).headers["location"]
    assert ["<h1>Aude" in phone.get(first).text, "<h1>Bastien" in phone.get(second).text] == [True, True]


def test_a_link_that_has_ended_stops_at_once(table, cli):
    for ending in ("invite Aude --revoke", "remove Aude"):
        token = token_of(cli, "Aude")
        player, home = seated(table, token)
        listener = Listener(player, f"{home}/events")
        cli(ending)
        assert listener.rang()
        assert {player.get(path).status_code for path in (home, f"{home}/view", f"/join/{token}")} == {401}


def test_a_new_link_differs_from_the_revoked_one(inside, cli):
    first = token_of(cli, "Aude")
    inside.gm.post("/gm/invite", data={"who": keys(inside)["Aude"], "revoke": 1})
    assert token_of(cli, "Aude") != first


def test_other_hosts_and_origins_are_refused_and_every_answer_carries_the_policy(inside):
    for headers in (
        {"host": "table.example"},
        {"host": f"127.0.0.1.example:{inside.port}"},
        {"origin": "http://table.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
    ):
        assert inside.gm.post("/gm/do", data={"kind": "turn"}, headers=headers).status_code == 403
    assert (
        inside.gm.post("/gm/do", data={"kind": "turn"}, headers={"origin": inside.origin}).status_code == 200
    )
    assert inside.gm.get("/api/state").json()["turn"] == 2

    for path in ("/", "/nowhere", "/static/gm/page.js", "/api/state", "/print?reference=1"):
        policy = inside.gm.get(path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert inside.gm.get("/api/state").headers["cache-control"] == "no-store"


def test_large_bodies_are_refused(inside):
    for path, size in (("/api/commands", 300_000), ("/gm/do", 300_000), ("/gm/roster", 11_000_000)):
        assert inside.gm.post(path, content=b"a" * size).json()["error"]["code"] == "too-large"
