"""What the GM's screen offers, from its HTML."""

import re

import pytest

from tests.web.support import Inside, do, keys, text_of

MARKUP = "<i x='\"'>"


@pytest.fixture
def table(cli):
    cli("new --rules wounds")
    with Inside(cli.path) as served:
        yield served


def test_the_screen_offers_what_the_rules_allow_and_keeps_text_as_text(table):
    def view(name):
        return table.gm.get("/gm/view", params={"who": keys(table)[name]}).text

    def offered(name):
        actions = view(name).partition('id="actions-')[2].partition("<details")[0]
        return re.findall(r">(\w+)</button>", actions)

    table.play("add", name="Aude", ste=60, memo=MARKUP)
    assert offered("Aude") == ["Effect", "Sheet"]
    table.play("hit", targets=["Aude"], damage=21, at="left-thigh")
    assert offered("Aude") == ["Bandage", "Heal", "Effect", "Sheet"]

    table.play("add", name=MARKUP, ste=40, count=11, encounter=MARKUP)
    table.play("weapon", name="Aude", weapon=MARKUP, skill=50, damage=5)
    table.play("effect", names=["Aude"], label=MARKUP)
    pages = [view("Aude")]
    table.play("encounter", action="start", name=MARKUP)
    aude, foe, *_ = keys(table).values()
    pages += [
        view("Aude"),
        table.gm.post("/gm/preview", data={"kind": "blow", "attacker": aude, "who": foe}).text,
    ]
    assert all("&lt;i x=&#39;&#34;&#39;&gt;" in page and "<i x" not in page.lower() for page in pages)

    table.play("edit", name="Aude", wounds={"head": [0, 0, 1]})
    assert "coma" in table.character("Aude")["conditions"]
    assert "cannot act" in view("Aude")
    assert 'data-fit="' + foe in view("Aude")

    table.play("edit", name="Aude", state="dead")
    assert offered("Aude") == ["Sheet"]


def test_what_is_nil_is_left_out_and_a_hero_s_alert_comes_first(table):
    table.play("add", name="Aude", ste=60)
    table.play("add", name="Orc", ste=60, npc=True)
    table.play("weapon", name="Aude", weapon="axe", skill=50, damage=5)
    view = table.gm.get("/gm/view").text
    assert re.findall(r'id="facts-(\w+)', view) == ["weapons", "armour"]
    assert "defence" not in view
    # A kind of entry is no class: the sheet's form has a style for "weapon".
    assert 'class="entry" data-kind="weapon">' in view
    assert "axe" in text_of(view, "entry-3")

    table.play("hit", targets=["Aude", "Orc"], damage=21, at="left-thigh")
    table.play("edit", name="Orc", hp=1)
    assert table.character("Orc")["dies_in"] < table.character("Aude")["dies_in"]
    view = table.gm.get("/gm/view").text
    assert re.findall(r'id="urgent-(\d+)', view) == [keys(table)["Aude"], keys(table)["Orc"]]
    assert re.findall(r'id="facts-(\w+)', view) == ["wounds", "costs", "weapons", "armour"]


def test_the_dead_are_cleared_at_once_and_fill_no_bench(table):
    def listed(fold):
        view = table.gm.get("/gm/view").text
        return re.findall(
            r'data-name="([^"]+)" aria-pressed', view.partition(f'id="{fold}"')[2].partition("</details>")[0]
        )

    table.play("add", name="Aude", ste=60)
    table.play("add", name="Rat", ste=10, minor=True)
    table.play("add", name="Orc", ste=10, minor=True, count=2, encounter="Pass")
    table.play("encounter", action="start", name="Pass")
    table.play("hit", targets=["Rat", "Orc 1"], damage=99, type="fire")
    table.play("encounter", action="end")
    assert [listed(fold) for fold in ("fallen", "off-stage", "fought")] == [["Rat"], [], ["Orc 2"]]
    assert do(table, "encounter", action="clear").is_success
    assert listed("fallen") == []
    assert list(keys(table)) == ["Aude", "Orc 1", "Orc 2"]


def test_a_refresh_leaves_out_what_the_screen_has(table):
    table.play("add", name="Aude", ste=60, memo="<!--[-->")
    table.play("add", name="Orc", ste=60, npc=True, count=9)
    whole = table.gm.get("/").text
    table.play("hit", targets=["Orc 1"], damage=2, at="left-thigh")
    known = ".".join(re.findall(r'data-checksum="(\w+)"', whole))
    fresh = table.gm.get("/gm/view", params={"known": known}).text
    assert re.findall(r'id="([\w-]+)" data-checksum', fresh) == [f"pack-{keys(table)['Orc 1']}", "entry-3"]


def test_a_prisoner_stays_through_the_next_fight_and_has_no_initiative(table):
    table.play("add", name="Aude", ste=60)
    for name in ("Orc", "Rat"):
        table.play("add", name=name, ste=40, npc=True)
    table.play("encounter", action="end", keep=["Orc"])
    table.play("enter", names=["Rat"])
    assert "Orc" not in table.gm.get("/gm/dialog/initiative").text
    (kept,) = re.findall(r'name="who.keep" value="(\d+)"', table.gm.get("/gm/view").text)
    assert do(table, "encounter", action="end", **{"who.keep": kept}).is_success
    assert [table.character(name)["on_stage"] for name in ("Orc", "Rat")] == [True, False]


def test_bleeding_that_will_clot_shows_in_the_cast_and_only_a_friend_is_offered_to_bandage(table, cli):
    cli("rules --set clotting=3")
    table.play("add", name="Aude", ste=60)
    table.play("add", name="Orc", ste=60, npc=True)
    table.play("hit", targets=["Aude", "Orc"], damage=21, at="left-thigh")
    table.play("next")
    assert table.character("Orc")["dies_in"] is None
    aude, orc = (table.gm.get("/gm/view", params={"who": key}).text for key in keys(table).values())
    assert "bleeding" in text_of(orc, f"member-{keys(table)['Orc']}")
    assert ("Aude bandages" in aude, "Aude bandages" in orc) == (True, False)


def test_a_correction_changes_who_struck_and_takes_an_aim_away(table):
    def amend(entry, **fields):
        return table.gm.post("/gm/correction", data={"kind": "amend", "entry": entry, **fields})

    def scarred_by():
        return text_of(table.gm.get("/gm/view").text, "scars")

    table.play("add", name="Aude", ste=60, armour="leather")
    for name in ("Orc", "Rat"):
        table.play("add", name=name, ste=40, npc=True)
    table.play("weapon", name="Orc", weapon="axe", skill=50, damage=5, type="slashing")
    table.play("hit", targets=["Aude"], damage=30, at="left-thigh", by="Orc", weapon="axe")
    _, orc, rat = keys(table).values()
    assert f'value="{orc}" selected>Orc' in table.gm.get("/gm/dialog/amend?entry=5").text
    assert "Orc" in scarred_by()

    # The axe gave the type. The table's words for that have no option of the command line.
    refused = amend(5, by=rat, **{"was.by": orc}).json()["error"]
    assert (refused["code"], "--" in refused["message"]) == ("type-needed", False)
    assert amend(5, by=rat, type="blunt", **{"was.by": orc, "was.type": ""}).is_success
    assert "Rat" in scarred_by()

    # 50 less 40 for the head misses on a 30, which hits without the aim.
    table.play("attack", attacker="Orc", target="Rat", roll=30, aim="head")
    assert table.character("Rat")["hp"] == 40
    assert amend(7, aim="", **{"was.aim": "head"}).is_success
    assert table.character("Rat")["hp"] < 40
