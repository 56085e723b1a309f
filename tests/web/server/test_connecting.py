"""Addresses, the public one among them, and the GM's token."""

import errno
import re
import socket
from types import SimpleNamespace

import ifaddr
import pytest

from balafre.base.refusal import Refusal
from balafre.web.server import addresses
from balafre.web.server.network import public_origin
from tests.table import Served
from tests.web.support import Listener, keys, seated, text_of, token_of

PUBLIC = "https://table.example"


def link_in_dialog(table, key):
    return re.search(r'id="link" readonly value="(.*?)"', table.gm.get(f"/gm/dialog/players?who={key}").text)[
        1
    ]


@pytest.fixture
def adapters(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "NordLynx": "10.5.0.2",
        "Microsoft Wi-Fi Direct Virtual Adapter": "192.168.137.1",
        "bridge100": "192.168.64.1",
        "eth0": "169.254.3.3",
        "Wi-Fi": "172.20.10.3",
    }
    listed = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)


def test_links_carry_the_likeliest_address_or_the_one_chosen(inside, adapters):
    assert link_in_dialog(inside, -1).startswith("http://127.0.0.1:8765/join/")
    inside.server.network.lan = True
    assert link_in_dialog(inside, -1).startswith("http://172.20.10.3:8765/")
    assert inside.gm.post("/gm/address", data={"address": "10.9.9.9"}).status_code == 422
    inside.gm.post("/gm/address", data={"address": "192.168.137.1"})
    inside.stop()
    inside.start().server.network.lan = True
    assert link_in_dialog(inside, -1).startswith("http://192.168.137.1:8765/")


def test_only_lan_listens_beyond_this_machine():
    for lan, address in ((False, "127.0.0.1"), (True, "0.0.0.0")):
        with addresses.listen(0, lan) as listener:
            assert listener.getsockname()[0] == address


@pytest.mark.parametrize("lan", [False, True])
def test_a_port_that_is_held_on_either_address_is_named_or_passed_over(cli, monkeypatch, lan):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in cli.refused(f"serve --no-browser --port {port}")
        monkeypatch.setattr(addresses, "FIRST_PORT", port)
        with addresses.listen(None, lan) as listener:
            assert listener.getsockname()[1] > port


def test_ports_that_windows_reserves_are_passed_over(monkeypatch):
    def bind(address):
        if address[1] < addresses.FIRST_PORT + 300:
            raise PermissionError(errno.EACCES, "forbidden by its access permissions")
        return real(("127.0.0.1", 0))

    real = socket.create_server
    monkeypatch.setattr(socket, "create_server", bind)
    addresses.listen(None, lan=False).close()
    with pytest.raises(Refusal):
        addresses.listen(addresses.FIRST_PORT + 299, lan=False)


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" Table.Example:443/ ", PUBLIC),
        ("http://table.example:8080", "http://table.example:8080"),
        ("https://épée.example", "https://xn--pe-9iab.example"),
    ],
)
def test_a_public_address_is_read_as_a_browser_writes_it(typed, origin):
    assert public_origin(typed) == origin


@pytest.mark.parametrize("typed", ["", "ftp://a.example", "https://a.example/b", "a b", "u@a.example", "a:0"])
def test_what_is_no_public_address_is_refused(cli, typed):
    assert "--public-url" in cli.refused("serve --no-browser --port 0 --public-url", typed)


