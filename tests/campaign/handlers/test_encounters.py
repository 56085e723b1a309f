"""Encounters, the bench, and what may be done off stage."""

import pytest

from balafre import BalafreError, Campaign
from balafre.base import limits
from tests.campaign.handlers.support import cast, marker, order, told

PARTY, WOLVES = ["Aude", "Bastien", "Céleste"], ["Loup 1", "Loup 2", "Loup 3"]


def test_starting_brings_on_the_living_and_begins_a_fight(party):
    party("edit 'Loup 2' --state dead")
    party("turn 3")
    party("next")
    assert told(party, "encounter start meu") == "A new fight: Meute. Loup 1 and Loup 3 come on stage."
    assert (order(party), marker(party)) == ([*PARTY, "Loup 1", "Loup 3"], (1, None))


def test_joining_keeps_the_turn_and_the_marker(party):
    party("turn 3")
    party("next")
    party("rencontre lancer meute --renfort")
    assert (order(party), marker(party)) == (PARTY + WOLVES, (4, "Aude"))
    assert "already on stage" in party.refused("encounter start Meute --join")


def test_the_end_clears_every_foe_as_they_are_and_names_who_bleeds(party):
    for line in ("add Rat --con 8 --npc", "add Guide --con 8 --ally", "encounter start Meute", "next"):
        party(line)
    party("hit Aude 'Loup 1' 9 --at abdomen")
    assert told(party, "encounter end") == (
        "The fight is over. Loup 1, Loup 2, Loup 3 and Rat leave the stage. "
        "Aude is still bleeding (1 PV a turn) and, without help, dies in 21 turns."
    )
    assert (order(party), marker(party)) == ([*PARTY, "Guide"], (1, None))
    party("turn 2")
    assert cast(party)["Loup 1"]["hp"] == 26 - 9
    party("undo")
    party("undo")
    assert marker(party) == (1, "Aude")


def test_the_end_gives_the_earliest_death_where_dice_decide(party):
    party("effect Aude Venom --lose 1d10")
    assert told(party, "encounter end").endswith("Without help, Aude dies in 6 turns at the earliest.")


def test_a_name_creates_unless_it_matches_whole(party):
    party("add Chef --con 9 --encounter MÉUTE")
    party("add Rat --con 9 --encounter Meu")
    party("bench Aude")
    party("enter 'Loup 3'")
    assert [
        (each["name"], each["members"], each["waiting"]) for each in party.json("encounter")["encounters"]
    ] == [
        ("Meute", [*WOLVES, "Chef"], ["Loup 1", "Loup 2", "Chef"]),
        ("Meu", ["Rat"], ["Rat"]),
    ]
    assert "  Off stage: Loup 1, Loup 2 and Chef\n  On stage: Loup 3\n" in party("encounter")


def test_a_corrected_past_never_starts_another_encounter(party):
    for line in ("add Rat --con 9 --encounter Meu", "encounter start Meu", "void 5"):
        party(line)
    assert order(party) == PARTY


def test_editing_the_encounter_moves_nobody(party):
    party("edit Aude --encounter Meute")
    party("edit 'Loup 1' --clear encounter")
    assert order(party) == PARTY


def test_renaming_follows_into_the_title_and_merges_nothing(party):
    party("add Rat --con 9 --encounter Cave")
    party("encounter start Meute")
    assert "already an encounter named “Cave”" in party.refused("encounter rename Meute cave")
    party("encounter rename Meute 'Les loups'")
    assert [each["name"] for each in party.json("encounter")["encounters"]] == ["Les loups", "Cave"]
    assert "Les loups" in party("show").splitlines()[0]
    party("encounter start les loups")


def test_deleting_takes_only_those_off_stage(party):
    party("enter 'Loup 2'")
    party("encounter delete Meute")
    assert (list(cast(party)), party.json("encounter")) == ([*PARTY, "Loup 2"], {"encounters": []})


def test_resizing_adds_unhurt_copies_and_takes_the_last_that_wait(party):
    party("edit 'Loup 3' --hp 5")
    party("encounter resize Meute loup 5")
    wolves = {name: (each["hp"], each["on_stage"]) for name, each in cast(party).items() if name > "L"}
    assert wolves == {f"Loup {n}": (5 if n == 3 else 26, False) for n in range(1, 6)}
    party("enter 'Loup 4'")
    party("encounter resize Meute loup 2")
    assert list(cast(party)) == [*PARTY, "Loup 1", "Loup 4"]


