"""Tables, as people paste them on the Rules page."""

import re
from fractions import Fraction

import pytest

from balafre.base.refusal import Refusal
from balafre.rules.ruleset.loading import preset
from tests.web.rules.support import HUMAN, Page, changed

SEVEN = """\
Localisation\td100\tRéserve
Jambe droite\t1-20\t3
Jambe gauche\t21-40\t3
Abdomen\t41-55\t3
Poitrine\t56-60\t3,5
Bras droit\t61-75\t2
Bras gauche\t76-90\t2
Tête\t91-100\t2
"""
SEVEN_READ = [
    ("Jambe droite", (1, 20), 3, "right-leg"),
    ("Jambe gauche", (21, 40), 3, "left-leg"),
    ("Abdomen", (41, 55), 3, "trunk"),
    ("Poitrine", (56, 60), Fraction(7, 2), "trunk"),
    ("Bras droit", (61, 75), 2, "right-arm"),
    ("Bras gauche", (76, 90), 2, "left-arm"),
    ("Tête", (91, 100), 2, "head"),
]


def columns(*order):
    return "\n".join("\t".join(line.split("\t")[rank] for rank in order) for line in SEVEN.splitlines())


def share(ends):
    return f"{int(ends[2]) - int(ends[1]) + 1} %"


@pytest.mark.parametrize(
    "pasted",
    [
        SEVEN,
        SEVEN.partition("\n")[2],
        columns(1, 0, 2),
        columns(2, 0, 1).partition("\n")[2],
        "Notre table\t\t\n\t\t\n" + SEVEN.replace("\n", "\r\n") + "\t\t\n",
        "\t" + SEVEN.replace("\n", "\n\t"),
        SEVEN.replace("\t", ";").upper(),
        SEVEN.replace("1-20", "01 à 20")
        .replace("-100", "–00")
        .replace("\t3\n", "\t3 × CON\n")
        .replace("\t2\n", "\tx2\n"),
        SEVEN.replace("-", "\t").replace("d100", "De\tÀ"),
        SEVEN.replace("-", "\t").partition("\n")[2],
        SEVEN.replace("Localisation\td100\tRéserve", "Location\tRoll\tPool (× CON)"),
        SEVEN.replace("Localisation\td100\tRéserve", "Zone\t1D100\tPV"),
        "Table maison\tv2\n" + SEVEN + "Total\t\t18,5",
        SEVEN.replace("\t", " "),
        re.sub(r"(.*)\t(.*)-(.*)\t(.*)", r"\2 – \3 : \1 (x\4)", SEVEN.partition("\n")[2]),
        SEVEN.replace("3,5", "3.5").replace("\t", ","),
        re.sub(r"(?m)^(.+)\t(.+)\t(.+)", r"| **\1** | \2 | \3 |", SEVEN).replace(
            "\n", "\n|---|:--|--:|\n", 1
        ),
        "\n".join(map("\t".join, zip(*(line.split("\t") for line in SEVEN.splitlines()), strict=True))),
        SEVEN.replace("droite", "dte").replace("Bras droit", "Bras D.").replace("gauche", "(G)"),
        SEVEN.replace("1-20", "janv-20").replace("21-40", "21\u201140"),
        re.sub(r"\d+-", "", SEVEN),
        re.sub(r"-\d+", "", SEVEN).partition("\n")[2],
        re.sub(r"(\d+)-(\d+)", share, SEVEN),
        re.sub(r"(\d+)-(\d+)", lambda ends: f"{ends[0]}\t{share(ends)}", SEVEN).partition("\n")[2],
    ],
    ids=range(24),
)
def test_a_location_table_is_pasted_as_spreadsheets_give_it(pasted):
    page = Page()
    page.act("paste", HUMAN, pasted)
    assert (page.locations, page.view.left_out) == (SEVEN_READ, (HUMAN, []))
    places = page.rules.bodies["human"].locations
    assert [each.feminine for each in places.values()].count(True) == 4
    # The hurt keep their injuries wherever the name is one that the body had.
    assert {"head", "chest", "abdomen", "left-upper-arm"} < places.keys()


