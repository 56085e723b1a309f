"""A campaign's fight, with its sides named in the reader's language."""

from collections.abc import Container

from balafre.campaign.stage import find_encounter
from balafre.campaign.state import State
from balafre.lab.scenario import Scenario, from_cast
from balafre.text.language import Language


def campaign_scenario(
    say: Language, state: State, typed: str | None, absent: Container[int] = (), *, joins: bool = False
) -> Scenario:
    """Against the encounter `typed`, or else the foes on stage; against both if it `joins` them."""
    encounter = None if typed is None else find_encounter(state, typed)
    cast = [character for key, character in state.cast.items() if key not in absent]
    return from_cast(state.rules, cast, say("lab.run.players"), say("lab.run.npcs"), encounter, joins=joins)
