import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium
from tests.browser.screens import Screens
from tests.browser.shared_table import SharedTable

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return chromium.launch(playwright)


@pytest.fixture(scope="session")
def spare_profiles():
    return {}


@pytest.fixture
def screens(browser, spare_profiles):
    """Opens pages, each in its own profile. A script error or a foreign request fails the test."""
    opened = Screens(browser, spare_profiles)
    yield opened
    opened.close()


@pytest.fixture
def edition():
    return "pools"


@pytest.fixture(scope="session")
def shared_table(tmp_path_factory):
    shared = SharedTable(tmp_path_factory.mktemp("home"))
    yield shared
    shared.stop()


@pytest.fixture
def table(shared_table, cli, edition, monkeypatch):
    """An empty campaign on the table, alone in its data folder; `cli` works on the same file."""
    monkeypatch.setenv("BALAFRE_HOME", str(shared_table.home))
    cli.path = shared_table.lay(edition)
    yield shared_table
    assert "Traceback" not in (errors := shared_table.clear()), errors


@pytest.fixture
def script(cli, table, tmp_path):
    """Plays lines of commands on the table's campaign."""

    def play(lines):
        (path := tmp_path / "script.txt").write_text(lines, "utf-8")
        cli("run", path)

    return play
