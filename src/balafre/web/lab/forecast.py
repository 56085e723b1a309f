"""What a change of rules would do to the heroes and to the prepared encounters."""

from typing import NamedTuple

from balafre.campaign.stage import encounters
from balafre.campaign.state import State
from balafre.lab.scenario import is_called, takes_part
from balafre.lab.yardsticks import USUAL_DAMAGE, USUAL_TYPE, usual_blow
from balafre.render.hosting import HOSTING
from balafre.text.lab.chances import percent
from balafre.text.language import Language

# Before the change, then after it.
Pair = tuple[str, str]


class Forecast(NamedTuple):
    """Each hero has their chances of being down and of dying; each encounter, the tickets of its badges."""

    blow: str
    heroes: list[tuple[str, Pair, Pair]]
    encounters: list[tuple[str, Pair]]


def _can_be_met(state: State, name: str) -> bool:
    foes = (each for each in state.cast.values() if each.sheet.foe and is_called(each, name))
    return any(takes_part(state.rules, each, name) for each in foes)


def forecast(say: Language, before: State, after: State) -> Forecast:
    heroes, prepared = [], []
    for key, hero in before.cast.items():
        if not hero.sheet.npc and not hero.dead:
            then, now = (usual_blow(state.rules, state.cast[key].sheet) for state in (before, after))
            down, fatal = ((percent(say, old), percent(say, new)) for old, new in zip(then, now, strict=True))
            heroes.append((hero.name, down, fatal))
    if heroes and HOSTING.installed:
        # The static site has no worker.
        from balafre.web.lab.dangers import ticket_for

        names = [name for name in encounters(before) if _can_be_met(before, name)]
        prepared = [(name, (ticket_for(before, name), ticket_for(after, name))) for name in names]
    blow = say(
        "lab.forecast.blow", damage=USUAL_DAMAGE[before.rules.edition], type=say.value(USUAL_TYPE, "type")
    )
    return Forecast(blow, heroes, prepared)
