"""Starting and stopping, for a GM who has no terminal."""

import mimetypes
import signal
import webbrowser
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from balafre.web.app import application
from tests.table import Served
from tests.web.support import Listener, seated


@pytest.fixture
def opened(monkeypatch):
    """What a browser would have been asked to show."""
    monkeypatch.setattr(webbrowser, "open", (links := []).append)
    return links


def test_a_second_start_shows_the_table_and_quit_stops_it(table, cli, opened):
    assert cli.json("serve") == {"url": table.link, "running": True}
    assert opened == [table.link]

    browser, _ = seated(table, table.token)
    Listener(table.gm, "/gm/events")
    assert "The table is closed" in browser.get(browser.post("/gm/quit").json()["go"]).text
    assert table.process.wait(timeout=20) == 0
    assert "url" not in cli.json("invite Aude")


def test_two_tables_keep_their_cookies_and_a_closed_terminal_leaves_a_backup(table, cli, tmp_path, request):
    home = tmp_path / "other"
    if hasattr(signal, "SIGHUP"):
        # Under `nohup` it is ignored, and a child would inherit that.
        request.addfinalizer(
            partial(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))
        )
    with Served(None, env={"BALAFRE_HOME": str(home)}) as other:
        browser = table.client()
        for each in (table, other):
            browser.get(each.link)
        assert [browser.get(f"{each.origin}/campaigns").status_code for each in (table, other)] == [200, 200]

        other.gm.post("/campaigns/new", data={"name": "Le gué"})
        other.play("add", name="Aude", con=12)
        other.process.send_signal(getattr(signal, "SIGHUP", signal.SIGTERM))
        other.process.wait(timeout=20)
    assert list(home.rglob("*_close.balafre")) or not hasattr(signal, "SIGHUP")


def test_a_start_that_fails_with_no_terminal_says_why_in_the_browser(cli, opened):
    cli.path.write_text("a shopping list")
    said = cli.refused("serve --port 0")
    page = Path(url2pathname(urlsplit(opened[0]).path))
    assert "Balafre could not start" in (text := page.read_text("utf-8"))
    assert cli.path.name in said
    assert cli.path.name in text
    page.unlink()


def test_our_files_have_our_types_whatever_the_system_says(inside):
    mimetypes.add_type("text/plain", ".js")
    application(inside.table)
    assert inside.gm.get("/static/shared/page.js").headers["content-type"].startswith("text/javascript")
