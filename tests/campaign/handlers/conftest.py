import pytest

from tests.prepared import prepared


@pytest.fixture
def party(cli):
    """Aude, Bastien and Céleste on stage, 39 PV each; three wolves wait in the encounter Meute."""
    heroes = (
        f"add {name} --con 12 --skill 100 --damage 5 --type blunt" for name in ("Aude", "Bastien", "Céleste")
    )
    return prepared(cli, *heroes, "add Loup --con 8 --count 3 --skill 100 --damage 2 --encounter Meute")
