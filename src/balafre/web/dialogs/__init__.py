"""What each of the GM's dialogs shows, beyond the table's state."""

from collections.abc import Callable
from typing import Any

from balafre.web.dialogs import after_fight, care, checks_and_effects, encounters
from balafre.web.dialogs.context import DialogContext, someone

CONTENTS: dict[str, Callable[[DialogContext], dict[str, Any]]] = {
    **dict.fromkeys(("overrule", "finish", "repair", "weapons", "memo"), someone),
    "edit": encounters.copies,
    "encounters": encounters.listed,
    "encounter": encounters.one,
    "initiative": encounters.initiative,
    "aftercare": after_fight.aftercare,
    "give": after_fight.give,
    "recap": after_fight.recap,
    "staunch": care.staunch,
    "heal": care.heal,
    "rest": care.rest,
    "effect": checks_and_effects.effect,
    "ask": checks_and_effects.ask,
}
