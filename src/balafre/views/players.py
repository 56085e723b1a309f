"""What players and the shared screen receive. No id or count here depends on a secret."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from balafre.campaign.state import State
from balafre.campaign.storage.store import Store
from balafre.rules import health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Step

Word = Literal["unhurt", "hurt", "down", "dead"]

_STORY_LENGTH = 8
_TOLD_RULES = ("health.", "body.", "blow.", "pools.", "wounds.", "bleeding.", "check.", "helpless.", "care.")
_TOLD_TOO = {
    "armour.absorb", "armour.worn", "armour.layers", "armour.broken", "armour.ignored", "armour.bypassed",
    "armour.bonus", "armour.repair", "gm.correction", "gm.overrule",
}  # fmt: skip


class Glimpse(Struct, frozen=True):
    """Someone else: a name and a word."""

    name: str
    word: Word


class Episode(Struct, frozen=True):
    """What one entry did to the player's own character."""

    turn: int
    steps: tuple[Step, ...]


def word_for(rules: Rules, character: Character) -> Word:
    state = health.state(rules, character)
    if state != "conscious":
        return "dead" if state == "dead" else "down"
    return "hurt" if character.lost or character.injuries or character.maimed else "unhurt"


def glimpses(state: State) -> dict[int, Glimpse]:
    return {
        key: Glimpse(character.name, word_for(state.rules, character))
        for key, character in state.cast.items()
        if not character.sheet.hidden
    }


def on_shared_screen(state: State) -> list[int]:
    """Those whose figure the whole table may see: the players' own characters."""
    return [key for key, each in state.cast.items() if not each.sheet.npc and not each.sheet.hidden]


def own_story(store: Store, key: int) -> tuple[Episode, ...]:
    """The latest things that happened to one character, newest first."""
    story: list[Episode] = []
    numbers = store.mentioning(key, count=_STORY_LENGTH * 2)
    while numbers:
        for number in numbers:
            marks = store.marks(number)
            if marks.undone or marks.voided_by:
                continue
            entry = store.entry(number)
            steps = tuple(_as_felt(step) for step in entry.steps if step.who == key and _is_told(step))
            if steps and entry.kind not in ("add", "import"):
                story.append(Episode(entry.turn, steps))
            if len(story) == _STORY_LENGTH:
                return tuple(story)
        numbers = store.mentioning(key, before=numbers[-1])
    return tuple(story)


def _is_told(step: Step) -> bool:
    """Not the attack roll, which shows the attacker's skill, nor the GM's notes."""
    return (step.rule.startswith(_TOLD_RULES) or step.rule in _TOLD_TOO) and step.form != "note"


def _as_felt(step: Step) -> Step:
    """A victim learns the damage, not the attacker's dice."""
    if (step.rule, step.form) == ("blow.damage", "rolled") or "dice" in step.values:
        felt = {name: value for name, value in step.values.items() if name not in ("dice", "faces")}
        return replace(step, form="given", values=felt, who=0)
    return replace(step, who=0)
