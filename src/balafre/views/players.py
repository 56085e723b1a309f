"""What players and the shared screen know of the others. No id, gap or count here depends on a secret."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.rules import health
from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.model import Location, Rules

Word = Literal["unhurt", "hurt", "down", "dead"]


class PublicCharacter(Struct, frozen=True):
    """Someone on stage: a name, a word and the id of a body. `played` is for a player's character."""

    name: str
    word: Word
    feminine: bool
    played: bool
    body: str

    @property
    def standing(self) -> bool:
        return self.word in ("unhurt", "hurt")


class Lineup(Struct, frozen=True):
    """Those in sight, in order of play. The rest are names: `acting` and `next` are empty with no marker."""

    order: tuple[PublicCharacter, ...]
    acting: str = ""
    next: str = ""
    spent: tuple[str, ...] = ()


def in_sight(character: Character) -> bool:
    return not (character.sheet.hidden or character.off_stage)


def word_for(rules: Rules, character: Character) -> Word:
    state = health.state(rules, character)
    if state != "conscious":
        return "dead" if state == "dead" else "down"
    return "hurt" if character.lost or character.injuries or character.maimed else "unhurt"


def public_character(rules: Rules, character: Character) -> PublicCharacter:
    sheet = character.sheet
    return PublicCharacter(sheet.name, word_for(rules, character), sheet.feminine, not sheet.npc, sheet.body)


def bodies_of(rules: Rules, people: Iterable[PublicCharacter | Sheet]) -> dict[str, dict[str, Location]]:
    """The locations of each body that they have, by its id."""
    return {each.body: rules.bodies[each.body].locations for each in people}


def known_to(state: State, key: int) -> State:
    """Nobody is hidden from themselves."""
    own = state.cast.get(key)
    if own is None or not own.sheet.hidden:
        return state
    return replace(state, cast=state.cast | {key: replace(own, sheet=replace(own.sheet, hidden=False))})


def lineup(state: State, people: dict[int, PublicCharacter]) -> Lineup:
    """The next is the next one standing: passing over an NPC who is helpless would betray the effect."""
    keys, marked = stage.visible_order(state), stage.visible_acting(state)
    others = [key for key in keys if key != marked and people[key].standing]
    spent = _seen_to_have_played(state, keys[keys.index(marked) :] if marked else [])
    following = next((key for key in others if key not in spent), next(iter(others), None))
    return Lineup(
        tuple(people[key] for key in keys),
        people[marked].name if marked else "",
        people[following].name if marked and following else "",
        tuple(people[key].name for key in others if key in spent),
    )


def _seen_to_have_played(state: State, from_the_marker: list[int]) -> set[int]:
    """Whoever was passed over on the way to someone hidden would give that one away."""
    now = state.stage
    if not now.had or now.had[-1] in from_the_marker:
        return set(now.spent)
    return set(now.spent) - {
        key for key in from_the_marker if key not in now.had and not stage.may_get_the_go(state, key)
    }
