"""The GM's forms, and the API, as requests."""

import re
from concurrent.futures import ThreadPoolExecutor

from tests import DATA
from tests.web.support import Inside, Listener, do, keys, seated, token_of


def test_a_retried_request_applies_once(inside):
    blow = {"who": keys(inside)["Bastien"], "damage": "1d6", "type": "spell", "request": "same"}
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: do(inside, "blow", **blow).json(), range(4)))
    assert replies == replies[:1] * 4
    assert [entry["kind"] for entry in inside.entries()].count("hit") == 1


def test_a_retry_succeeds_even_where_the_command_no_longer_could(inside):
    removal = {"who": keys(inside)["Bastien"], "request": "same"}
    assert [do(inside, "remove", **removal).status_code for _ in range(2)] == [200, 200]


def test_two_screens_end_the_same_turn_once(inside):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda screen: do(inside, "turn", turn=1, request=screen), range(1, 5)))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert inside.gm.get("/api/state").json()["turn"] == 2


def test_gm_and_player_answer_the_same_check_once(inside, cli):
    cli("edit Bastien --resistance 15")
    cli("hit Bastien 10 --type spell")
    cli("hit Bastien 10 --type spell")
    player, home = seated(inside, token_of(cli, "Bastien"))
    assert player.post(f"{home}/check", data={"die": "4", "checks": 2}).status_code == 200
    assert do(inside, "check", who=keys(inside)["Bastien"], answer="fail", checks=2).status_code == 409
    assert len(inside.character("Bastien")["checks"]) == 1


def test_a_blow_lands_with_the_dice_of_its_preview(inside):
    blow = {"kind": "blow", "who": keys(inside)["Aude"], "damage": "3d1000", "type": "blunt", "seed": 77}
    preview = inside.gm.post("/gm/preview", data=blow).text
    assert len(inside.entries()) == 4
    landed = inside.gm.post("/gm/do", data=blow).json()
    steps = re.compile(r'<ol class="steps">.*</ol>', re.S)
    assert steps.search(preview)[0] == steps.search(inside.gm.get(f"/gm/entry/{landed['entry']}").text)[0]


def test_a_correction_is_refused_if_the_campaign_moved_since_its_preview(inside, cli):
    cli("hit Bastien 13 --type spell")
    correction = {"kind": "amend", "entry": 5, "damage": 3, "was.damage": 13}
    seen = re.search(
        r'name="last_entry" value="(\d+)"', inside.gm.post("/gm/correction/preview", data=correction).text
    )[1]
    cli("turn")
    assert inside.gm.post("/gm/correction", data=correction | {"last_entry": seen}).status_code == 409
    assert inside.character("Bastien")["hp"] == 32.5 - 13


def test_a_sheet_left_open_overwrites_nothing_newer(inside, cli):
    aude = keys(inside)["Aude"]
    cli("edit Aude --con 15 --rename Alda")
    untouched = {"con": 12, "was.con": 12, "name": "Aude", "was.name": "Aude"}
    do(inside, "edit", who=aude, shield=10, skill="", **untouched, **{"was.shield": "", "was.skill": 65})
    sheet = inside.character("Alda")["sheet"]
    assert (sheet["con"], sheet["shield"], "skill" in sheet) == (15, 10, False)


def test_a_screen_showing_another_campaign_cannot_write_to_this_one(inside):
    refused = do(inside, "turn", campaign="elsewhere")
    assert (refused.status_code, len(inside.entries())) == (409, 4)


def test_bad_forms_name_their_cause_and_change_nothing(inside):
    aude = keys(inside)["Aude"]
    for kind, fields, cause in (
        ("add", {"name": "aude", "con": 3}, "already a character named"),
        ("add", {"name": "Odile", "con": "twelve"}, "CON: "),
        ("blow", {"who": aude}, "Give the damage"),
        ("blow", {"who": aude, "damage": "2d", "type": "blunt"}, "2d"),
        ("blow", {"who": aude, "damage": 2, "type": "blunt", "d100": 101}, "101"),
        ("blow", {"who": 999_999, "damage": 2}, "no longer in play"),
        ("heal", {"who": aude}, "how many PV"),
        ("dance", {}, "cannot read"),
    ):
        refused = do(inside, kind, **fields)
        assert (refused.status_code, cause in refused.json()["error"]["message"]) == (422, True), refused.text
    assert len(inside.entries()) == 4


