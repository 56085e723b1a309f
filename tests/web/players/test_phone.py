"""What a phone and the shared screen say."""

import random
import re

import pytest

from balafre.campaign import invites
from balafre.views import chronicle
from balafre.web.server.open_campaign import OpenCampaign
from tests.campaign import fights
from tests.web.support import seated, text_of, token_of


@pytest.fixture
def read(inside, cli):
    def text(name, element, language="en"):
        phone, home = seated(inside, token_of(cli, name))
        return text_of(phone.get(f"{home}/view?lang={language}").text, element)

    return text


def test_the_fight_is_told_as_far_as_each_player_may_know_it(read, cli):
    cli("edit Bastien --gender f --rename Berthe")
    cli("attack Aude Mordrec --roll 99")
    cli("attack Mordrec Berthe --roll 2 --damage 6 --at chest")
    cli("attack Aude Mordrec --roll 3 --damage 200 --at chest")
    assert read("Aude", "story", "fr") == (
        "Le combat T1 Aude touche Mordrec. (d100 : 3 · 200 dégâts) Mordrec meurt. "
        "T1 Mordrec touche Berthe. Berthe est blessée. T1 Aude manque Mordrec. (d100 : 99)"
    )
    berthe = read("Berthe", "story")
    assert "Mordrec hits Berthe. Berthe takes 6 damage to the chest (32.5 → 26.5 PV)." in berthe
    assert "d100" not in berthe
    assert read("--screen", "last-blow") == "Aude hits Mordrec. (d100: 3 · 200 damage) Mordrec dies."
    cli("undo")
    assert read("--screen", "last-blow").startswith("Mordrec hits Berthe. Berthe takes 6 damage")
    cli("turn")
    cli("fight")
    assert (read("--screen", "last-blow"), read("Aude", "story")) == ("", "")


def test_a_story_follows_the_corrected_past(read, inside, cli):
    blow = cli.json("hit Bastien 5 --type spell")["entry"]["id"]
    cli("heal Bastien 5")
    assert "Bastien takes 5 damage" in read("Bastien", "story")
    inside.play("amend", entry=blow, targets=["Aude"], damage=3)
    assert ("takes" in read("Bastien", "story"), "Aude takes 3 damage" in read("Aude", "story")) == (
        False,
        True,
    )
    cli(f"void {blow}")
    assert [read(name, "story") for name in ("Aude", "Bastien")] == ["", ""]


def test_a_story_keeps_the_names_of_its_time(read, inside, cli):
    cli("hit Bastien 1 --type blunt --at throat")
    cli("rest 30")
    headless = '[bodies.human.locations]\nthroat = false\nhead = { d100 = "01-10" }'
    inside.play("rules", toml=f'extends = "pools"\n{headless}')
    assert "à la gorge" in read("Bastien", "story", "fr")


def test_each_player_has_their_own_target_number_and_effects(read, cli):
    cli("hit Bastien 8 --type blunt --at chest")
    cli("effect Aude Bénédiction --penalty -10 --turns 2")
    cli("ask Aude Bastien Escalade --skill 60")
    assert "70 or less" in read("Aude", "self")
    assert "50 or less" in read("Bastien", "self")
    assert ["Bénédiction" in read(name, "self") for name in ("Aude", "Bastien")] == [True, False]


def test_an_answer_is_for_the_check_that_the_phone_showed(inside, cli):
    cli("hit Aude 13 --type spell")
    phone, home = seated(inside, token_of(cli, "Aude"))
    ticket = re.search(r'name="check" value="(\w+)"', phone.get(home).text)[1]
    cli("check Aude pass")
    cli("hit Aude 13 --type spell")
    assert phone.post(f"{home}/check", data={"die": 20, "check": ticket}).status_code == 409
    assert inside.character("Aude")["state"] == "conscious"


def test_a_hidden_player_has_their_go_and_nobody_else_sees_it(read, cli):
    cli("edit Bastien --hidden")
    cli("next")
    assert read("Bastien", "whose") == "Aude’s go Next: you"
    cli("next")
    assert read("Bastien", "call") == "Your go Next: Mordrec"
    assert "Bastien" not in read("Aude", "calls") + read("Aude", "order") + read("--screen", "order")


def test_a_hidden_player_is_told_of_their_own_attacks_and_nobody_else_is(read, cli):
    cli("edit Bastien --hidden")
    cli("attack Bastien Mordrec --skill 50 --roll 99 --damage 1 --type spell")
    assert "Bastien misses Mordrec" in read("Bastien", "story")
    assert "Bastien" not in read("Aude", "story") + read("--screen", "view")


def test_a_benched_player_keeps_their_page_and_leaves_the_others(read, cli):
    cli("hit Bastien 3 --type spell")
    cli("bench Bastien")
    assert "Bastien is not on stage" in read("Bastien", "self")
    assert (read("Aude", "order"), read("Aude", "story")) == ("On stage Aude unhurt Mordrec unhurt", "")


def test_another_campaign_is_a_wait_and_a_revoked_link_is_not(inside, cli, tmp_path):
    kept, revoked = token_of(cli, "Aude"), token_of(cli, "Bastien")
    cli("invite Bastien --revoke")
    fights.seated("pools", other := tmp_path / "other.balafre").close()
    inside.table.open(other)
    said = [inside.client().get(f"/join/{each}").json()["error"]["message"] for each in (kept, revoked)]
    assert [said[0][:16], said[1][:21]] == ["Wait for your GM", "This link was revoked"]


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_views_kept_up_blow_by_blow_are_those_of_a_table_just_opened(tmp_path, edition):
    def views(campaign):
        with campaign.reading() as (store, cached):
            seen = {key: cached.player(store, key) for key in cached.state.cast}
            seen[invites.SHARED_SCREEN] = cached.shared_screen(store)
        return {key: (each.story, each.lineup, each.others) for key, each in seen.items()}

    path, dice, told = tmp_path / "evening.balafre", random.Random(edition), 0
    journal = fights.seated(edition, path)
    live = OpenCampaign(path)
    for number in range(120):
        fights.attempt(journal, fights.any_command(dice, journal) if number % 3 else fights.any_deed(dice))
        kept = views(live)
        if number % 5 == 0:
            fresh = OpenCampaign(path)
            assert kept == views(fresh), number
            fresh.close(back_up=False)
            told += any(episode.events for story, *_ in kept.values() for episode in story)
    live.close(back_up=False)
    journal.close()
    assert told > 5


def test_the_search_for_something_to_tell_is_bounded_and_loses_nothing_of_one_s_own(read, cli, monkeypatch):
    monkeypatch.setattr(chronicle, "_MOST_READ", 2)
    cli("hit Aude 1 --type spell")
    assert read("Aude", "story").count("takes") == 1
    cli("hit Aude Mordrec 2 --type spell")
    for _ in range(3):
        cli("hit Zéphyr 1 --type spell")
    story = read("Aude", "story")
    assert (story.count("takes"), "Mordrec" in story) == (2, False)