def test_rest_passes_by_those_off_stage_unless_named(party):
    party("hit Aude 9 --at abdomen")
    party("hit Bastien 4 fire")
    party("bench Aude Bastien")
    party("rest 30")
    assert (cast(party)["Bastien"]["hp"], cast(party)["Aude"]["bleeding"]) == (35, 1)
    party("rest 30 Bastien")
    assert cast(party)["Bastien"]["hp"] == 39


@pytest.mark.parametrize(
    "line",
    [
        "staunch N",
        "heal N 1",
        "edit N --hp 3",
        "weapon N dent --skill 1 --damage 1",
        "effect N X",
        "ask N X",
        "show N",
    ],
)
def test_whatever_is_no_blow_works_off_stage(party, line):
    party(line.replace("N", "loup1"))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("hit Aude loup1 3", "enter"),
        ("attack Aude loup1", "Loup 1 is off stage"),
        ("attack loup1 Aude", "Loup 1 is off stage"),
        ("assault Aude loup1 --on Bastien", "Loup 1 is off stage"),
        ("assault Loup --on Bastien", "off stage"),
        ("finish loup1 tied", "Loup 1 is off stage"),
        ("order loup1", "must enter to have a place in the order"),
        ("order Loup", "must enter to have a place in the order"),
        ("order Aude Bastien au", "“Aude” is named twice"),
        ("order --initiative Aude=3 Aude=4", "“Aude” is named twice"),
        ("order --initiative Aude", "KEY=VALUE"),
        ("bench loup1", "Loup 1 is already off stage"),
        ("enter Aude Bastien", "Aude and Bastien are already on stage"),
        ("encounter start Muete", "Did you mean “Meute”?"),
        ("encounter start", "encounter start ENCOUNTER"),
        ("encounter end Meute", "encounter end"),
        ("encounter rename Meute ' '", "A name is needed"),
        ("encounter resize Meute Aude 2", "“Aude” is unknown"),
        ("encounter resize Meute Loup 1000", "at most 1000 characters"),
    ],
)
def test_a_refusal_gives_the_remedy(party, line, said):
    assert said in party.refused(line)


def test_an_empty_stage_and_an_empty_list_say_what_to_do(cli):
    cli("new")
    assert "start an encounter" in cli.refused("next")
    assert "add NPCs and name their encounter" in cli.refused("encounter start Meute")


def test_encounters_have_a_limit():
    with Campaign.in_memory() as campaign:
        rats = [{"name": f"Rat {n}", "con": 8, "encounter": f"Cave {n}"} for n in range(limits.ENCOUNTERS)]
        campaign.play("import", characters=rats)
        campaign.add("Chat", con=8, encounter="cave 7")
        with pytest.raises(BalafreError, match="at most 200 encounters"):
            campaign.play("edit", name="Chat", encounter="Grenier")
        assert len(campaign.encounters()) == limits.ENCOUNTERS


def test_copies_added_later_come_on_with_their_pack(party):
    for line in (
        "add Ysolde --con 9 --encounter Meute",
        "encounter resize Meute Loup 4",
        "encounter start Meute",
    ):
        party(line)
    assert order(party) == [*PARTY, *WOLVES, "Loup 4", "Ysolde"]


def test_the_log_spells_an_encounter_as_it_was_first_given(party):
    assert told(party, "add Ours --con 15 --encounter MEUTE") == "Ours waits off stage: Meute."


def test_an_import_tells_who_comes_on_and_who_waits():
    rows = [{"name": "Aude"}, {"name": "Rat", "encounter": "Cave"}, {"name": "Ours", "encounter": "Den"}]
    with Campaign.in_memory(lang="en") as campaign:
        report = campaign.play("import", characters=[row | {"con": 9} for row in rows])
    assert report.summary == "Aude joins the cast. Rat and Ours wait off stage: Cave and Den."


def play(cli, *lines):
    for line in lines:
        cli(line)


def test_only_the_conscious_count_and_with_none_it_must_be_renewed(party):
    play(party, "edit 'Loup 1' --state unconscious", "edit 'Loup 2' --state dead")
    assert "Unconscious: Loup 1\n  Dead: Loup 2" in party("encounter")
    play(party, "encounter resize Meute Loup 2", "encounter start Meute")
    assert order(party) == [*PARTY, "Loup 3", "Loup 4"]
    play(party, "hit 'Loup 3' 'Loup 4' 26 fire", "encounter end")
    assert "To make its members as new, renew it" in party.refused("encounter start Meute")
    (listed,) = party.json("encounter")["encounters"]
    assert (listed["standing"], listed["fought"]) == ([], True)


