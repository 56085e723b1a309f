import pytest

from tests.in_play.support import Evening


@pytest.fixture
def evening():
    """Two players, an NPC and someone hidden."""
    with Evening.in_memory(lang="en") as campaign:
        campaign.add("Aude", con=12, armour="mail-gambeson", skill=65, damage="2d6+2", type="slashing")
        campaign.add("Bastien", con=10)
        campaign.add("Mordrec", con=14, npc=True, armour="plate", skill=70, damage="2d8", type="slashing")
        campaign.add("Zéphyr", con=9, npc=True, hidden=True)
        yield campaign