def test_the_public_address_is_accepted_and_grants_nothing(cli, cast):
    with Served(cli.path, "--public-url", PUBLIC, "--public-gm") as table:

        def status(client, **headers):
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            return client.post("/gm/do", data={"kind": "turn"}, headers=named).status_code

        invitation = cli.json("invite Aude")
        assert invitation["url"] == PUBLIC + invitation["path"] == link_in_dialog(table, keys(table)["Aude"])
        for host, secure in (("table.example", True), (f"127.0.0.1:{table.port}", False)):
            cookie = table.client().get(invitation["path"], headers={"host": host}).headers["set-cookie"]
            assert ("secure" in cookie.lower().split("; ")) is secure
        assert status(table.gm, host="table.example", origin=PUBLIC) == 200
        assert status(table.gm, host="table.example", origin="http://table.example") == 403
        assert status(table.gm, host="table.example", origin="https://other.example") == 403
        assert status(table.gm, host="table.example:8443") == 403
        assert status(table.gm, host="other.example", x_forwarded_host="table.example") == 403
        assert status(table.client(), x_forwarded_for="127.0.0.1", x_real_ip="127.0.0.1") == 401

        table.gm.post("/gm/public", data={"url": "other.example"})
        assert [status(table.gm, host=host) for host in ("table.example", "other.example")] == [403, 200]
        table.gm.post("/gm/public", data={"stop": 1})
        assert status(table.gm, host="other.example") == 403

        by_name = f"{socket.gethostname().partition('.')[0]}.local:{table.port}"
        for lan, wanted in (("1", 200), ("", 403)):
            table.gm.post("/gm/network", data={"lan": lan})
            assert status(table.client(table.token), host=by_name) == wanted
    assert "url" not in cli.json("invite Aude")


def test_the_gm_s_token_does_not_work_through_a_proxy_until_it_is_allowed(inside, cli):
    inside.gm.post("/gm/public", data={"url": PUBLIC})
    player, browser = inside.client(token_of(cli, "Aude")), seated(inside, inside.token)[0]
    assert link_in_dialog(inside, -1).startswith("http://127.0.0.1")

    def statuses():
        found = set()
        for way in ({"host": "table.example"}, {"x-forwarded-for": "127.0.0.1"}, {"referer": f"{PUBLIC}/"}):
            assert player.get("/api/me", headers=way).status_code == 200
            found |= {inside.gm.get(path, headers=way).status_code for path in ("/api/state", "/campaigns")}
            found.add(
                inside.gm.post("/api/commands", json={"command": {"kind": "turn"}}, headers=way).status_code
            )
            found.add(
                browser.get(
                    "/", headers=way | {"cookie": "; ".join(map("=".join, browser.cookies.items()))}
                ).status_code
            )
            found.add(inside.client().get(f"/join/{inside.token}", headers=way).status_code)
        return found

    assert (statuses(), inside.gm.get("/api/state").json()["turn"]) == ({403}, 1)
    inside.gm.post("/gm/public", data={"gm": "allow"})
    assert (statuses(), link_in_dialog(inside, -1).startswith(PUBLIC)) == ({200, 303}, True)
    inside.gm.post("/gm/public", data={"gm": "refuse"})
    assert statuses() == {403}
    inside.gm.post("/gm/public", data={"url": inside.origin})
    assert inside.gm.get("/api/state").status_code == 200


def test_after_a_restart_phones_wait_for_the_gm_to_open_the_public_address_again(inside, cli):
    inside.gm.post("/gm/public", data={"url": PUBLIC})
    inside.stop()
    phone = inside.start().client(token_of(cli, "Aude"))
    for way in ({"host": "table.example"}, {"origin": PUBLIC}):
        answer = phone.get("/api/me", headers=way)
        assert (answer.status_code, "Wait for the GM" in answer.json()["error"]["message"]) == (503, True)
    assert PUBLIC in text_of(inside.gm.get("/").text, "public-again")
    assert inside.gm.post("/gm/public", data={"url": PUBLIC, "offered": 1}).json() == {}
    assert phone.get("/api/me", headers={"host": "table.example"}).status_code == 200
    assert "public-again" not in inside.gm.get("/").text


def test_a_replaced_token_shuts_out_the_gm_s_other_screens_alone(table, cli):
    (laptop, _), (tablet, _) = seated(table, table.token), seated(table, table.token)
    phone, home = seated(table, token_of(cli, "Aude"))
    listener = Listener(tablet, "/gm/events")
    laptop.post("/gm/token")
    assert listener.rang()
    answers = [laptop.get("/"), phone.get(home), tablet.get("/"), table.gm.get("/api/state")]
    assert [each.status_code for each in answers] == [200, 200, 401, 401]
    for answer in (answers[2], table.client().get(table.link)):
        assert "This GM’s link was replaced" in answer.text
