import pytest


@pytest.fixture
def tough(cli):
    """A campaign whose one character can take any number of 1-point falls."""
    cli("new")
    cli("add A --con 100000")
    return cli
