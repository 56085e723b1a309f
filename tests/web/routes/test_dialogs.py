"""What the GM's dialogs offer."""

import html
import re

from tests.web.support import keys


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


def test_rules_differ_in_french_words(inside, cli):
    french = {"accept-language": "fr"}
    cli("hit Bastien 9 --type blunt --at left-hand")
    house = (
        'extends = "pools"\n[settings]\nbleeding = "quarters"\n[bodies.human.locations.left-hand]\npool = 0.5'
    )
    preview = words(inside.gm.post("/rules/preview", content=house, headers=french))
    assert "Saignement selon la zone par quarts" in preview
    assert re.search("Bastien.*main gauche", preview)
    inside.gm.post("/rules/load", content=house)
    assert "Saignement selon la zone par quarts" in words(inside.gm.get("/rules", headers=french))
    renamed = words(inside.gm.post("/rules/preview", content=f'name = "Ours"\n{house}'))
    assert re.search("Ours Play by these rules", renamed)
