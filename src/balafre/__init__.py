"""Health, wounds and armour for the role-playing game RinKaNou, by Xiloynaha and Tovarich.

What this module exports is promised for good. Everything else in the package is internal.
Each name is imported when first used, so that the command line pays for none of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "BalafreError",
    "Campaign",
    "Odds",
    "Report",
    "Simulation",
    "Status",
    "odds",
    "resolve_blow",
    "simulate",
]
_LAB = ("Odds", "Simulation", "odds", "simulate")

if TYPE_CHECKING:
    from balafre.library.campaign import BalafreError, Campaign, Report, Status, resolve_blow
    from balafre.library.lab import Odds, Simulation, odds, simulate
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"balafre.library.{'lab' if name in _LAB else 'campaign'}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
