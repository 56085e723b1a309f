"""Who is on stage, in what order, whose go it is, and which encounters wait."""

from collections.abc import Iterable

from balafre.base.names import Named, choose
from balafre.base.refusal import Refusal
from balafre.campaign.state import State
from balafre.rules import health
from balafre.rules.character import Character
from balafre.rules.terms import FIELDS

# The effect that `encounter end --keep` lays, by whether it is on a woman.
PRISONER = {False: Named(fr="Prisonnier", en="Prisoner"), True: Named(fr="Prisonnière", en="Prisoner")}
_PRISONER_LABELS = {label for named in PRISONER.values() for label in (named.fr, named.en)}


def order(state: State) -> list[int]:
    """Everyone on stage, the fallen included, in order of play."""
    present = {key: None for key, character in state.cast.items() if not character.off_stage}
    return [key for key in dict.fromkeys(state.stage.order) | present if key in present]


def acting(state: State) -> int | None:
    """The one marked, even if fallen since. Nobody before the first `next`, or once they have left."""
    stage = state.stage
    return stage.had[-1] if stage.had and not stage.left else None


def may_get_the_go(state: State, key: int) -> bool:
    return not state.cast[key].off_stage and health.can_act(state.rules, state.cast[key])


def with_a_go(state: State) -> list[int]:
    """Those who can act and have not yet played, in order of play."""
    played = set(state.stage.spent)
    return [key for key in order(state) if key not in played and may_get_the_go(state, key)]


def upcoming(state: State) -> int | None:
    """Whom `next` would mark in this turn; `None` if it would end the turn."""
    marked = acting(state)
    return next((key for key in with_a_go(state) if key != marked), None)


def spent(state: State) -> list[int]:
    """Those on stage who have had their go, in order of play."""
    played = set(state.stage.spent)
    return [key for key in order(state) if key in played]


def initiative(state: State) -> dict[int, int | float]:
    """In order of play, then those who have left the stage."""
    numbers = state.stage.initiative
    return {key: numbers[key] for key in (*order(state), *state.cast) if key in numbers}


def visible_order(state: State) -> list[int]:
    """The order as players see it, with no gap where someone hides."""
    return [key for key in order(state) if not state.cast[key].sheet.hidden]


def visible_acting(state: State) -> int | None:
    """While a hidden one acts: the last visible one to have had the marker, or else the first who has a go.

    It stays there if the hidden one then leaves, since a marker that vanished would give them away.
    """
    now, visible = state.stage, visible_order(state)
    if not now.had or (now.left and not now.unseen):
        return None
    earlier = now.had[:-1] if now.left else now.had
    if held := next((key for key in reversed(earlier) if key in visible), None):
        return held
    able = [key for key in visible if may_get_the_go(state, key)]
    return next((key for key in able if key not in now.spent), able[-1] if able else None)


def is_prisoner(character: Character) -> bool:
    return any(each.helpless and each.name in _PRISONER_LABELS for each in character.effects)


def fight_is_on(state: State) -> bool:
    """From its start, the first foe on stage or the first `next`, until it is ended or closed by a rest."""
    if state.stage.fighting or state.stage.had:
        return True
    return bool(fighting_foes(state) or set(_free_foes(state)).difference(state.appearances.last_foes))


def _free_foes(state: State) -> list[int]:
    return [key for key in order(state) if state.cast[key].sheet.foe and not is_prisoner(state.cast[key])]


def fighting_foes(state: State) -> list[int]:
    """On stage, conscious, and no prisoners."""
    return standing(state, _free_foes(state))


def _last_foes(state: State) -> list[int]:
    """The foes on stage, then those of the last fight who have left it."""
    gone = [key for key in state.appearances.last_foes if key in state.cast and state.cast[key].off_stage]
    return [key for key in (*order(state), *gone) if state.cast[key].sheet.foe]


def possible_prisoners(state: State) -> list[int]:
    return [key for key in _last_foes(state) if not state.cast[key].dead]


def fallen(state: State) -> list[int]:
    """The foes of this fight who can be searched: the dead, the unconscious and the prisoners."""
    foes = _last_foes(state)
    conscious = standing(state, foes)
    return [key for key in foes if key not in conscious or is_prisoner(state.cast[key])]


def dead_to_clear(state: State) -> list[int]:
    """The dead NPCs, but for those already folded away in their encounter."""
    dead = ((key, each) for key, each in state.cast.items() if each.dead and each.sheet.npc)
    return [key for key, each in dead if not (each.off_stage and each.sheet.encounter)]


def standing(state: State, members: Iterable[int]) -> list[int]:
    """The conscious, who alone count in an encounter."""
    return [key for key in members if health.state(state.rules, state.cast[key]) == "conscious"]


def has_been_fought(state: State, members: Iterable[int]) -> bool:
    """Whether one of an encounter's members has been on stage since it was prepared or renewed."""
    return not set(members).isdisjoint(state.appearances.fought)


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
