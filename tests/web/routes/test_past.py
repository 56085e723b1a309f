"""Corrections and the Story at the table."""

import re

from tests.web.support import keys


def text(response):
    assert response.status_code == 200, response.text
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


def test_every_page_follows_a_correction_with_the_original_at_hand(inside):
    inside.play("hit", targets=["Bastien"], damage=5, at="head")
    inside.play("turn")
    pages = ("/gm/view", "/history", "/history/table?entry=6")
    assert all("bleeds 4 PV" in text(inside.gm.get(page)) for page in pages)

    form = {"kind": "amend", "entry": 5, "damage": 2, "was.damage": 5}
    assert "18.5/32.5 28.5/32.5" in text(inside.gm.post("/gm/correction/preview", data=form))
    assert inside.gm.post("/gm/correction", data=form | {"last_entry": 5}).status_code == 409
    for _ in range(2):
        assert (
            inside.gm.post("/gm/correction", data=form | {"last_entry": 6, "request": "a"}).json()["entry"]
            == 7
        )

    assert not any("bleeds 4 PV" in text(inside.gm.get(page)) for page in pages)
    assert "28.5" in text(inside.gm.get("/history/table?entry=6"))
    assert "18.5" in text(inside.gm.get("/history/table?entry=6&original=1"))
    now, original = text(inside.gm.get("/gm/entry/5")).split("See the original")
    assert "28.5" in now
    assert "22.5" in original

    inside.play("undo")
    assert "bleeds 4 PV" in text(inside.gm.get("/gm/view"))


def test_a_blow_moved_from_a_minor_can_be_given_a_location(inside):
    inside.play("add", name="Rat", con=3, minor=True)
    inside.play("hit", targets=["Rat"], damage=2)
    assert 'value="left-hand"' in inside.gm.get("/gm/dialog/amend?entry=6").text
    who = keys(inside)
    form = {"entry": 6, "at": "left-hand", "was.at": "", "who": who["Bastien"], "was.who": who["Rat"]}
    assert inside.gm.post("/gm/correction", data=form | {"kind": "amend"}).status_code == 200
    hand = inside.character("Bastien")["locations"]["left-hand"]
    assert hand["max_hp"] - hand["hp"] == 2


def test_one_attack_of_an_assault_is_amended(inside):
    attack = {"target": "Bastien", "roll": 1, "damage": 1, "type": "fire"}
    inside.play("assault", attacks=[attack | {"attacker": name} for name in ("Aude", "Mordrec")])
    assert 'name="part" value="2"' in inside.gm.get("/gm/dialog/amend?entry=5&part=2").text
    inside.gm.post("/gm/correction", data={"kind": "amend", "entry": 5, "part": 2, "roll": 99, "was.roll": 1})
    assert inside.character("Bastien")["hp"] == 32.5 - 1


def test_what_if_takes_the_settings_as_shown_or_a_rules_file(inside):
    inside.play("hit", targets=["Bastien"], damage=5, at="head")
    inside.play("turn")
    as_file = inside.gm.post(
        "/history/what-if/file", content='extends = "pools"\n[settings]\nbleeding = "off"'
    )
    assert "18.5/32.5 22.5/32.5" in text(as_file)
    inside.play("rules", settings={"bleeding": "off"})
    as_shown = inside.gm.post("/history/what-if", data={"set.bleeding": "off", "was.set.bleeding": "off"})
    assert "18.5/32.5 22.5/32.5" in text(as_shown)
    other = inside.gm.post("/history/what-if/file", content='extends = "wounds"')
    assert other.json()["error"]["code"] == "edition-fixed"


def test_the_story_of_a_crowd_comes_in_pages_and_keeps_those_who_left(inside):
    inside.play("add", name="Rat", con=3, minor=True, count=30)
    inside.play("hit", targets=[f"Rat {number}" for number in range(1, 31)], damage=1)
    inside.play("remove", name="Rat 30")
    first, second = (inside.gm.get(f"/history?page={number}") for number in (1, 2))
    assert (first.text.count("<article"), second.text.count("<article")) == (24, 6)
    assert "Rat 30 no longer in play" in text(second)


def test_the_whole_campaign_is_told_day_by_day(inside, cli):
    for line in ("hit Aude 5 --type fall", "bench Mordrec Zéphyr", "rest 2"):
        cli(line)
    assert re.search("Day 1 T1 Aude takes.* Day 3 D3 Aude regains", text(inside.gm.get("/history?whole=1")))
    assert "after entry 7, on day 3" in text(inside.gm.get("/history/table"))


def test_a_long_chain_of_voids_is_told(inside, cli, tmp_path):
    (script := tmp_path / "voids.txt").write_text("turn\n" + "\n".join(f"void {n}" for n in range(5, 525)))
    cli("run", script)
    assert inside.gm.get("/api/log").json()["entries"][4]["voided_by"] is None
    assert inside.gm.get("/api/state").json()["turn"] == 2
