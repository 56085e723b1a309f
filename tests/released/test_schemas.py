"""Nothing stored changes shape without a new number: an older Balafre would erase what it does not know."""

import json

import pytest
from msgspec import Struct, defstruct

from tests.released.schemas import SNAPSHOT, shape, today, unnumbered

RECORDED = json.loads(SNAPSHOT.read_bytes())


@pytest.mark.parametrize("stored", RECORDED)
def test_what_is_stored_has_the_shape_of_its_number(stored):
    advice = "Raise its format and give it an upgrade; then run `python -m tests.released.schemas`."
    assert today()[stored] == RECORDED[stored], advice


def sheet(name, *fields):
    return shape(
        cast=defstruct("Cast", [("all", dict[int, defstruct(name, fields, bases=(Struct,)) | None])])
    )


@pytest.mark.parametrize(
    "fields",
    [
        [("spl", int, 0), ("luck", int, 0)],
        [("agility", int, 0)],
        [("spl", int | None, 0)],
        [("spl", int, 1)],
    ],
)
def test_any_change_to_a_nested_field_needs_a_higher_number_but_a_new_class_name_does_not(fields):
    old = {"cast": {"format": 3, "shape": sheet("Sheet", ("spl", int, 0))}}
    assert unnumbered(old, {"cast": {"format": 3, "shape": sheet("Sheet", *fields)}}) == ["cast"]
    assert unnumbered(old, {"cast": {"format": 4, "shape": sheet("Sheet", *fields)}}) == []
    assert unnumbered(old, {"cast": {"format": 3, "shape": sheet("Fiche", ("spl", int, 0))}}) == []
