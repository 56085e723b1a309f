"""The Campaigns page, served in this process."""

import html
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from litestar.testing import TestClient

from balafre import Campaign
from balafre.campaign import safekeeping
from balafre.campaign.storage import backups, folder, proposals
from balafre.cli.main import run
from balafre.web.app import application
from balafre.web.server.table import Table
from tests.capabilities import needs_latin_1_names, needs_proc
from tests.released.support import RELEASE


class Gm:
    def __init__(self, client, table):
        self.client, self.table = client, table

    def attempt(self, action, **fields):
        return self.client.post(f"/campaigns/{action}", data=fields)

    def __call__(self, action, **fields):
        answer = self.attempt(action, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def refused(self, action, **fields):
        return self.attempt(action, **fields).json()["error"]["message"]

    def play(self, kind, **fields):
        answer = self.client.post("/api/commands", json={"command": {"kind": kind, **fields}})
        assert answer.status_code == 200, answer.text

    def evening(self, name, *falls):
        self("new", name=name)
        self.play("add", name="Aude", con=12)
        for damage in falls:
            self.play("hit", targets=["Aude"], damage=damage, type="spell")

    @property
    def hp(self):
        return self.client.get("/api/state").json()["characters"][0]["hp"]

    def read(self, path="/campaigns"):
        return html.unescape(self.client.get(path, headers={"accept": "text/html"}).text).replace("\xa0", " ")

    @property
    def cards(self):
        cards = self.read().partition('action="/campaigns/new"')[0].split('<li class="card">')[1:]
        return {re.search("<h2>(.*)</h2>", card)[1]: card for card in cards}

    def key(self, name):
        return key_in(self.cards[name])

    def backups(self, name):
        return self.cards[name].partition('class="fold moving"')[0].split("<li>")[1:]

    def restore(self, name, ending):
        return self("restore", key=key_in(next(each for each in self.backups(name) if ending in each)))

    def admits(self, link):
        token = link.rpartition("/")[2]
        return self.client.get("/api/me", headers={"authorization": f"Bearer {token}"}).status_code == 200


def key_in(markup):
    return re.search(r'name="key" value="(\w+)"', markup)[1]


@pytest.fixture(scope="module")
def client():
    with TestClient(application(Table("gm", None, "en"))) as started:
        started.headers["authorization"] = "Bearer gm"
        yield started


@pytest.fixture
def gm(client):
    table = client.app.state.table = Table("gm", None, "en")
    yield Gm(client, table)
    table.close()


@pytest.fixture
def command(capsys):
    """A command line that names no file."""

    def answer(*words):
        assert run([*words, "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return answer


def file_of(name):
    return folder.data_folder() / f"{name}.balafre"


@pytest.mark.parametrize(("rounding", "hp"), [("", 32.5), ("exact", 32.5), ("down", 32), ("up", 33)])
def test_a_new_campaign_may_count_whole_pv(gm, rounding, hp):
    gm("new", rounding=rounding)
    gm.play("add", name="Bastien", con=10)
    assert gm.hp == hp


@pytest.mark.parametrize(("style", "clotting"), [("", None), ("written", None), ("heroic", 3)])
def test_a_new_campaign_is_as_written_unless_it_is_heroic(gm, command, style, clotting):
    gm("new", style=style)
    assert command("rules")["settings"]["clotting"] == clotting


@needs_proc
def test_switching_backs_up_what_has_changed_and_closes_what_leaves(gm):
    gm.evening("Ford", 5)
    gm.evening("North")
    for name in ("Ford", "North") * 6:
        gm("open", key=gm.key(name))
    assert [len(gm.backups(name)) for name in ("Ford", "North")] == [1, 1]
    assert re.search("Entry 2, turn 1</b>.*Aude takes 5", gm.backups("Ford")[0])
    held = {Path(link).resolve() for link in Path("/proc/self/fd").iterdir()}
    assert (file_of("Ford") in held, file_of("North") in held) == (False, True)


def test_the_table_backs_up_at_the_end_of_a_fight_and_says_when_it_cannot(gm, monkeypatch):
    monkeypatch.setattr(safekeeping, "RETRY_SECONDS", 0)
    gm.evening("Ford", 5)
    gm.table.back_up_if_due()
    assert gm.backups("Ford") == []
    gm.play("fight")
    shutil.rmtree(obstacle := backups.folder_of(file_of("Ford")))
    obstacle.touch()
    gm.table.back_up_if_due()
    assert "The automatic backup failed" in gm.read()
    obstacle.unlink()
    gm.table.back_up_if_due()
    assert "The automatic backup failed" not in gm.read()
    assert ["Entry 3" in each for each in gm.backups("Ford")] == [True]


def test_restoring_takes_one_step_and_can_itself_be_taken_back(gm, command):
    gm.evening("Ford", 5)
    gm.play("fight")
    gm.table.back_up_if_due()
    gm.play("hit", targets=["Aude"], damage=7, type="spell")
    assert gm.restore("Ford", "Entry 3")["go"] == "/"
    assert (gm.hp, command("show")["characters"][0]["hp"], list(gm.cards)) == (34, 34, ["Ford"])
    gm.restore("Ford", "Aude takes 7")
    assert gm.hp == 27


def test_trying_each_backup_in_turn_never_costs_tonight(gm, monkeypatch):
    monkeypatch.setattr(backups, "RECENT", 2)
    gm.evening("Ford")
    for _ in range(4):
        gm.play("fight")
        gm.table.back_up_if_due()
        gm.play("turn")
    gm.play("hit", targets=["Aude"], damage=7, type="spell")
    for rank in range(6):
        earlier = [each for each in gm.backups("Ford") if "Restore" in each and "takes 7" not in each]
        gm("restore", key=key_in(earlier[rank % len(earlier)]))
    gm.restore("Ford", "Aude takes 7")
    assert gm.hp == 32


@pytest.mark.parametrize("put", [shutil.move, shutil.copyfile], ids=["moved over", "copied in place"])
def test_what_another_file_displaces_is_set_aside_and_one_tap_brings_it_back(gm, command, tmp_path, put):
    gm.evening("Ford")
    older = shutil.copy(file_of("Ford"), tmp_path / "older")
    link = command("invite", "Aude")["path"]
    for _ in range(24):
        gm.play("hit", targets=["Aude"], damage=1, type="spell")
    command("hit", "Aude", "1", "--type", "spell")
    put(older, file_of("Ford"))
    assert gm.hp == 39
    gm.table.back_up_if_due()
    screen = gm.read("/")
    assert "It lacks 25 entries played here, up to number 26" in screen
    gm("set-aside", backup=re.search(r'name="backup" value="(.*?)"', screen)[1], back="on")
    assert (gm.hp, gm.admits(link), "It lacks" in gm.read("/")) == (14, True, False)


def test_the_gm_is_told_even_if_the_table_was_killed_first_and_may_play_on_without(gm, tmp_path):
    gm.evening("Ford")
    older = shutil.copy(file_of("Ford"), tmp_path / "older")
    gm.play("hit", targets=["Aude"], damage=5, type="spell")
    shutil.copytree(folder.data_folder(), killed := tmp_path / "killed")
    gm.table.close()
    shutil.rmtree(folder.data_folder())
    killed.rename(folder.data_folder())
    older.replace(file_of("Ford"))
    gm.table.open_first()
    gm("set-aside", backup=re.search(r'name="backup" value="(.*?)"', gm.read("/"))[1])
    assert (gm.hp, "It lacks" in gm.read("/")) == (39, False)
    gm.restore("Ford", "Aude takes 5")
    assert gm.hp == 34


@pytest.mark.parametrize("mishap", ["replaced", "damaged", "restored"])
def test_what_became_of_a_proposal_outlives_the_file_and_none_waits_again(gm, tmp_path, mishap):
    gm.evening("Ford")
    gm.play("hit", targets=["Aude"], damage=9, type="slashing", at="abdomen")
    older = shutil.copy(file_of("Ford"), tmp_path / "older")
    with Campaign.open(file_of("Ford")) as campaign:
        campaign.player("Aude").propose("heal", name="Aude", points=1)
        campaign.judge(campaign.proposals()[0]["id"], True)
        campaign.player("Aude").propose("heal", name="Aude", points=2)
    if mishap == "damaged":
        file_of("Ford").write_bytes(bytes(100) + file_of("Ford").read_bytes()[100:])
        gm("salvage")
    else:
        gm.table.close() if mishap == "restored" else None
        older.replace(file_of("Ford"))
        gm.restore("Ford", "Entry 3")
    with backups.looking_into(file_of("Ford")) as store:
        assert (proposals.waiting(store), proposals.latest(store, 1000).fate) == ([], "accepted")


def test_a_longer_copy_of_the_same_evening_sets_nothing_aside(gm, tmp_path):
    gm.evening("Ford", 5)
    run(["--file", str(longer := shutil.copy(file_of("Ford"), tmp_path / "longer")), "turn"])
    longer.replace(file_of("Ford"))
    gm.table.back_up_if_due()
    assert (gm.table.backup_faults, gm.backups("Ford")) == ([], [])


def test_a_campaign_deleted_under_the_table_comes_back_whole(gm):
    gm.evening("Ford", 5, 7)
    file_of("Ford").unlink()
    gm.restore("Ford", "Aude takes 7")
    assert gm.hp == 27


def test_a_damaged_file_among_the_backups_is_shown_as_such_with_what_is_left(gm):
    gm.evening("Ford", *[1] * 35)
    whole = file_of("Ford").read_bytes()
    page = whole.rindex(b'{"id":12,') // 4096 * 4096
    file_of("Ford").write_bytes(whole[:page] + bytes(4096) + whole[page + 4096 :])
    report = gm.read(gm("salvage")["go"])
    assert "A backup goes further, up to entry 36" in report
    gm("restore", key=key_in(report.partition("/campaigns/restore")[2]))
    assert gm.hp == 4
    (damaged,) = [each for each in gm.backups("Ford") if "This file is damaged" in each]
    key = re.search(r"salvaged\?key=(\w+)", damaged)[1]
    assert ("Restore" in damaged, "Aude takes 1" in gm.read(f"/campaigns/salvaged?key={key}")) == (
        False,
        True,
    )
    assert gm.refused("restore", key=key) == "That backup is damaged, so nothing has changed. Choose another."


def test_restoring_keeps_todays_links_and_revives_no_revoked_one(gm, command):
    gm.evening("Ford")
    old, screen = command("invite", "Aude")["path"], command("invite", "--screen")["path"]
    command("fight")
    command("invite", "Aude", "--revoke")
    command("invite", "--screen", "--revoke")
    # As if they had been revoked on another machine.
    shutil.rmtree(folder.data_folder() / "revoked")
    new = command("invite", "Aude")["path"]
    gm.play("add", name="Bastien", con=10)
    unborn = command("invite", "Bastien")["path"]
    gm.restore("Ford", "Entry 2")
    gm.play("add", name="Céleste", con=10)
    assert [gm.admits(link) for link in (old, screen, new, unborn)] == [False, False, True, False]


def test_the_backups_of_a_deleted_campaign_are_offered(gm):
    gm.evening("Ford", 5)
    gm.table.close()
    file_of("Ford").unlink()
    assert "was deleted or moved" in gm.cards["Ford"]
    assert "already called" in gm.refused("new", name="ford")
    gm.restore("Ford", "Aude takes 5")
    assert gm.hp == 34


def test_a_damaged_campaign_is_salvaged_from_the_page_that_reports_it(gm):
    gm.evening("Ford", 1, 2, 4)
    damaged = file_of("Ford").read_bytes().replace(b'{"id":3,', b'{"id":3;')[:-1]
    file_of("Ford").write_bytes(damaged)
    assert all(words in gm.read("/") for words in ("is damaged", "/campaigns/salvage", 'href="/campaigns"'))
    report = gm.read(gm("salvage")["go"])
    assert all(words in report for words in ("2 entries were salvaged", "Entries 3 to 4 are lost"))
    assert gm.hp == 38
    assert damaged in [each.path.read_bytes() for each in backups.of(file_of("Ford"))]


def test_a_salvage_that_finds_nothing_moves_nothing_and_only_the_gm_learns_the_path(gm, command):
    gm.evening("Ford", 1)
    link = command("invite", "Aude")["path"]
    file_of("Ford").write_bytes(b"")
    for address in ("/join/abc", link):
        answer = gm.client.get(address, headers={"authorization": "", "accept": "text/html"})
        assert (answer.status_code, "Ford" in answer.text, "salvage" in answer.text) == (503, False, False)
    assert "nothing to salvage" in gm.refused("salvage")
    assert (file_of("Ford").read_bytes(), backups.of(file_of("Ford"))) == (b"", [])


def test_a_renamed_campaign_keeps_its_backups_its_links_and_the_command_line(gm, command):
    gm.evening("North")
    gm.evening("Ford", 5)
    link = command("invite", "Aude")["path"]
    for name, why in (("north", "already called"), ("", "a name"), ("Nul", "for a device")):
        assert why in gm.refused("rename", key=gm.key("Ford"), name=name)
    gm("rename", key=gm.key("Ford"), name="FORD")
    gm("rename", key=gm.key("FORD"), name="Le gué: II")
    assert (list(gm.cards), len(gm.backups("Le gué- II")), gm.admits(link)) == (
        ["Le gué- II", "North"],
        1,
        True,
    )
    command("hit", "Aude", "1", "--type", "spell")
    assert gm.hp == 33


def test_a_campaign_is_put_away_and_brought_back_beside_its_namesake(gm):
    gm.evening("North")
    gm.evening("Ford", 5)
    gm("put-away", key=(stale := gm.key("Ford")))
    assert (list(gm.cards), gm.table.campaign, run(["turn"])) == (["North"], None, 2)
    assert "no longer there" in gm.refused("open", key=stale)
    gm.evening("Ford")
    gm("bring-back", key=key_in(gm.read().partition("1 campaign put away")[2]))
    gm("open", key=gm.key("Ford 2"))
    assert (gm.hp, len(gm.backups("Ford 2")), "put away<" in gm.read().rpartition("</ul>")[2]) == (
        34,
        1,
        False,
    )


def test_a_command_reaches_the_demonstration_which_resumes_until_it_is_started_again(
    gm, command, monkeypatch
):
    gm.evening("Ford")
    gm("demo", edition="pools")
    fresh = gm.hp
    command("hit", "Aude", "6", "--type", "spell")
    assert gm.hp == fresh - 6
    with monkeypatch.context() as patched:
        patched.setenv("BALAFRE_FILE", str(file_of("Ford")))
        assert command("show")["characters"][0]["hp"] == 39
    gm("open", key=gm.key("Ford"))
    assert gm.hp == command("show")["characters"][0]["hp"] == 39
    gm("demo", edition="pools")
    assert gm.hp == fresh - 6
    gm("demo", key=gm.key("Demonstration"))
    assert gm.hp == fresh
    gm("demo", key=gm.key("Demonstration"), edition="wounds")
    command("hit", "Aude", "6", "--type", "spell")
    hurt = gm.hp
    # The form's edition is the first one, unless the GM has touched it.
    assert "resumes" in gm("demo", edition="pools")["sentences"][0]
    assert (command("rules")["edition"], gm.hp) == ("wounds", hurt)


def test_a_table_that_was_given_a_file_changes_no_default(gm, command, tmp_path):
    gm.evening("Ford", 5)
    gm.table.named = tmp_path / "named.balafre"
    gm("new")
    assert "/campaigns/rename" not in gm.cards["named"]
    gm("demo")
    assert [each["hp"] for each in command("show")["characters"]] == [34]


def test_resume_on_a_stale_tab_opens_the_campaign_that_it_names(gm):
    gm.evening("Ford", 5)
    stale = gm.cards["Ford"]
    gm.evening("North")
    assert ">Resume<" in stale
    gm("open", key=key_in(stale))
    assert gm.hp == 34


@needs_latin_1_names
def test_a_latin_1_name_opens_and_a_file_of_format_1_is_listed_untouched(gm, command):
    path = folder.made_data_folder() / os.fsdecode("Le gué.balafre".encode("latin-1"))
    shutil.copyfile(RELEASE / "pools.sqlite", path)
    key = gm.key("Le gué")
    assert path.read_bytes() == (RELEASE / "pools.sqlite").read_bytes()
    gm("open", key=key)
    assert "<title>Le gué" in gm.read("/")
    assert command("show")["characters"][0]["hp"] == gm.hp
    gm.play("turn")
    gm.restore("Le gué", "before an update")
    assert command("log")["entries"][-1]["kind"] != "turn"


def test_an_upload_is_refused_by_the_name_that_the_gm_knows(gm):
    upload = (RELEASE / "pools.sqlite").read_bytes()[:9_000]
    answer = gm.client.post("/campaigns/import?filename=Ford.balafre", content=upload)
    assert answer.json()["error"]["message"].startswith("Ford.balafre is damaged")
    assert gm.cards == {}
