"""The rules as a GM types them, without a server."""

from fractions import Fraction
from random import Random
from urllib.parse import urlencode

import pytest
from msgspec import json
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.rules.ruleset.loading import parse_rules, preset
from balafre.text.language import Language
from balafre.web.forms import Form, settings_of
from balafre.web.rules import d100, review
from balafre.web.rules.bodies import shown_body
from balafre.web.rules.checking import check
from balafre.web.rules.draft import RulesDraft
from balafre.web.rules.fields import Fields
from balafre.web.rules.shape import dotted, shape_at
from tests import cases
from tests.web.rules.support import HUMAN, Page, changed, values_of


@pytest.mark.parametrize("edition", ["pools", "wounds"])
@pytest.mark.parametrize("lang", ["fr", "en"])
def test_sending_every_field_back_as_it_is_changes_nothing(edition, lang):
    page = Page(preset(edition), lang)
    page.type(
        **{"health.hp_per_score": "13/4" if edition == "pools" else "1,0", "armours.plate.blunt.ca": " 2 "}
    )
    page.type(**{"armours.plate.blunt.ca": str(preset(edition).armours["plate"].blunt.ca), "name": "Nous"})
    assert (page.draft.size, changed(page)) == (1, {"name": "Nous"})


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("health.hp_per_score", "3,5", Fraction(7, 2)),
        ("armours.plate.slashing.deflection", "14 %", 14),
        ("armours.plate.spl", "−9", -9),
        ("armours.plate.slashing.ca", "", 0),
        ("settings.shock_threshold", "", None),
        ("settings.shock_threshold", "désactivé", None),
        ("settings.clotting", "3", 3),
        ("settings.bleeding", "quarters", "quarters"),
        ("health.usual_score", "4-18", (4, 18)),
        ("health.usual_score", "4 à 18", (4, 18)),
        (f"{HUMAN}.abdomen.fr", "bedaine", "bedaine"),
        ("effects.burning.lose", "2d6", "2d6"),
        ("effects.stunned.helpless", "", False),
        (f"{HUMAN}.left-hand.below", "", None),
    ],
)
def test_one_value_changes_one_key(key, typed, value):
    assert changed(Page().type(**{key: typed})) == {key: value}


def test_every_bad_value_is_named_at_its_field_and_stays_as_typed():
    typed = {
        "health.check_die": "vingt",
        "armours.plate.pd": "0",
        f"{HUMAN}.head.d100": "01-juil",
        "rest.hp_per_day": "",
    }
    page = Page().type(**typed, name="Nous")
    assert page.faults.keys() == typed.keys()
    assert ("« vingt »" in page.faults["health.check_die"], page.faults["rest.hp_per_day"]) == (
        True,
        "Il faut une valeur.",
    )
    assert {key: page.draft.at(tuple(key.split("."))) for key in typed} == typed
    with pytest.raises(Refusal, match="unfinished"):
        review.rules_of(page.draft)


@pytest.mark.parametrize(
    ("typed", "at", "said"),
    [
        ({"armours.plate.fr": "Cuir"}, "armours.plate", "désigne déjà « cuir »"),
        ({"armours.plate.pd": ""}, "armours.plate", "soit des PD"),
        ({"helpless.bound_penalty": "9"}, "helpless.bound_penalty", "de 3 à 7"),
        ({f"{HUMAN}.head.d100": "7+"}, f"{HUMAN}.head.d100", "Il faut un intervalle"),
        ({"health.usual_score": "20-3"}, "health.usual_score", "à l’envers"),
        ({"effects.poison.lose": "beaucoup"}, "effects.poison", "beaucoup"),
        ({f"{HUMAN}.head.d100": "1-5", f"{HUMAN}.right-foot.d100": "99"}, HUMAN, "pour 6–7 et 100"),
        ({f"{HUMAN}.head.d100": "1-9"}, HUMAN, "tête et gorge se chevauchent en 8–9"),
    ],
)
def test_values_that_do_not_go_together_are_named_in_the_gms_words(typed, at, said):
    ((key, fault),) = Page().type(**typed).faults.items()
    assert (key.startswith(at), said in fault) == (True, True), (key, fault)


def test_the_bar_has_each_gap_and_overlap():
    page = Page().type(**{f"{HUMAN}.head.d100": "3-9"})
    assert d100.stretches(page.draft, tuple(HUMAN.split(".")))[:4] == [
        (1, 2, ()),
        (3, 7, ("head",)),
        (8, 9, ("head", "throat")),
        (10, 10, ("throat",)),
    ]


