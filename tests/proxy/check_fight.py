"""A whole fight through nginx with TLS: `make check-proxy`."""

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium
from tests.browser.screens import Screens
from tests.browser.three_phones import CAST, fight
from tests.proxy import nginx
from tests.table import Served

expect.set_options(timeout=20_000)


def is_held_back(cli, port):
    with httpx.Client(
        headers={"host": f"{nginx.NAME}:{port}"}, verify=False, trust_env=False, timeout=3
    ) as client:
        token = cli.json("invite Aude")["path"].rpartition("/")[2]
        home = client.get(f"https://127.0.0.1:{port}/join/{token}").headers["location"]
        events = f"https://127.0.0.1:{port}{home}/events"
        try:
            with client.stream("GET", events, headers={"authorization": f"Bearer {token}"}) as stream:
                assert stream.status_code == 200
                return "event: change" not in stream.iter_lines()
        except httpx.ReadTimeout:
            return True


@pytest.mark.parametrize("buffering", [False, True])
def test_a_whole_fight_through_nginx(cli, tmp_path, buffering):
    (script := tmp_path / "cast.txt").write_text(CAST, "utf-8")
    cli("new")
    cli("run", script)
    origin = f"https://{nginx.NAME}:{(port := nginx.free_port())}"
    with (
        Served(cli.path, "--public-url", origin) as table,
        nginx.proxying(tmp_path, port, table.port, buffering),
        sync_playwright() as playwright,
    ):
        assert is_held_back(cli, port) is buffering
        assert cli.json("invite Aude")["url"].startswith(f"{origin}/join/")
        # The name leads to loopback, whatever the machine's own resolver or proxy would make of it.
        flags = (f"--host-resolver-rules=MAP {nginx.NAME} 127.0.0.1", "--no-proxy-server")
        screens = Screens(chromium.launch(playwright, *flags))
        _, phones, _ = fight(screens, table, cli, origin, ignore_https_errors=True)
        assert {cookie["secure"] for page in phones for cookie in page.context.cookies()} == {True}
        afar = screens.open(f"{origin}/join/{table.token}", ignore_https_errors=True)
        expect(afar.locator("main")).to_contain_text("does not work through the public address")
        table.gm.post("/gm/public", data={"gm": "allow"})
        afar.reload()
        expect(afar.locator("#log")).to_contain_text("Mordrec")
        screens.close()
