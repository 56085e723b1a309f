"""What players and the shared screen know of the others. No id, gap or count here depends on a secret."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.rules import health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules

Word = Literal["unhurt", "hurt", "down", "dead"]


class PublicCharacter(Struct, frozen=True):
    """Someone on stage: a name and a word. `played` is for a player's character."""

    name: str
    word: Word
    feminine: bool
    played: bool

    @property
    def standing(self) -> bool:
        return self.word in ("unhurt", "hurt")


class Lineup(Struct, frozen=True):
    """Those in sight, in order of play. `acting` and `next` are names, and empty until there is a marker."""

    order: tuple[PublicCharacter, ...]
    acting: str = ""
    next: str = ""


def in_sight(character: Character) -> bool:
    return not (character.sheet.hidden or character.off_stage)


def word_for(rules: Rules, character: Character) -> Word:
    state = health.state(rules, character)
    if state != "conscious":
        return "dead" if state == "dead" else "down"
    return "hurt" if character.lost or character.injuries or character.maimed else "unhurt"


def public_character(rules: Rules, character: Character) -> PublicCharacter:
    sheet = character.sheet
    return PublicCharacter(sheet.name, word_for(rules, character), sheet.feminine, not sheet.npc)


def known_to(state: State, key: int) -> State:
    """Nobody is hidden from themselves."""
    own = state.cast.get(key)
    if own is None or not own.sheet.hidden:
        return state
    return replace(state, cast=state.cast | {key: replace(own, sheet=replace(own.sheet, hidden=False))})


def lineup(state: State, glimpses: dict[int, PublicCharacter]) -> Lineup:
    """The next is the next one standing: passing over an NPC who is helpless would betray the effect."""
    keys = stage.visible_order(state)
    order = tuple(glimpses[key] for key in keys)
    if (marked := stage.visible_acting(state)) is None:
        return Lineup(order)
    place = keys.index(marked)
    later = (each.name for each in (*order[place + 1 :], *order[:place]) if each.standing)
    return Lineup(order, order[place].name, next(later, ""))
