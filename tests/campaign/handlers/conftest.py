import pytest


@pytest.fixture
def party(cli):
    """Aude, Bastien and Céleste on stage, 39 PV each; three wolves wait in the encounter Meute."""
    cli("new")
    for name in ("Aude", "Bastien", "Céleste"):
        cli(f"add {name} --con 12 --skill 100 --damage 5 --type blunt")
    cli("add Loup --con 8 --count 3 --skill 100 --damage 2 --encounter Meute")
    return cli