def test_rows_are_added_copied_and_removed_with_no_id_to_invent():
    page = Page()
    scales, both = page.act("add", "armours"), page.act("copy", "armours.mail-gambeson")
    assert page.faults == {f"{scales}.fr": "Il faut un nom."}
    page.type(**{f"{scales}.fr": "Écailles de dragon", f"{scales}.pd": "60", f"{scales}.blunt.ca": "4"})
    page.type(**{f"{both}.fr": "Dragon doublé", f"{both}.layers": [scales.partition(".")[2], "gambeson"]})
    page.act("remove", "armours.ring")
    page.type(**{f"{page.act('copy', 'effects.poison')}.turns": "9"})
    armours, copy = page.rules.armours, page.rules.effects["poison-copie"]
    assert (armours["ecailles-de-dragon"].blunt.ca, armours["ecailles-de-dragon"].en) == (
        4,
        "Écailles de dragon",
    )
    assert (armours["dragon-double"].layers, "ring" in armours) == (("ecailles-de-dragon", "gambeson"), False)
    assert (copy.turns, copy.lose, copy.type, page.draft.size) == (9, "2", "poison", 4)


def test_a_copied_body_gains_a_limb_on_the_side_that_its_name_says():
    page = Page()
    body = page.act("copy", "bodies.human")
    limb = page.act("add", f"{body}.limbs")
    page.type(
        **{
            f"{body}.fr": "Ange",
            f"{limb}.fr": "Aile gauche",
            f"{limb}.role": "other",
            f"{body}.locations.chest.d100": "11-20",
        }
    )
    wing = page.act("add", f"{body}.locations")
    page.type(
        **{f"{wing}.fr": "Aile", f"{wing}.pool": "2", f"{wing}.zone": f"limb:{limb.rpartition('.')[2]}"}
    )
    place = page.rules.bodies["ange"].locations["aile"]
    assert (place.d100, place.zone, place.limb, list(changed(page))) == (
        (21, 28),
        "limb",
        "left-aile",
        ["bodies.ange"],
    )


def test_a_part_hangs_from_the_next_one_up_and_a_namesake_keeps_the_id():
    page = Page()
    page.act("remove", f"{HUMAN}.left-forearm")
    page.act("remove", f"{HUMAN}.throat")
    throat = page.act("add", HUMAN)
    page.type(
        **{
            f"{throat}.fr": "Gorge",
            f"{throat}.pool": "1",
            f"{throat}.zone": "head",
            f"{HUMAN}.right-upper-arm.d100": "55-62",
        }
    )
    places = page.rules.bodies["human"].locations
    assert (places["left-hand"].below, places["throat"].d100) == ("left-upper-arm", (8, 10))


@pytest.mark.parametrize(
    ("typed", "said"), [("", "Il faut une valeur"), ("désactivé", "« désactivé » n’est pas un nombre")]
)
def test_a_setting_of_any_page_is_refused_by_its_french_name(typed, said):
    with pytest.raises(Refusal) as refused:
        settings_of(Form(urlencode({"set.turn_seconds": typed, "was.set.turn_seconds": "10"}).encode()))
    message = Language("fr").refusal(refused.value)
    assert (message.startswith("Secondes par tour"), said in message) == (True, True), message


def test_a_draft_leaves_alone_what_has_changed_elsewhere_meanwhile():
    changes = json.encode(
        Page().type(**{"armours.plate.pd": "50", "armours.ring.pd": "7"}).draft.changes
    ).decode()
    later = parse_rules(b'extends = "pools"\nsettings.rounding = "up"\narmours.plate.spl = -9')
    page = Page(later)
    page.draft = RulesDraft(page.draft.say, later, changes)
    assert changed(page) == {"armours.plate.pd": 50, "armours.ring.pd": 7}


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_done_the_page_shows_and_the_entry_gives_what_it_showed(seed):
    dice, edition, not_shown = Random(seed), ("pools", "wounds")[seed % 2], ("wounds", "pools")[seed % 2]
    page, sound = Page(preset(edition)), 0
    for _ in range(cases(12, 60)):
        before, tables = page.draft.changes, list(page.draft.tables())
        table = dice.choice(tables)
        key = dice.choice([each for each in values_of(page.draft.document) if each[0] != not_shown])
        choices = list(Fields(page.draft, {}).choices(key)) or ["", "1", "2", "3-4", "0,5", "<b>", "on"]
        if dice.random() < 0.3 and page.draft.at(table):
            page.act(
                dice.choice(["copy", "remove"]), dotted((*table, dice.choice(list(page.draft.at(table)))))
            )
        else:
            page.type(**{dotted(key): dice.choice(choices)})
        drafted, faults = check(page.draft)
        shown_body(Fields(page.draft, faults), "".join(key[1:2]))
        assert all(shape_at(each) for each in faults)
        if drafted:
            sound += 1
            assert replace(page.rules, altered=()) == replace(drafted, altered=())
        else:
            page.draft = RulesDraft(page.draft.say, page.draft.in_force, json.encode(before).decode())
    assert sound > 3
