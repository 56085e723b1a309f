"""From a form's fields to its command."""

from urllib.parse import urlencode

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign import commands as c
from balafre.campaign.state import State
from balafre.rules.character import Character, Sheet, Weapon
from balafre.rules.fields import SHEET_FIELDS
from balafre.rules.ruleset.loading import preset
from balafre.text.language import Language
from balafre.web.forms import Form, command_of
from balafre.web.pages import templates

BOW, KNIFE = Weapon("Bow", 70, "1d8", "piercing", "both"), Weapon("Knife", 50, "1d4")
OWN = Weapon("", 65, "2d6", "slashing")
SHEETS = (
    Sheet("Aude", 12, weapons=(OWN, BOW, KNIFE)),
    Sheet("Bastien", 10),
    *(Sheet(f"Wolf {number}", 8, npc=True) for number in (1, 2, 3)),
)
STATE = State(preset("pools"), {key: Character(sheet) for key, sheet in enumerate(SHEETS, 1)})


def read(kind, more=(), **fields):
    return command_of(Form(urlencode({"kind": kind, **dict(more), **fields}, doseq=True).encode()), STATE)


def rows(prefix, *weapons):
    return {
        f"{prefix}.{name}": [getattr(each, name) or "" for each in weapons]
        for name in Weapon.__struct_fields__
    }


def pairs(assault):
    return [(attack.attacker, attack.target) for attack in assault.attacks]


def test_a_command_laid_out_as_its_struct_needs_no_reader():
    assert read("reveal", who=[3, 4], hide="on") == c.Reveal(("Wolf 1", "Wolf 2"), hide=True)
    assert read("remove", who=2) == c.Remove("Bastien")
    assert read("repair", who=1, pd=" 4 ") == c.Repair("Aude", 4)
    assert read("ask", {"with": "legs"}, who="1,2", label="Climb", modifier="−10") == c.Ask(
        "Climb", ("Aude", "Bastien"), using="legs", modifier=-10
    )


def test_several_attackers_take_the_targets_in_turn_unless_aimed():
    spread = read("blow", attacker="3,4,5", who=[1, 2])
    assert pairs(spread) == [("Wolf 1", "Aude"), ("Wolf 2", "Bastien"), ("Wolf 3", "Aude")]
    aimed = read("blow", {"aim.3": 2}, attacker="3,4", who=[1, 2])
    assert pairs(aimed) == [("Wolf 1", "Bastien"), ("Wolf 2", "Bastien")]


def test_a_second_target_keeps_the_attacker_and_the_roll():
    assault = read("blow", attacker=1, who=[3, 4], roll=99, weapon="Bow")
    assert assault.attacks == tuple(
        c.Attack("Aude", wolf, "99", weapon="Bow") for wolf in ("Wolf 1", "Wolf 2")
    )


def test_a_blow_that_has_landed_is_the_attackers_with_the_weapon_on_show():
    assert read("blow", attacker=1, who=3, direct="on", damage=5, weapon="Bow") == c.Hit(
        ("Wolf 1",), "5", by="Aude", weapon="Bow"
    )
    assert read("blow", attacker=1, who=3, direct="on", damage=5).by == "Aude"


@pytest.mark.parametrize(
    ("fields", "penalty"),
    [({"penalty": "3"}, 3), ({"penalty": "−3"}, 3), ({"penalty": "-3"}, 3), ({"bonus": "3"}, -3), ({}, None)],
)
def test_a_penalty_is_one_whatever_its_sign(fields, penalty):
    assert read("finish", who=2, situation="asleep", **fields).penalty == penalty
    assert read("effect", who=2, label="Curse", **fields).penalty == penalty


def test_copies_share_their_initiative_and_blanks_are_left_out():
    typed = {"initiative.1": "12", "initiative.2": "", "initiative.3,4": "15,5"}
    assert read("initiative", typed).initiative == {"Aude": "12", "Wolf 1": "15,5", "Wolf 2": "15,5"}


def test_a_formula_fills_the_blanks_and_a_pack_rolls_once():
    typed = {"initiative.1": "12", "initiative.2": "", "initiative.3,4,5": "", "formula": "1d20"}
    assert read("initiative", typed).initiative == {"Aude": "12", "Bastien": "1d20", "Wolf": "1d20"}


def test_a_latecomer_s_number_moves_nobody_else():
    kept = {"initiative.1": "12", "was.initiative.1": "12", "initiative.2": "9", "was.initiative.2": ""}
    assert read("initiative", kept).initiative == {"Bastien": "9"}
    assert read("initiative", kept | {"was.initiative.2": "3"}).initiative == {"Aude": "12", "Bastien": "9"}


def test_days_pass_for_everyone_unless_some_are_asked_for():
    assert read("rest", days=3, who=1, pace="nursed") == c.Rest(3, pace="nursed")
    assert read("rest", days=3, who=1, some="on") == c.Rest(3, ("Aude",))


def test_both_needs_a_pool():
    assert read("heal", who=1, points="2d6", what="chest", both="on") == c.Heal(
        "Aude", "2d6", "chest", both=True
    )
    assert read("heal", who=1, points="2d6", what="", both="on") == c.Heal("Aude", "2d6")


def test_the_proposed_arm_counts_only_with_a_shield():
    assert read("add", name="Odile", con=9, shield_arm="left").shield_arm is None
    assert read("add", name="Odile", con=9, shield_arm="left", shield=15).shield_arm == "left"
    opened = {"was.shield_arm": "", "was.shield": "", "shield_arm": "left"}
    assert read("edit", opened, who=1, shield="") == c.Edit(name="Aude")
    assert read("edit", opened, who=1, shield=15) == c.Edit(name="Aude", shield=15, shield_arm="left")


def test_a_form_left_open_changes_only_the_weapons_that_were_touched():
    old_bow, axe = Weapon("Bow", 10, "1d8"), Weapon("Axe", 40, "1d10")
    assert read("edit", rows("was.weapons", old_bow) | rows("weapons", old_bow), who=1).weapons is None
    assert read("edit", rows("was.weapons", old_bow) | rows("weapons", old_bow, axe), who=1).weapons == (
        BOW,
        axe,
        OWN,
        KNIFE,
    )
    assert read("edit", rows("was.weapons", BOW, KNIFE), who=1).weapons == (OWN,)


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("ask", {"label": "Climb"}, "at least one"),
        ("effect", {"who": 1}, "A value is missing: label"),
        ("initiative", {"initiative.1": ""}, "at least one number"),
        ("initiative", {"initiative.9": "3"}, "no longer in play"),
        ("next", {"marked": 2}, "already moved the marker"),
        ("edit", {"who": 1, "weapons.skill": ["50", "60"]}, "Only one weapon can go without a name"),
        ("edit", {"who": 1, "weapons.name": "Axe", "weapons.skill": "good"}, "Axe: "),
    ],
)
def test_a_bad_form_names_its_cause(kind, fields, cause):
    with pytest.raises(Refusal) as refused:
        read(kind, fields)
    assert cause in Language("en").refusal(refused.value)


@pytest.mark.parametrize(("edition", "other"), [("pools", "ste"), ("wounds", "con")])
def test_the_sheet_s_form_has_a_control_for_every_field_of_the_table(edition, other):
    drawn = templates("fr").get_template("dialog-parts/sheet-form.html").module.sheet(preset(edition), {})
    missing = {key for key in SHEET_FIELDS if f'name="{key}"' not in drawn and f'name="{key}.' not in drawn}
    assert missing == {other, "skill", "damage", "type"}
    assert all(f'name="weapons.{key}"' in drawn for key in Weapon.__struct_fields__)
