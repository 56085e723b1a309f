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
    "Player",
    "Report",
    "Simulation",
    "Status",
    "odds",
    "resolve_blow",
    "simulate",
]
_MODULES = {"BalafreError": "errors", "Player": "player"} | dict.fromkeys(
    ("Odds", "Simulation", "odds", "simulate"), "lab"
)

if TYPE_CHECKING:
    from balafre.library.campaign import Campaign, Report, Status, resolve_blow
    from balafre.library.errors import BalafreError
    from balafre.library.lab import Odds, Simulation, odds, simulate
    from balafre.library.player import Player
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"balafre.library.{_MODULES.get(name, 'campaign')}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