def test_each_viewer_has_their_own_language(inside):
    def turn_button(**headers):
        return re.search(r'data-key="t">.*?</svg>(.*?)<', inside.gm.get("/", headers=headers).text)[1]

    assert turn_button() == "End turn"
    assert turn_button(**{"accept-language": "de,fr-CA;q=0.8"}) == "Fin du tour"
    assert turn_button(**{"accept-language": "fr", "cookie": "balafre_lang=en"}) == "End turn"


def test_the_api_gives_the_command_line_s_documents(table, cli):
    listener = Listener(table.gm, "/api/events")
    played = table.play("hit", targets=["aude"], damage=11, type="tranchant", at="ventre")
    assert listener.rang()
    assert played["characters"][0]["hp"] == 39 - (11 - 2)
    assert table.gm.get("/api/state").json() == cli.json("show") | {"last_entry": 5}
    (entry,) = table.gm.get("/api/log?after=4").json()["entries"]
    assert entry == cli.json("log")["entries"][-1] | {"text": played["text"]}


def test_a_write_that_fails_is_told_and_never_shown(inside, cli):
    player, home = seated(inside, token_of(cli, "Aude"))
    cli.path.rename(away := cli.path.with_name("away"))
    refused = do(inside, "turn")
    assert (refused.status_code, cli.path.name in refused.text) == (503, True)
    assert cli.path.name not in player.get(f"{home}/view").text
    away.rename(cli.path)
    assert "Turn 1" in inside.gm.get("/gm/view").text


def test_a_roster_is_previewed_then_imported_as_one_entry(cli):
    cli("new")
    roster = (DATA / "roster-excel-fr.csv").read_bytes()
    with Inside(cli.path) as table:
        assert "Céleste" in table.gm.post("/gm/roster/preview?filename=a.csv", content=roster).text
        assert table.entries() == []
        table.gm.post("/gm/roster?filename=a.csv", content=roster)
        at_the_table = cli.json("show")
    cli("undo")
    cli("import", DATA / "roster-clean.csv")
    assert cli.json("show") == at_the_table


def test_an_export_comes_back_as_a_new_campaign_without_tokens(cli):
    with Inside() as table:
        assert table.gm.get("/").headers["location"] == "/campaigns"
        table.gm.post("/campaigns/demo", data={"edition": "wounds"})
        table.gm.post("/gm/invite", data={"who": 0})
        token = re.search(r"/join/([\w-]+)", table.gm.get("/gm/dialog/players?who=0").text)[1]
        export, state = table.gm.get("/gm/export/json"), table.gm.get("/api/state").json()
        assert token not in export.text
        assert (
            table.gm.post("/campaigns/import?filename=Copie.json", content=export.content).json()["go"] == "/"
        )
        assert table.gm.get("/api/state").json() == state
        assert "<title>Copie" in table.gm.get("/").text
        again = table.gm.post("/campaigns/new", data={"name": "copie"})
        assert "already called" in again.json()["error"]["message"]


def test_a_campaign_s_name_stays_in_the_data_folder(tmp_path):
    with Inside() as table:
        assert table.gm.post("/campaigns/new", data={"name": "../out/side"}).status_code == 200
    assert [path.parent.name for path in tmp_path.rglob("*side.balafre")] == ["home"]


def test_screens_forget_a_history_that_was_restored_over(inside, cli, tmp_path):
    cli("backup", copy := tmp_path / "copy.balafre")
    cli("hit Aude 7 --type spell")
    assert "takes 7 damage" in inside.gm.get("/gm/view").text
    copy.replace(cli.path)
    cli("hit Aude 4 --type spell")
    log = inside.gm.get("/gm/view").text
    assert ("takes 7 damage" in log, "takes 4 damage" in log, "<i>undone" in log) == (False, True, False)
    cli("undo")
    assert "<i>undone" in inside.gm.get("/gm/view").text


def test_a_downloaded_backup_comes_back_and_a_damaged_one_does_not(inside, tmp_path):
    backup, state = inside.gm.get("/gm/export/backup").content, inside.gm.get("/api/state").json()
    refused = inside.gm.post("/campaigns/import?filename=Copy.balafre", content=backup[:5_000])
    assert "is damaged" in refused.json()["error"]["message"]
    inside.play("turn")
    assert inside.gm.post("/campaigns/import?filename=Copy.balafre", content=backup).status_code == 200
    assert inside.gm.get("/api/state").json() == state
