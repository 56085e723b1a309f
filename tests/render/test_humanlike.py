"""A house table keeps the human's silhouette wherever that cannot mislead."""

import pytest
from msgspec.structs import replace

from balafre.render.humanlike import silhouette_for
from balafre.render.silhouette import HUMAN
from balafre.rules.ruleset.loading import preset

BODIES = preset("pools").bodies
SEVEN = {
    "head": "head",
    "chest": "chest",
    "ventre": "abdomen",
    "left-upper-arm": "left-upper-arm",
    "bras-droit": "right-hand",
    "jambe-gauche": "left-thigh",
    "jambe-droite": "right-thigh",
}


def drawn(table):
    """Each location of `table` is placed as one of ours. Gives the outlines that it takes."""
    human = BODIES["human"]
    found = silhouette_for(
        replace(human, locations={key: human.locations[like] for key, like in table.items()})
    )
    return found and {
        key: " ".join(name for name, ours in HUMAN.shapes.items() if ours.outline in shape.outline)
        for key, shape in found.shapes.items()
    }


def test_each_outline_goes_to_one_location_of_its_own_limb():
    assert drawn(SEVEN | {"left-hand": "left-hand", "right-foot": "right-foot"}) == {
        "head": "head throat",
        "chest": "chest",
        "ventre": "abdomen",
        "left-upper-arm": "left-shoulder left-upper-arm left-forearm",
        "left-hand": "left-hand",
        "bras-droit": "right-shoulder right-upper-arm right-forearm right-hand",
        "jambe-gauche": "left-thigh left-shin left-foot",
        "jambe-droite": "right-thigh right-shin",
        "right-foot": "right-foot",
    }
    assert silhouette_for(BODIES["human"]) == HUMAN


@pytest.mark.parametrize(
    "table",
    [
        SEVEN | {"genou-droit": "right-shin"},
        SEVEN | {"abdomen": "abdomen"},
        {key: like for key, like in SEVEN.items() if key != "head"},
    ],
    ids=["which is above", "no outline left", "no head"],
)
def test_a_table_that_the_outlines_would_misplace_has_none(table):
    assert drawn(table) is None


def test_nor_has_any_beast():
    assert [name for name, body in BODIES.items() if silhouette_for(body)] == ["human"]
