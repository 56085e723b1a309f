"""What the GM's dialogs offer."""

import html
import re

from tests.web.support import do, keys


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def test_a_sheet_leaves_the_bestiary_only_after_a_word_and_comes_back(inside, cli):
    def keep(who, **fields):
        return inside.gm.post("/gm/bestiary", data={"who": keys(inside)[who], **fields}).json()

    def scores():
        return re.findall(r"(Imp|Chief) CON (\d+)", words(inside.gm.get("/gm/dialog/bestiary")))

    cli("add Imp --con 6 --count 2 --npc")
    cli("edit 'Imp 2' --con 9")
    assert "dialog" not in keep("Imp 1")
    question = words(inside.gm.get(f"/gm/dialog/{keep('Imp 2')['dialog']}"))
    assert re.search("already has “Imp”.*CON 6.*CON 9", question)
    assert scores() == [("Imp", "6")]
    keep("Imp 2", name="Chief")
    keep("Imp 2", replace="on")
    assert scores() == [("Chief", "9"), ("Imp", "9")]
    inside.gm.post("/gm/bestiary", data={"restore": "Imp"})
    inside.gm.post("/gm/bestiary", data={"forget": "Chief"})
    assert scores() == [("Imp", "6")]
    inside.gm.post("/gm/bestiary", data={"restore": "Chief"})
    assert scores() == [("Chief", "9"), ("Imp", "6")]


def test_dialogs_follow_the_wounds_and_the_gm_s_habits(inside, cli):
    ids = keys(inside)
    cli("effect Aude Venom --lose 1d4 --turns 2")
    cli("effect Aude Venom --lose 1d6 --turns 3")
    cli("effect Aude Poison --lose 2 --turns 5")
    cli("effect Aude Poison --end")
    own = words(inside.gm.get(f"/gm/dialog/effect?who={ids['Bastien']}")).partition("Common effects")[0]
    assert (own.count("Venom"), "1d6" in own, "Poison" in own) == (1, True, False)

    # A quarter of the abdomen's pool costs 10% on everything.
    cli("hit Bastien 8 --type blunt --at abdomen")
    asked = {"kind": "ask", "who": [ids["Aude"], ids["Bastien"]], "label": "Climb", "skill": 60}
    targets = words(inside.gm.post("/gm/ask/preview", data=asked))
    assert re.findall(r"(\w+) (\d+) or less", targets) == [("Aude", "60"), ("Bastien", "50")]

    after = words(inside.gm.get("/gm/dialog/aftercare"))
    assert "Bastien is still bleeding" in after
    assert f"dies in {inside.character('Bastien')['dies_in']} turns" in after
    assert "Mordrec" not in after


def test_each_kind_of_copy_has_its_row_and_a_row_is_edited_at_once(inside, cli):
    def rows():
        return re.findall(
            r"(Orc[\d, ]*) CON (\d+).*?− (\d+) \+", words(inside.gm.get("/gm/dialog/encounter?name=Den"))
        )

    cli("add Orc --con 8 --count 4 --encounter Den")
    cli("edit 'Orc 1' --con 15")
    assert rows() == [("Orc 1", "15", "1"), ("Orc 2, 3, 4", "8", "3")]
    ids, head = keys(inside), len(inside.entries())
    others = ",".join(ids[f"Orc {number}"] for number in (2, 3, 4))
    assert 'name="name"' not in inside.gm.get(f"/gm/dialog/edit?who={others}").text
    do(inside, "edit", who=others, con=9, **{"was.con": 8, "takes.fire": "2", "was.takes.fire": ""})
    do(inside, "copy", who=ids["Orc 1"])
    assert rows() == [("Orc 1, 5", "15", "2"), ("Orc 2, 3, 4", "9", "3")]
    assert (len(inside.entries()), inside.character("Orc 4")["sheet"]["takes"]) == (head + 2, {"fire": 2})


def test_an_encounter_is_started_joined_or_played_again_as_the_moment_allows(inside, cli):
    def offered():
        return re.findall(
            r'aria-label="(Start|Join|Play again): Den', inside.gm.get("/gm/dialog/encounters").text
        )

    cli("add Orc --con 8 --encounter Den")
    cli("encounter end")
    assert offered() == ["Start"]
    assert "and the encounter with it" in words(inside.gm.get("/gm/dialog/encounter?name=Den"))
    cli("fight")
    assert offered() == ["Join"]
    for line in ("encounter start Den --join", "hit Orc 99 --type fire", "encounter end"):
        cli(line)
    assert offered() == ["Play again"]
    assert "Already fought (1) Den 1 dead" in words(inside.gm.get("/gm/dialog/encounters"))


def test_after_a_fight_come_prisoners_and_loot(inside, cli):
    cli("add Orc --con 8 --count 3 --armour mail --skill 50 --damage 1d6 --encounter Den")
    for line in ("encounter start Den", "hit 'Orc 1' 'Orc 2' 99 --type fire", "encounter end"):
        cli(line)
    ids, after = keys(inside), words(inside.gm.get("/gm/dialog/aftercare"))
    assert re.search(
        "Who stays as a prisoner.* Orc 3 Keep as prisoners What the fallen carry Orc × 2 ", after
    )
    do(inside, "encounter", action="end", lang="en", **{"who.keep": ids["Orc 3"]})
    assert [each["name"] for each in inside.character("Orc 3")["effects"]] == ["Prisoner"]
    assert "Weapon (50%, 1d6)" in words(inside.gm.get(f"/gm/dialog/give?who={ids['Orc 1']}"))
    do(inside, "give", item="armour", **{"who.giver": ids["Orc 1"], "who.taker": ids["Bastien"]})
    assert inside.character("Bastien")["armour_pd"] == {"mail": 20}


def test_a_potion_and_the_days_say_what_they_would_do(inside, cli):
    def preview(kind, **fields):
        return words(inside.gm.post("/gm/care/preview", data={"kind": kind, **fields}))

    cli("hit Bastien 8 --type blunt --at abdomen")
    bastien = keys(inside)["Bastien"]
    assert re.search("24.5 → 26.5 PV.*loses 1 PV a turn", preview("heal", who=bastien, points=2, what=""))
    assert "Nothing hurts or bleeds" in preview("heal", who=bastien, points=8, what="*")
    assert (preview("turn", turns=1), preview("turn", turns=99)) == ("", "Bastien would die.")
    cli("staunch Bastien")
    cli("effect Aude Plague --days 9 --lose 20")
    assert re.search(r"Day 1 → day 8 Aude .*[Dd]ie.* Bastien .*31\.5", preview("rest", days=7))


def test_an_attack_s_die_and_weapon_can_be_corrected(inside, cli):
    def amend(entry, **fields):
        assert inside.gm.post("/gm/correction", data={"kind": "amend", "entry": entry, **fields}).is_success

    cli("add Cyr --con 9 --skill 100 --damage 3 --type fire")
    cli("weapon Cyr Bow --skill 50 --damage 1 --type fire")
    entry = inside.play("attack", attacker="Cyr", target="Bastien", weapon="Bow", roll=99)["entry"]["id"]
    assert (
        '<option value="">' in inside.gm.get(f"/gm/dialog/amend?entry={entry}").text.split('name="weapon"')[1]
    )
    amend(entry, roll="", weapon="", **{"was.roll": 99, "was.weapon": "Bow"})
    assert inside.character("Bastien")["hp"] == 32.5 - 3
