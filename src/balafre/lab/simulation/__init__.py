"""Simulated fights. Nothing else needs Numba, so all the rest works where it cannot be installed."""

from balafre.base.refusal import Refusal

try:
    import numba  # noqa: F401
except (ImportError, OSError):
    raise Refusal("lab.error.no-numba") from None
