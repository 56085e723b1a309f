"""Traits, factors, weapons' effects, pieces and first aid, as people type them."""

from fractions import Fraction

import pytest

from balafre.rules.character import Sheet, Weapon
from tests.exchange.support import complaints, notes_of, sheets_of

BONES = Sheet(
    "Os",
    9,
    bloodless=True,
    relentless=True,
    takes=(("piercing", Fraction(1, 2)), ("fire", 2), ("poison", 0)),
    regenerates=3,
)
FANGS = Weapon("crochets", 55, "1d6", "piercing", effect="poison")


@pytest.mark.parametrize(
    "text",
    [
        "Exsangue;Insensible;Implacable;Subit;Régénère\nOs;9;oui;non;x;feu=2, perforant 0,5, poison ×0;3",
        "Bloodless;Relentless;Damage taken;Regeneration\nOs;9;yes;TRUE;fire x2, piercing: 1/2, poison=0;3",
        "Traits\nOs;9;Exsangue, implacable, feu ×2, perforant ½, immunisé au poison et régénère 3 PV/tour",
        'Traits;Immunities\nOs;9;"bloodless\nrelentless\nfire 2\npiercing 0.5\nregenerates 3";poison',
    ],
)
def test_traits_in_columns_or_in_one_cell(text):
    assert (sheets_of(f"Nom;CON;{text}"), notes_of(f"Nom;CON;{text}")) == ([BONES], [])


def test_a_temper_is_no_trait():
    text = "Nom;CON;Traits\nAude;12;têtue, loyale\n"
    assert sheets_of(text) == [Sheet("Aude", 12)]
    assert notes_of(text) == ["Column C (Traits) skipped: it holds no creature’s trait."]


@pytest.mark.parametrize(
    "text",
    [
        "Arme;Compétence;Dégâts;Type;Effet\nAragne;9;crochets;55;1d6;perforant;Poison",
        "Weapon 2;Skill 2;Damage 2;Type 2;Weapon 2 effect\nAragne;9;crochets;55;1d6;piercing;poison",
        "Armes\nAragne;9;crochets 55 % 1d6 perforant + poison",
        "Armes\nAragne;9;crochets (55 %, 1d6, perforant, effet : poison)",
    ],
)
def test_a_weapon_s_effect(text):
    assert sheets_of(f"Nom;CON;{text}")[0].weapons == (FANGS,)


def test_the_weapon_with_no_name_has_an_effect_too():
    (sheet,) = sheets_of("Nom;CON;Compétence;Dégâts;Effet\nFollet;4;50;1d4;en feu\n")
    assert sheet.weapons == (Weapon("", 50, "1d4", effect="burning"),)


def test_pieces_and_first_aid():
    assert sheets_of(
        "Nom;CON;Armure;Casque;Brassards;Jambières;Premiers soins\n"
        "Aude;12;plates;tête nue;-;Jambières de cuir;40 %\n"
        "Bo;9;;heaume de plates;aucun;non;\n"
    ) == [
        Sheet("Aude", 12, "plate", helmet="none", greaves="leather", first_aid=40),
        Sheet("Bo", 9, helmet="plate", bracers="none", greaves="none"),
    ]


@pytest.mark.parametrize(
    ("title", "cell", "cause"),
    [
        ("Subit", "glace=2", "“glace” is unknown"),
        ("Subit", "feu=-1", "out of range"),
        ("Subit", "feu=2, feu=0", "twice"),
        ("Traits", "exsangue, volant", "“volant” is not a trait"),
        ("Casque", "cotte de mailles et gambison", "layer"),
        ("Casque", "oui", "made of"),
        ("Brassards", "cuir", "no part"),
        ("Effet", "gel", "“gel” is unknown"),
    ],
)
def test_a_bad_cell_is_named(title, cell, cause):
    (found,) = complaints(f"Nom;CON;Corps;{title}\nAragne;9;araignée;{cell}\n")
    assert found.startswith(f"Row 2, column D ({title})")
    assert cause in found
