"""The table at one moment, and the entries that lead from one moment to the next."""

from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from balafre.base import limits
from balafre.campaign.commands import Command, kind_of
from balafre.rules.character import Character
from balafre.rules.dice import Roll
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Step


class Clock(Struct, frozen=True, omit_defaults=True):
    """`since` is the entry that began the fight."""

    turn: int = 1
    title: str = ""
    since: int = 0


class Stage(Struct, frozen=True, omit_defaults=True):
    """The order of play and its marker, by id. Read it through `campaign.stage`.

    Those on stage whom `order` leaves out follow it, as they arrived. `had` is who held the marker this turn,
    the present holder last. Once that one has left, `gap` is the place in the order where play resumes,
    and `unseen` whether they were hidden.
    """

    order: tuple[int, ...] = ()
    had: tuple[int, ...] = ()
    gap: int | None = None
    unseen: bool = False


class Cursor(Struct, frozen=True, omit_defaults=True):
    """The entry that `undo` would take back, and the undo that `redo` would; 0 for none."""

    undo: int = 0
    redo: int = 0


class Change(Struct, frozen=True, omit_defaults=True):
    """New values for whatever changed. A character or a departed name that is `None` is not there."""

    cast: dict[int, Character | None] = {}
    clock: Clock | None = None
    rules: Rules | None = None
    stage: Stage | None = None
    departed: dict[str, str | None] = {}


class State(Struct, frozen=True):
    """A character's id is never reused, and ids sort in the order of arrival. `head` is the last entry.

    `departed` has the names of those removed, by their folded form, until they are given again.
    """

    rules: Rules
    cast: dict[int, Character] = {}
    clock: Clock = Clock()
    head: int = 0
    cursor: Cursor = Cursor()
    stage: Stage = Stage()
    departed: dict[str, str] = {}

    def changed(self, change: Change) -> "State":
        cast = dict(self.cast)
        for key, character in change.cast.items():
            if character is None:
                cast.pop(key, None)
            else:
                cast[key] = character
        if not change.cast.keys() <= self.cast.keys():
            cast = dict(sorted(cast.items()))
        departed = self.departed
        if change.departed:
            departed = {key: name for key, name in (departed | change.departed).items() if name}
        return replace(
            self,
            cast=cast,
            clock=change.clock or self.clock,
            rules=change.rules or self.rules,
            stage=change.stage or self.stage,
            departed=departed,
        )

    def after(self, entry: "Transition") -> "State":
        return replace(self.changed(entry.after), head=entry.id, cursor=entry.cursor)

    def change_to(self, other: "State") -> Change:
        cast = {
            key: other.cast.get(key)
            for key in sorted(self.cast.keys() | other.cast.keys())
            if self.cast.get(key) is not other.cast.get(key) and self.cast.get(key) != other.cast.get(key)
        }
        same_rules = self.rules is other.rules or self.rules == other.rules
        names = () if self.departed is other.departed else self.departed.items() ^ other.departed.items()
        return Change(
            cast,
            None if self.clock == other.clock else other.clock,
            None if same_rules else other.rules,
            None if self.stage == other.stage else other.stage,
            {key: other.departed.get(key) for key, _ in sorted(names)},
        )


def arrived_by(key: int) -> int:
    """The entry that gave a character their id."""
    return key // limits.CHARACTERS


class Lost(Struct, frozen=True):
    """A later entry that a correction leaves without a point, and the refusal that says why."""

    entry: int
    code: str
    values: dict[str, Any] = {}


class Transition(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The part of an entry that loading needs. Applying it calls no rule."""

    id: int
    after: Change = Change()
    cursor: Cursor = Cursor()


class Entry(Transition, frozen=True, kw_only=True, omit_defaults=True):
    """`names` are those of the characters concerned, by id. `target` is the entry undone or corrected.

    A correction keeps the entries that it resolved again in `retold`, each decoded only when it is told.
    """

    command: Command
    time: str = ""
    turn: int = 1
    seed: int = 0
    dice: dict[str, Roll] = {}
    names: dict[int, str] = {}
    steps: tuple[Step, ...] = ()
    before: Change = Change()
    target: int = 0
    lost: tuple[Lost, ...] = ()
    regained: tuple[int, ...] = ()
    retold: dict[int, Raw] = {}

    @property
    def kind(self) -> str:
        return kind_of(self.command)
