"""`make check-wheels`: every pinned dependency has a wheel for each system, so that nothing is compiled."""

import os
import re
import sys

from distribution.tools import CONSTRAINTS, ROOT, passed, uv

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# Each system, and the versions of Python on which it has the simulator.
SYSTEMS = {
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:3],
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
}
OLDEST_MACOS = "12.0"


def check(system: str, python: str) -> None:
    target = ("--python-platform", system, "--python-version", python, "--only-binary", ":all:")
    pins = uv(
        *("pip", "compile", *target, "--constraints", CONSTRAINTS, ROOT / "pyproject.toml"),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )
    numba = re.search(r"(?m)^numba==(\S+)", pins)
    if bool(numba) != (python in SYSTEMS[system]):
        sys.exit(f"{system}, Python {python}: Numba is {'not expected' if numba else 'missing'}.")
    passed(f"{system}, Python {python}: {f'Numba {numba[1]}' if numba else 'no simulator'}")


if __name__ == "__main__":
    for system in SYSTEMS:
        for python in PYTHONS:
            check(system, python)
