import os
from pathlib import Path

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parent.parent


def cases(quick, thorough):
    """How many random cases a test takes in `make test`, and in `make soak`."""
    return thorough if os.environ.get("BALAFRE_THOROUGH") else quick
