"""Which file a command reaches."""

from pathlib import PureWindowsPath

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign.storage import database, folder
from balafre.cli.main import run


def test_a_tilde_that_the_shell_left_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert run(["new", "--file", "~/x.balafre"]) == 0
    monkeypatch.setenv("BALAFRE_FILE", "~/y.balafre")
    assert run(["new"]) == 0
    for line in ("backup ~/z.balafre", "rules --write ~/r.toml", "new --rules ~/r.toml --file ~/w.balafre"):
        assert run(line.split()) == 0, line
    made = sorted(path.name for path in tmp_path.iterdir())
    assert made == ["r.toml", "w.balafre", "x.balafre", "y.balafre", "z.balafre"]


def test_a_network_share_is_addressed_without_a_host():
    share = PureWindowsPath(r"\\grenier\jeux\Le gué.balafre")
    assert database.address(share) == "file:////grenier/jeux/Le%20gu%C3%A9.balafre"
    assert database.address(PureWindowsPath("C:/a.balafre")) == "file:///C:/a.balafre"


def test_a_name_may_hold_what_an_address_would_misread(cli):
    cli.path = cli.path.with_name("50% #1 ?mode=ro.balafre")
    cli("new")
    assert cli.json("turn")["turn"] == 2


@pytest.mark.parametrize("name", ["Con", "nul", "AUX.balafre", "com1", "LPT²", "Prn .tome 2"])
def test_a_name_that_windows_keeps_for_a_device_is_refused(name):
    with pytest.raises(Refusal, match="name-reserved"):
        folder.must_not_be_a_device(name)
    folder.must_not_be_a_device(f"Le {name}")
    folder.must_not_be_a_device(name.replace(".", "") + "quête")


def test_new_after_the_demonstration_makes_the_first_campaign_and_commands_follow(cli):
    cli.path = folder.data_folder() / folder.DEMO / "Demonstration.balafre"
    cli("new")
    folder.make_default(cli.path)
    assert run(["add", "Aude", "--con", "12"]) == run(["new"]) == run(["add", "Bastien", "--con", "9"]) == 0
    casts = [cli.json("show --file", path)["characters"] for path in (cli.path, folder.first_campaign())]
    assert [[each["name"] for each in cast] for cast in casts] == [["Aude"], ["Bastien"]]
