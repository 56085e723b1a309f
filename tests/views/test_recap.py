"""The recap of an evening."""

import time

import pytest

from balafre.campaign import journal
from tests.prepared import prepared

PARTY = """
add Aude --con 12 --skill 70 --damage 40 --type slashing
add Bastien --con 10
"""
EVENING = """
add Mordrec --con 14 --skill 60 --damage 5 --type blunt --encounter Gué
add Brigand --con 8 --minor --count 3 --encounter Gué
encounter start Gué
attack Aude 'Brigand 1' --roll 1
attack Mordrec Bastien --roll 1 --at left-hand
turn
attack Aude 'Brigand 2' --roll 1
hit Bastien 14 --type fall
check Bastien fail
turn
hit Mordrec 'Brigand 3' 1 --type fire
encounter end
note 'Mordrec a juré de revenir.' --public
staunch Bastien
rest 3
rest 4
"""


@pytest.fixture
def play(cli, tmp_path):
    def lines(script):
        (path := tmp_path / "script.txt").write_text(script, "utf-8")
        cli("run", path)

    prepared(cli, *PARTY.strip().splitlines())
    return lines


@pytest.fixture
def on_day(monkeypatch):
    """Entries are then played at that hour of that day of March, local time."""

    def move_to(day, hour):
        moment = time.gmtime(time.mktime((2026, 3, day, hour, 0, 0, 0, 0, -1)))
        monkeypatch.setattr(journal.time, "gmtime", lambda *_: moment)

    gmtime = time.gmtime
    return lambda day, hour: (monkeypatch.setattr(journal.time, "gmtime", gmtime), move_to(day, hour))


def recap(cli, *more):
    return cli.json("recap", *more)["text"]


def test_it_tells_the_evening_in_both_languages(cli, play):
    assert recap(cli) == "There is nothing to tell yet."
    play(EVENING)
    # Bastien has 32.5 PV, loses 2.5 and 14, bleeds 0.5 twice, and rests 7 days.
    assert recap(cli, "--lang", "fr") == (
        "Notre soirée, du jour 1 au jour 8\n\n"
        "Un combat de 3 tours contre Brigand × 3 et Mordrec. Aude abat Brigand 1 et Brigand 2."
        " Bastien s’effondre. Bastien en gardera une balafre à la main gauche, souvenir de Mordrec.\n\n"
        "« Mordrec a juré de revenir. »\n\n"
        "7 jours passent. Bastien se relève.\n\n"
        "Où en est le groupe :\n• Aude : indemne\n• Bastien : 22/32,5 PV"
    )
    assert "Aude cuts down Brigand 1 and Brigand 2. Bastien goes down." in recap(cli)


SECRETS = {
    "a title": ("encounter start Gué", "encounter rename Gué 'Le traître'\nencounter start 'Le traître'"),
    "a hidden one": ("turn\n", "add Ombre --con 9 --npc --hidden\nhit Ombre 50 --at chest\nturn\n"),
    "a hidden one who misses": (
        "encounter end",
        "add Ombre --con 9 --npc --hidden --skill 9 --damage 1\nattack Ombre Aude --roll 99\nencounter end",
    ),
    "a private note": ("rest 3", "note 'Aude est la traîtresse'\nrest 3"),
    "a foe's scar": (
        "hit Mordrec 'Brigand 3' 1 --type fire",
        "hit Mordrec 'Brigand 3' 7 --type fire --at left-hand",
    ),
    "a foe's sheet": ("--con 14", "--con 19 --armour plate --memo Lâche --bloodless"),
    "a foe's effect": ("encounter end", "effect Mordrec Peur --penalty 10\nencounter end"),
    "the next encounter": (
        "rest 4",
        "rest 4\nadd Troll --con 20 --encounter Pont\nhit Aude 3 --type fire\nundo",
    ),
}


def test_its_bytes_do_not_change_with_a_secret(cli, play):
    start = cli.path.read_bytes()
    play(EVENING)
    plain = recap(cli)
    for number, (secret, change) in enumerate(SECRETS.items()):
        cli.path = cli.path.with_name(f"secretive-{number}.balafre")
        cli.path.write_bytes(start)
        assert change[0] in EVENING
        play(EVENING.replace(*change, 1))
        assert recap(cli) == plain, secret


def test_a_hidden_attacker_is_not_named_even_once_revealed(cli, play):
    play("add Ombre --con 9 --npc --hidden\nhit Aude 6 --at left-hand --by Ombre\nreveal Ombre")
    assert "Aude has a rough time. Aude will carry a scar on the left hand." in recap(cli)
    assert "Ombre" not in recap(cli)


def test_falls_are_told_in_their_order_and_whoever_bleeds_to_death_fell_to_someone(cli, play):
    play(
        """add Ogre --con 9 --npc
        add Guide --con 9 --ally
        hit Guide 1 --by Ogre --at chest
        hit Bastien 33 --by Ogre --at chest
        hit Aude 6 --by Ogre --at left-hand
        hit Aude 6 --at left-foot
        hit Ogre 99 --by Aude
        turn 3"""
    )
    assert recap(cli).split("\n\n")[1] == (
        "A skirmish with Ogre. Guide is in the fray too. Bastien falls to Ogre, then dies. Aude cuts down"
        " Ogre. Aude will carry a scar on the left hand, courtesy of Ogre; another on the left foot."
    )


@pytest.mark.parametrize("end", ["add Guide --con 9 --ally\nencounter end", "encounter end --keep Ogre"])
def test_two_fights_stay_two_though_an_npc_stays_on_stage_between_them(cli, play, end):
    play(f"add Ogre --con 9 --npc\nhit Ogre 1 --by Aude\n{end}\nadd Loup --con 9 --npc\nhit Loup 1 --by Aude")
    assert recap(cli).split("\n\n")[1:3] == ["A skirmish with Ogre.", "A skirmish with Loup."]


def test_an_evening_runs_past_midnight_and_one_of_preparation_does_not_count(cli, play, on_day):
    for day, hour, line in (
        (7, 21, "note Ancien --public"),
        (14, 23, "note Tôt --public"),
        (15, 1, "note Tard --public"),
        (18, 20, "add Troll --con 20 --encounter Pont"),
    ):
        on_day(day, hour)
        cli(line)
    assert [word in recap(cli) for word in ("Ancien", "Tôt", "Tard")] == [False, True, True]
    assert [word in recap(cli, "--since", 3) for word in ("Ancien", "Tôt")] == [True, True]
    assert "Tôt" not in recap(cli, "--since", 5)
    assert "99" in cli.refused("recap --since 99")


def test_it_follows_corrections(cli, play):
    play("hit Bastien 60 --type fall")
    assert "Bastien dies." in recap(cli)
    cli("amend 3 --damage 1")
    assert "dies" not in recap(cli)


def test_names_and_notes_stay_text_in_a_chat(cli, play):
    play("add '@everyone' --con 9\nadd '**[x](http://y)**' --con 9\nnote '||<@1> `_a_` ~~b~~||' --public")
    assert not set(recap(cli)) & set("@*_~`|<>[]")
    assert "everyone" in recap(cli)
    assert "://" not in recap(cli)


def test_a_long_evening_fits_one_message_and_keeps_its_end(cli, play):
    play("\n".join(f"note '{number} {'bla ' * 100}' --public\nrest 1" for number in range(30)))
    told = recap(cli)
    assert 1_700 < len(told) <= 2_000
    assert all(part in told for part in ("does not fit", "“29 bla", "• Bastien: unhurt"))
