import pytest

from tests.table import Served
from tests.web.support import Inside


@pytest.fixture
def cast(cli):
    """Two players, an NPC and someone hidden."""
    cli("new")
    cli("add Aude --con 12 --armour mail-gambeson --skill 65 --damage 2d6+2 --type slashing")
    cli("add Bastien --con 10")
    cli("add Mordrec --con 14 --npc --armour plate --skill 70 --damage 2d8 --type slashing")
    cli("add Zéphyr --con 9 --npc --hidden")


@pytest.fixture
def table(cli, cast):
    """`cli` works on the same file."""
    with Served(cli.path) as served:
        yield served


@pytest.fixture
def inside(cli, cast):
    with Inside(cli.path) as served:
        yield served
