"""The rules as a GM types and pastes them, without a server."""

from fractions import Fraction
from random import Random
from urllib.parse import urlencode

import pytest
from msgspec import json
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.rules.ruleset.loading import differences, parse_rules, preset
from balafre.text.language import Language
from balafre.web.forms import Form, settings_of
from balafre.web.forms.rules_draft import edit
from balafre.web.rules import d100, review
from balafre.web.rules.bodies import shown_body
from balafre.web.rules.checking import check
from balafre.web.rules.draft import RulesDraft
from balafre.web.rules.fields import Fields
from balafre.web.rules.shape import dotted, shape_at

HUMAN = "bodies.human.locations"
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


class Page:
    """Each edit goes through a form, and the draft through the text that the page keeps."""

    def __init__(self, rules=None, lang="fr"):
        self.draft = RulesDraft(Language(lang), rules or preset("pools"))

    def _send(self, **fields):
        self.view = edit(self.draft, Form(urlencode(fields, doseq=True).encode()))
        self.draft = RulesDraft(self.draft.say, self.draft.in_force, json.encode(self.draft.changes).decode())
        return self

    def type(self, **values):
        return self._send(typed=list(values), **values)

    def act(self, verb, key="", pasted=""):
        """Returns the key of the row that it adds, if any."""
        return self._send(act=f"{verb} {key}", pasted=pasted).view.focus.rpartition(".")[0]

    @property
    def faults(self):
        return {dotted(key): self.draft.say.refusal(each) for key, each in check(self.draft).faults.items()}

    @property
    def rules(self):
        """As the entry would leave them."""
        assert self.faults == {}
        return parse_rules(review.command_of(self.draft, {}).toml.encode())

    @property
    def locations(self):
        places = self.rules.bodies["human"].locations.values()
        return [(each.fr.capitalize(), each.d100, each.pool, each.limb or each.zone) for each in places]


def changed(page):
    return {
        each.key: each.value for each in differences(page.rules, page.draft.in_force) if each.key != "altered"
    }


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


def columns(*order):
    return "\n".join("\t".join(line.split("\t")[rank] for rank in order) for line in SEVEN.splitlines())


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
    ],
    ids=range(11),
)
def test_a_location_table_is_pasted_as_spreadsheets_give_it(pasted):
    page = Page()
    page.act("paste", HUMAN, pasted)
    assert page.locations == SEVEN_READ
    assert [each.feminine for each in page.rules.bodies["human"].locations.values()].count(True) == 4
    # The hurt keep their injuries wherever the name is one that the body had.
    assert {"head", "chest", "abdomen", "left-upper-arm"} < page.rules.bodies["human"].locations.keys()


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
    ],
    ids=["in order", "by title"],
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


def test_an_empty_column_among_numbers_moves_none_of_them():
    page = Page()
    page.act("paste", "armours", "Os\t12\t\t5\t\t\t2\t-1\t20")
    bone = page.rules.armours["os"]
    assert (bone.slashing.ca, bone.piercing.deflection, bone.blunt.ca, bone.spl, bone.pd) == (0, 5, 2, -1, 20)


@pytest.mark.parametrize(
    ("typed", "said"), [("", "Il faut une valeur"), ("désactivé", "« désactivé » n’est pas un nombre")]
)
def test_a_setting_of_any_page_is_refused_by_its_french_name(typed, said):
    with pytest.raises(Refusal) as refused:
        settings_of(Form(urlencode({"set.turn_seconds": typed, "was.set.turn_seconds": "10"}).encode()))
    message = Language("fr").refusal(refused.value)
    assert (message.startswith("Secondes par tour"), said in message) == (True, True), message


@pytest.mark.parametrize(
    ("pasted", "code"),
    [
        ("Tête", "nothing"),
        (SEVEN.replace("Réserve", "Prix"), "column"),
        ("1-50\t2\n51-100\t3", "no-names"),
        ("Tête\t1-100\t2\t9", "too-wide"),
    ],
)
def test_what_cannot_be_placed_is_refused_with_its_cause(pasted, code):
    with pytest.raises(Refusal, match=code):
        Page().act("paste", HUMAN, pasted)


def test_a_draft_leaves_alone_what_has_changed_elsewhere_meanwhile():
    changes = json.encode(
        Page().type(**{"armours.plate.pd": "50", "armours.ring.pd": "7"}).draft.changes
    ).decode()
    later = parse_rules(b'extends = "pools"\nsettings.rounding = "up"\narmours.plate.spl = -9')
    page = Page(later)
    page.draft = RulesDraft(page.draft.say, later, changes)
    assert changed(page) == {"armours.plate.pd": 50, "armours.ring.pd": 7}


def values_of(document, key=()):
    for name, part in document.items():
        yield from values_of(part, (*key, name)) if isinstance(part, dict) else [(*key, name)]


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_done_the_page_shows_and_the_entry_gives_what_it_showed(seed):
    dice, edition = Random(seed), ("pools", "wounds")[seed % 2]
    page, sound = Page(preset(edition)), 0
    for _ in range(20):
        before, tables = page.draft.changes, list(page.draft.tables())
        table, key = dice.choice(tables), dice.choice(list(values_of(page.draft.document)))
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
    assert sound > 5
