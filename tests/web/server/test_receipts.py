"""What the table tells of a request's fate."""

from tests.web.support import seated, token_of


def named(client, name, path="/gm/do", **fields):
    return client.post(path, data={"request": name, **fields}, headers={"x-request": name})


def test_a_fate_is_told_to_its_sender_alone_and_outlives_a_restart(inside, cli):
    player, home = seated(inside, token_of(cli, "Aude"))
    reply = named(inside.gm, "a", kind="turn").json()
    refusal = named(inside.gm, "b", kind="turn", turn=1).json()
    assert inside.gm.get("/gm/requests/a").json() == {"fate": "done", "reply": reply}
    assert inside.gm.get("/gm/requests/b").json() == {"fate": "refused", "status": 409, **refusal}
    assert player.get(f"{home}/requests/a").json() == {"fate": "unknown"}
    assert player.post(f"{home}/requests/c").json()["error"]["code"] == "withdrawn"
    assert named(inside.gm, "c", kind="turn").status_code == 200

    inside.stop(kill=True)
    inside.start()
    assert inside.gm.post("/gm/requests/a").json() == {"fate": "done", "reply": reply}
    assert named(inside.gm, "c", kind="turn").status_code == 200
    assert inside.gm.get("/api/state").json()["turn"] == 3


def test_the_screen_that_replaced_the_token_gets_it_when_it_asks_again(inside):
    screen, _ = seated(inside, inside.token)
    other, old = inside.client(), dict(screen.cookies)
    first = named(screen, "a", "/gm/token")
    assert named(other, "a", "/gm/token").status_code == 401
    other.cookies.update(old)
    assert named(other, "b", "/gm/token").status_code == 401
    assert named(other, "a", "/gm/token").headers["set-cookie"] == first.headers["set-cookie"]