def test_renewing_makes_those_off_stage_as_they_were_prepared(party):
    play(party, "add Chef --con 9 --armour mail --hidden --encounter Meute", "edit 'Loup 1' --hidden")
    prepared = cast(party)
    play(party, "encounter start Meute", "reveal Chef 'Loup 1'", "hit Chef 15 slashing --at left-hand")
    play(party, "effect Chef Venin --lose 1", "hit 'Loup 1' 90 fire", "hit 'Loup 2' 2 fire")
    assert "End the fight first" in party.refused("encounter renew Meute")
    play(party, "encounter end --keep 'Loup 2'")
    assert told(party, "rencontre rejouer Meute").endswith("again: Loup 1, Loup 3 and Chef are as new.")
    renewed = cast(party)
    assert renewed.pop("Loup 2")["hp"] == prepared.pop("Loup 2")["hp"] - 2
    assert renewed == prepared
    assert "ambiguous" in party.refused("encounter ren Meute")


def test_a_copy_of_a_dead_member_is_as_that_one_began(party):
    play(party, "add Chef --con 9 --hidden --encounter Meute", "reveal Chef", "edit Chef --state dead")
    party("encounter resize Meute Chef 1")
    assert (cast(party)["Chef 2"]["state"], cast(party)["Chef 2"]["sheet"]["hidden"]) == ("conscious", True)


def test_prisoners_stay_helpless_and_may_be_taken_just_after_the_end(party):
    play(party, "encounter start Meute", "edit 'Loup 2' --gender feminine", "edit 'Loup 3' --state dead")
    assert "only a foe" in party.refused("encounter end --keep Aude")
    assert "is dead" in party.refused("encounter end --keep 'Loup 3'")
    party("encounter end")
    assert told(party, "encounter end --keep Loup", "fr") == "Loup 1 et Loup 2 restent sous bonne garde."
    assert order(party) == [*PARTY, "Loup 1", "Loup 2"]
    held = [effect for name in WOLVES for effect in cast(party)[name]["effects"]]
    assert [(each["name"], each["turns"], each["helpless"]) for each in held] == [
        ("Prisonnier", None, True),
        ("Prisonnière", None, True),
    ]


def test_clearing_the_dead_removes_no_member_and_no_hero(party):
    play(party, "encounter start Meute", "add Rat --con 3 --npc")
    assert "no dead NPCs" in party.refused("encounter clear")
    party("hit Aude 'Loup 1' Rat 200 fire")
    assert told(party, "encounter clear") == "The dead are cleared away: Loup 1 and Rat."
    assert (order(party), list(cast(party))) == ([*PARTY, "Loup 2", "Loup 3"], [*PARTY, *WOLVES])


def test_renewing_gives_back_what_was_taken(party):
    play(
        party,
        "add Chef --con 9 --armour plate --helmet mail --encounter Meute",
        "weapon Chef hache --skill 60 --damage 5",
    )
    prepared = cast(party)["Chef"]
    assert told(party, "donner chef Aude armure", "fr") == "Aude prend l’armure de Chef."
    play(party, "give Chef Aude casque", "give Chef Aude hac --skill 20", "encounter renew Meute")
    aude = cast(party)["Aude"]
    assert (aude["armour_pd"], aude["pieces"]["helmet"]["armour"]) == ({"plate": 35}, "mail")
    assert [(each["name"], each["skill"]) for each in aude["weapons"]] == [("hache", 20)]
    assert cast(party)["Chef"] == prepared
    assert "already has a weapon named “hache”" in party.refused("give Chef Aude hache")
    assert "cannot be both giver and taker" in party.refused("give Aude Aude armour")
    assert "Bastien has no armour to give" in party.refused("give Bastien Aude armour")


def test_only_a_foe_of_this_fight_can_be_kept(party):
    assert "Loup 1 is off stage" in party.refused("encounter end --keep Loup")
    play(party, "encounter start Meute", "encounter end", "enter 'Loup 1'", "encounter end --keep 'Loup 2'")
    play(party, "add Rat --con 3 --npc", "encounter end")
    assert "Loup 3 is off stage" in party.refused("encounter end --keep 'Loup 3'")
    assert told(party, "encounter end --keep Rat") == "Rat is taken prisoner."