def test_a_pasted_location_is_in_no_zone_until_something_says_which():
    page = Page(preset("wounds"))
    page.act("paste", HUMAN, "Cimier\t1-10\t\nCarcasse\t11-90\tTRONC\nPince\t91-100\tbras gauche")
    ((key, fault),) = page.faults.items()
    assert (page.draft.name_of(tuple(key.split(".")[:-1])), fault) == ("cimier", "Il faut une valeur.")
    assert [each[-1] for each in page.type(**{key: "head"}).locations] == ["head", "trunk", "left-arm"]


@pytest.mark.parametrize(
    "pasted",
    [
        "Os\t12 %\t1\t5\t0\t0\t2\t-1\t20\nCuir\t10\t0\t3\t1\t0\t1\t0\t12",
        "Armure;PD;SPL;Tranchant déflexion;CA tranchant;Perforant déflexion;Contondant CA\n"
        "Os;20;-1;12;1;5;2\ncuir;12;0;10;0;3;1",
        "\tTranchant\t\tPerforant\t\tContondant\t\t\t\nNom\tDéfl. %\tCA\tDéfl. %\tCA\tDéfl. %\tCA\tSPL\tPD\n"
        "Os\t12\t1\t5\t0\t0\t2\t-1\t20\nCuir\t10\t0\t3\t1\t0\t1\t0\t12",
        "\tCED/CA\tCED/CA\tCED/CA\n"
        "Armure\tcontre tranchant\tcontre perforant\tcontre contondant\tModif. SPL\tPD\n"
        "Gambison (matelassée)\t0%/0\t0%/0\t0%/2\t0\t5\nCuir\t10%/0\t3%/1\t0%/1\t0\t12 *\n"
        "Cotte de mailles et gambison\t22%/2\t10%/1\t8%/2\t-2\t---\nOs\t12%/1\t5%/0\t0%/2\t-1\t20",
        "Os 12%/1 5%/0 0%/2 −1 20\nCuir 10%/0 3%/1 0%/1 0 12",
    ],
    ids=["in order", "by title", "as on the page", "as in the game", "from a book"],
)
def test_pasted_armours_are_added_or_change_their_namesake(pasted):
    page = Page()
    page.act("paste", "armours", pasted)
    found = changed(page)
    bone = found.pop("armours.os")
    assert (bone.slashing.deflection, bone.slashing.ca, bone.blunt.ca, bone.spl, bone.pd) == (
        12,
        1,
        2,
        -1,
        20,
    )
    assert found == {"armours.leather.pd": 12}


def test_a_column_that_has_no_place_is_named():
    page = Page()
    page.act("paste", "armours", "Armure\tPrix\tPD\tCA\tNotes\nCuir\t30\t12\t4\tsouple")
    assert (changed(page), page.view.left_out) == (
        {"armours.leather.pd": 12},
        ("armours", ["Prix", "CA", "Notes"]),
    )


def test_a_part_s_name_says_its_zone_and_its_limb():
    page = Page()
    page.act("paste", HUMAN, "Crâne 1-10 2\nBody 11-50 3\nCoude droit 51-70 1\nL Knee 71-00 1")
    assert [each[-1] for each in page.locations] == ["head", "trunk", "right-arm", "left-leg"]


def test_an_empty_column_among_numbers_moves_none_of_them():
    page = Page()
    page.act("paste", "armours", "Os\t12\t\t5\t\t\t2\t-1\t20")
    bone = page.rules.armours["os"]
    assert (bone.slashing.ca, bone.piercing.deflection, bone.blunt.ca, bone.spl, bone.pd) == (0, 5, 2, -1, 20)


@pytest.mark.parametrize(
    ("pasted", "code"),
    [
        ("Tête", "nothing"),
        pytest.param("a\t" * 20_000 + "\na\t1" * 10_000, "too-many-rows", id="huge"),
        ("1-50\t2\n51-100\t3", "no-names"),
        ("Tête\t1-100\t2\t9", "too-wide"),
    ],
)
def test_what_cannot_be_placed_is_refused_with_its_cause(pasted, code):
    with pytest.raises(Refusal, match=code):
        Page().act("paste", HUMAN, pasted)
