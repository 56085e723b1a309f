from fractions import Fraction
from typing import get_args, get_type_hints

import pytest
from msgspec.structs import asdict, replace

from balafre.base.refusal import Refusal
from balafre.rules import sheets
from balafre.rules.character import Sheet, Weapon
from balafre.rules.fields import OWN_WEAPON, SHEET_FIELDS, Field
from balafre.rules.ruleset.loading import preset
from balafre.rules.terms import FIELDS
from balafre.text.language import Language

TYPES = {"whole": int, "switch": bool, "text": str, "choice": str, "dice": str, "weapons": tuple[Weapon, ...]}


def test_the_typed_structs_have_the_tables_fields_with_its_types():
    def without_none(hint):
        return get_args(hint)[0] if type(None) in get_args(hint) else hint

    typed, stored = (
        {key: without_none(hint) for key, hint in get_type_hints(struct).items()}
        for struct in (sheets.SheetFields, Sheet)
    )
    assert (typed.pop("takes"), stored.pop("takes")) == (
        dict[str, int | float | str],
        tuple[tuple[str, Fraction], ...],
    )
    plain = [field for field in SHEET_FIELDS.values() if field.kind != "factors"]
    assert typed == {field.id: TYPES[field.kind] for field in plain}
    assert stored == {field.attribute: TYPES[field.kind] for field in plain if field.id not in OWN_WEAPON}


@pytest.mark.parametrize("field", SHEET_FIELDS.values(), ids=SHEET_FIELDS)
def test_a_field_has_what_its_kind_needs(field):
    assert FIELDS[field.id] == field.name
    assert (field.bounds != (0, 0)) == (field.kind in ("whole", "text"))
    if field.kind == "choice":
        assert sheets.choices(preset("pools"), field.id)
        assert Language("fr").has(f"step.gm.sheet.{'piece' if field.group == 'pieces' else field.id}")


def test_a_field_is_secret_unless_the_table_says_who_may_see_it():
    def shown(audience):
        return {key for key, value in asdict(sheets.seen_by(marked, audience)).items() if value == "marked"}

    marked = Sheet(**dict.fromkeys(Sheet.__struct_fields__, "marked"))
    assert shown("table") == {"name", "npc", "gender", "body"}
    assert {"hidden", "encounter", "memo"}.isdisjoint(shown("owner"))
    assert shown("gm") == set(Sheet.__struct_fields__) > shown("owner") > {"score", "weapons"}
    assert not Field("luck", "whole", "checks", FIELDS["die"]).is_seen_by("owner")


def test_scores_are_five_times_as_large_in_the_wounds_edition():
    small = sheets.Recruit(name="Loup", con=9, perception=14, skill=60)
    large = replace(small, con=None, ste=45, perception=70)
    assert sheets.converted(preset("wounds"), small) == large
    assert sheets.converted(preset("pools"), large) == small


def test_a_memo_keeps_its_lines():
    rules = preset("pools")
    assert sheets.check_field(rules, "memo", " Owes  30 crowns.\r\n\r\nLies. \n") == "Owes 30 crowns.\nLies."
    assert sheets.check_field(rules, "memo", " \n") is None
    for typed, code in (("ab\n" * 700, "too-long"), ("a\x1b[2J", "unprintable")):
        with pytest.raises(Refusal, match=code):
            sheets.check_field(rules, "memo", typed)
