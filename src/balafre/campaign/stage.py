"""Who is on stage, in what order, whose go it is, and which encounters wait."""

from balafre.base.names import choose
from balafre.base.refusal import Refusal
from balafre.campaign.state import State
from balafre.rules import health
from balafre.rules.terms import FIELDS


def order(state: State) -> list[int]:
    """Everyone on stage, the fallen included, in order of play."""
    present = {key: None for key, character in state.cast.items() if not character.off_stage}
    return [key for key in dict.fromkeys(state.stage.order) | present if key in present]


def acting(state: State) -> int | None:
    """The one marked, even if fallen since. Nobody before the first `next`, or once they have left."""
    stage = state.stage
    return stage.had[-1] if stage.had and stage.gap is None else None


def upcoming(state: State) -> int | None:
    """Whom `next` would mark in this turn; `None` if it would end the turn."""
    keys, marked = order(state), acting(state)
    start = keys.index(marked) + 1 if marked in keys else state.stage.gap or 0
    return next((key for key in keys[start:] if health.can_act(state.rules, state.cast[key])), None)


def visible_order(state: State) -> list[int]:
    """The order as players see it, with no gap where someone hides."""
    return [key for key in order(state) if not state.cast[key].sheet.hidden]


def visible_acting(state: State) -> int | None:
    """While a hidden one acts: the last visible one to have had the marker, or else the first who can act.

    It stays there if the hidden one then leaves, since a marker that vanished would give them away.
    """
    had, visible = state.stage.had, visible_order(state)
    if not had or (state.stage.gap is not None and not state.stage.unseen):
        return None
    earlier = had if state.stage.gap is None else had[:-1]
    able = (key for key in visible if health.can_act(state.rules, state.cast[key]))
    return next((key for key in reversed(earlier) if key in visible), None) or next(able, None)


def encounters(state: State) -> dict[str, list[int]]:
    """Each encounter's members, on stage or off, living or dead. An encounter lasts while it has one."""
    found: dict[str, list[int]] = {}
    for key, character in state.cast.items():
        if character.sheet.encounter:
            found.setdefault(character.sheet.encounter, []).append(key)
    return found


def find_encounter(state: State, typed: str) -> str:
    """The name of the encounter that a user means."""
    names = {name: name for name in encounters(state)}
    if not names:
        raise Refusal("no-encounters")
    return choose(typed, {name: [name] for name in names}, names, FIELDS["encounter"])
