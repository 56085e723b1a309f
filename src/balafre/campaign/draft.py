"""An entry while its command is being resolved."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from balafre.base.names import choose
from balafre.base.refusal import Refusal
from balafre.campaign.state import Entry, State
from balafre.rules.character import Character
from balafre.rules.dice import SeededRoller
from balafre.rules.steps import Outcome, Step
from balafre.rules.terms import FIELDS


def find(cast: Mapping[int, Character], typed: str) -> int:
    for key, character in cast.items():
        if character.name == typed:
            return key
    names = {key: character.name for key, character in cast.items()}
    return choose(typed, {key: [name] for key, name in names.items()}, names, FIELDS["character"])


class Draft:
    """With `recorded`, an old entry is resolved again: same dice, and the same people even if renamed."""

    def __init__(self, state: State, entry: int, seed: int, recorded: Entry | None = None) -> None:
        self.entry = entry
        self.recorded = recorded
        self.rules = state.rules
        self.clock = state.clock
        self.cast = dict(state.cast)
        self.roller = SeededRoller(seed, recorded.dice if recorded else None)
        self.names: dict[int, str] = {}
        self.steps: list[Step] = []
        self._start = state
        self._bound = {name: key for key, name in recorded.names.items()} if recorded else {}

    @property
    def state(self) -> State:
        return replace(self._start, rules=self.rules, cast=self.cast, clock=self.clock)

    def find(self, typed: str) -> int:
        key = self._bound.get(typed) or find(self.cast, typed)
        if key not in self.cast:
            raise Refusal("not-in-cast", name=typed)
        self.names[key] = self.cast[key].name
        return key

    def find_each(self, typed: Iterable[str]) -> list[int]:
        keys: list[int] = []
        for name in typed:
            if (key := self.find(name)) in keys:
                raise Refusal("named-twice", name=self.names[key])
            keys.append(key)
        return keys

    def keep(self, key: int, outcome: Outcome) -> None:
        character, steps = outcome
        if steps:
            self.names.setdefault(key, self.cast.get(key, character).name)
        self.cast[key] = character
        self.steps += [replace(step, who=key) for step in steps]
