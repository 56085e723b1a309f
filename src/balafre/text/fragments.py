"""A few words that steps, statuses and tables all need."""

from fractions import Fraction

from balafre.rules.health import PERCENT_PER_POINT
from balafre.rules.ruleset.model import Location
from balafre.text.language import Language, elides


def at_location(say: Language, place: object) -> str:
    """“ à la tête”, “ to the head”: with its leading space, and empty for no location."""
    if place is None:
        return ""
    name = say.value(place)
    if say.code == "en":
        return f" to the {name}"
    if elides(name):
        return f" à l’{name}"
    return f" à la {name}" if isinstance(place, Location) and place.feminine else f" au {name}"


def piece_name(say: Language, slot: str, armour: object) -> str:
    """« casque de plates »."""
    return say("status.piece", piece=slot, armour=say.value(armour))


def penalty_text(say: Language, percent: int) -> str:
    """On both scales: one point is 5%. A negative penalty is a bonus."""
    if not percent:
        return "0"
    return f"{say.value(Fraction(-percent, PERCENT_PER_POINT), '+')} / {say.value(-percent, '+%')}"
