"""The two sample fights, to the end. Each expected value was worked out from the rules, blow by blow."""

from tests import DATA


def ending(cli, edition):
    cli("new --rules", edition)
    shown = cli.json("run", DATA / f"ambush-{edition}.txt")
    assert shown == cli.json("show")
    return shown["turn"], {each["name"]: each for each in shown["characters"]}


def brief(character):
    penalties = {part: percent for part, percent in character["penalties"].items() if percent}
    return character["hp"], character["state"], penalties, character["bleeding"], character["armour_pd"]


def test_the_ambush_in_pools(cli):
    turn, cast = ending(cli, "pools")
    assert turn == 5
    assert {name: brief(each) for name, each in cast.items()} == {
        # 9 to the abdomen, 4 to a foot at half, and 1 a turn.
        "Aude": (
            39 - 9 - 2 - 4,
            "conscious",
            {"general": 10, "left-leg": 10},
            1,
            {"mail": 19, "gambeson": 2},
        ),
        # 5 to the forearm, a turn's bleeding, 4 that empty it, then three turns at the top rate.
        "Bastien": (32.5 - 2.5 - 0.5 - 2 - 3, "conscious", {"right-arm": 40}, 1, {"leather": 9}),
        # The head loses 3, 1, 1, 2 and 3 of its 18, all doubled, before the bandage.
        "Céleste": (29.25 - 20, "conscious", {"general": 30}, 0, {}),
        # 7 to the thigh at half; the head loses 8, 2 and 2, doubled.
        "Capitaine": (45.5 - 3.5 - 24, "conscious", {"general": 15, "left-leg": 10}, 6, {"plate": 30}),
        "Sbire": (26 - 11 - 15, "unconscious", {}, 0, {"gambeson": 5}),
    }
    assert cast["Bastien"]["disabled"] == ["right-forearm", "right-hand"]
    assert [each["movement"] for each in cast.values()] == [0.75, 1, 1, 0.75, 1]
    assert [each["dies_in"] for each in cast.values()] == [16, 35, None, 4, None]


def test_the_ambush_in_wounds(cli):
    turn, cast = ending(cli, "wounds")
    assert turn == 4
    assert {name: brief(each) for name, each in cast.items()} == {
        # A serious wound to the abdomen bleeds 2 for three turns.
        "Aude": (60 - 25 - 6, "conscious", {"physical": 40}, 2, {"mail": 19, "gambeson": 4}),
        # A light wound, then a serious one, which bleeds 1 for two turns.
        "Bastien": (50 - 14 - 20 - 2, "conscious", {"right-arm": 55}, 1, {"leather": 9}),
        # A serious head wound bleeds 4 twice; a second makes it critical, which bleeds 8.
        "Céleste": (45 - 5 - 8 - 5 - 8, "unconscious", {}, 8, {}),
        # 20 to the thigh is light below 22; 10 to the head is serious from 7.
        "Capitaine": (70 - 20 - 10 - 4, "conscious", {"general": 70, "left-leg": 5}, 4, {"plate": 30}),
        "Sbire": (30 - 28 - 10, "unconscious", {}, 0, {}),
    }
    assert cast["Céleste"]["conditions"] == ["coma"]
    assert [each["dies_in"] for each in cast.values()] == [30, 39, 6, 18, None]
