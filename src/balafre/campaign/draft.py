"""An entry while its command is being resolved."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from balafre.base.names import choose, fold, numbered
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.state import Entry, State, with_ids
from balafre.rules.character import Character
from balafre.rules.dice import Dice, Roller, SeededRoller
from balafre.rules.steps import Outcome, Step
from balafre.rules.terms import FIELDS


def find(cast: Mapping[int, Character], typed: str, departed: Mapping[str, str] | None = None) -> int:
    """The exact name of someone who has `departed` is never taken for the start of another's."""
    for key, character in cast.items():
        if character.name == typed:
            return key
    names, wanted = {key: character.name for key, character in cast.items()}, fold(typed)
    if departed and wanted in departed and wanted not in map(fold, names.values()):
        raise Refusal("departed", name=departed[wanted])
    return choose(typed, {key: [name] for key, name in names.items()}, names, FIELDS["character"])


def find_in(state: State, typed: str) -> int:
    """The id of the character whom a user means."""
    return find(state.cast, typed, state.departed)


def find_among(seen: Mapping[int, Character], keys: Iterable[int], typed: str, state: State) -> int:
    """In the past, a name may have been given several times: it means the last of those `keys` to bear it."""
    bearers = {fold(seen[key].name): key for key in keys}
    return find({key: seen[key] for key in bearers.values()}, typed, state.departed)


def copies(state: State, typed: str, among: Iterable[int]) -> list[str]:
    """The names that `Loup` stands for, unless it is someone's own: `Loup 1` and `Loup 2`.

    With none of them `among` those given, it stands for the others, so that a refusal can name them.
    """
    wanted = fold(typed)
    if wanted in state.departed or any(fold(each.name) == wanted for each in state.cast.values()):
        return [typed]
    found = {key: each.name for key, each in state.cast.items() if fold(numbered(each.name)[0]) == wanted}
    return [found[key] for key in among if key in found] or list(found.values()) or [typed]


class OwnRolls:
    """One character's rolls, in an entry where several roll for the same purpose."""

    def __init__(self, roller: Roller, owner: object) -> None:
        self._roller = roller
        self._owner = owner

    def roll(self, purpose: str, dice: Dice) -> tuple[int, ...]:
        return self._roller.roll(f"{purpose}-{self._owner}", dice)


class Draft:
    """With `recorded`, an old entry is resolved again: same dice, and the same people even if renamed.

    The replay then also sets `ranks`, the location roll that belongs to each target of a blow, and `answers`:
    for each roll that a character made in a `checks` entry, where its check now waits (`None` if gone).
    It is `lenient` where the entry may apply to some of its characters only; the others are `left_out`.
    `amended` has the values that an amendment brought, which may still be as they were typed.
    """

    def __init__(self, state: State, entry: int, seed: int, recorded: Entry | None = None) -> None:
        self.entry = entry
        self.recorded = recorded
        self.rules = state.rules
        self.clock = state.clock
        self.stage = state.stage
        self.departed = state.departed
        self.appearances = state.appearances
        self.cast = dict(state.cast)
        self.roller = SeededRoller(seed, recorded.dice if recorded else None)
        self.ranks: dict[int, int] = {}
        self.answers: dict[int, list[int | None]] | None = None
        self.names: dict[int, str] = {}
        self.steps: list[Step] = []
        self.passed: tuple[int, ...] = ()
        self.amended: Collection[object] = ()
        self.lenient = False
        self.left_out: dict[str, Refusal] = {}
        self._start = state
        self._bound = {name: key for key, name in recorded.names.items()} if recorded else {}

    @property
    def state(self) -> State:
        return replace(
            self._start,
            rules=self.rules,
            cast=self.cast,
            clock=self.clock,
            stage=self.stage,
            departed=self.departed,
            appearances=self.appearances,
        )

    @property
    def is_old(self) -> bool:
        """Whether it resolves again an entry of format 1 or 2, which keeps the rules of play of its time."""
        return self.recorded is not None and self.recorded.is_old

    def has_played(self, key: int) -> bool:
        return key in self.stage.spent and not self.is_old

    def acts(self, keys: list[int]) -> None:
        """They act as one: their goes are spent if the one marked is among them."""
        if stage.acting(self._start) in keys:
            self.spend(keys)

    def spend(self, keys: Iterable[int]) -> None:
        self.stage = replace(self.stage, spent=with_ids(self.stage.spent, keys))

    @contextmanager
    def for_one(self, who: int | str) -> Iterator[None]:
        """Around the share of one character among several, who is left out if it no longer has a point."""
        told = len(self.steps)
        try:
            yield
        except Refusal as refusal:
            if not self.lenient:
                raise
            del self.steps[told:]
            self.left_out.setdefault(who if isinstance(who, str) else self.cast[who].name, refusal)

    def find(self, typed: str) -> int:
        key = self._bound.get(typed) or find(self.cast, typed, self.departed)
        if key not in self.cast:
            raise Refusal("not-in-cast", name=typed)
        return self.mention(key)

    def find_each(self, typed: Iterable[str]) -> list[int]:
        """Those who are not in the cast may be left out, but not all of them."""
        names, keys = list(typed), dict[int, None]()
        for name in names:
            with self.for_one(name):
                if (key := self.find(name)) in keys:
                    raise Refusal("named-twice", name=self.names[key])
                keys[key] = None
        if names and not keys:
            raise self.left_out[names[0]]
        return list(keys)

    def find_some(self, typed: Iterable[str]) -> list[int]:
        """At least one."""
        if keys := self.find_each(typed):
            return keys
        raise Refusal("nobody")

    def find_pair(self, first: str, second: str) -> tuple[int, int]:
        if (key := self.find(first)) == (other := self.find(second)):
            raise Refusal("named-twice", name=self.names[key])
        return key, other

    def must_be_the_same(self, label: str, found: str) -> None:
        """In the past, a label was already spelt out: it must not become the start of another."""
        if self.recorded and fold(label) != fold(found):
            raise Refusal("label-gone", name=label)

    def mention(self, key: int) -> int:
        self.names.setdefault(key, self.cast[key].name)
        return key

    def spelt(self, keys: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.names[key] for key in keys)

    def rolls_of(self, owner: object) -> Roller:
        """Each purpose ends in `-owner`, which is a character's id rather than a place that could shift."""
        return OwnRolls(self.roller, owner)

    def tell(self, key: int, told: Step) -> None:
        self.keep(key, (self.cast[key], [told]))

    def keep(self, key: int, outcome: Outcome) -> None:
        character, steps = outcome
        if steps:
            self.names.setdefault(key, self.cast.get(key, character).name)
        self.cast[key] = character
        self.steps += [replace(step, who=key) for step in steps]
