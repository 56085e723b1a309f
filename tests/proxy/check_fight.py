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


def is_held_back(table, port):
    headers = {"host": f"{nginx.NAME}:{port}", "authorization": f"Bearer {table.token}"}
    with httpx.Client(headers=headers, verify=False, trust_env=False, timeout=3) as client:
        try:
            with client.stream("GET", f"https://127.0.0.1:{port}/api/events") as stream:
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
        assert is_held_back(table, port) is buffering
        assert cli.json("invite Aude")["url"].startswith(f"{origin}/join/")
        # The name leads to loopback, whatever the machine's own resolver or proxy would make of it.
        flags = (f"--host-resolver-rules=MAP {nginx.NAME} 127.0.0.1", "--no-proxy-server")
        screens = Screens(chromium.launch(playwright, *flags))
        gm, phones, _ = fight(screens, table, cli, origin, ignore_https_errors=True)
        assert {cookie["secure"] for page in (gm, *phones) for cookie in page.context.cookies()} == {True}
        screens.close()
