"""The table at one moment, and the entries that lead from one moment to the next."""

from collections.abc import Iterable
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
    """`since` is the entry that began the fight, or the rest that closed the last one."""

    turn: int = 1
    title: str = ""
    since: int = 0
    day: int = 1


class Stage(Struct, frozen=True, omit_defaults=True):
    """The order of play, its marker and who has had their go, by id. Read it through `campaign.stage`.

    Those on stage whom `order` leaves out follow it, as they arrived. `had` is who held the marker this turn,
    the present holder last, unless that one has `left`; `unseen` is then whether they were hidden.
    `fighting` holds from the start of a fight until it is ended, or closed by a rest.
    """

    order: tuple[int, ...] = ()
    had: tuple[int, ...] = ()
    left: bool = False
    unseen: bool = False
    spent: tuple[int, ...] = ()
    initiative: dict[int, int | float] = {}
    fighting: bool = False


class Appearances(Struct, frozen=True, omit_defaults=True):
    """What renewing an encounter needs to know: who began `hidden`, and which members have `fought` since.

    `last_foes` are those done with, until the next fight or rest: taken off stage at its end or once dead,
    or left lying there by a rest.
    """

    hidden: tuple[int, ...] = ()
    fought: tuple[int, ...] = ()
    last_foes: tuple[int, ...] = ()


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
    appearances: Appearances | None = None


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
    appearances: Appearances = Appearances()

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
            appearances=change.appearances or self.appearances,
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
            None if self.appearances == other.appearances else other.appearances,
        )


def with_ids(ids: tuple[int, ...], more: Iterable[int] = (), less: Iterable[int] = ()) -> tuple[int, ...]:
    """A set of ids as it is stored: sorted, so that equal sets are equal."""
    return tuple(sorted({*ids, *more}.difference(less)))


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
    Those that now apply to fewer characters are `narrowed`, with the names left out.
    `passed` are those whom a `next` passed over. `format` is the one it was played in, 2 standing for 1 too.
    """

    command: Command
    format: int = 2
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
    narrowed: dict[int, tuple[str, ...]] = {}
    retold: dict[int, Raw] = {}
    passed: tuple[int, ...] = ()

    @property
    def kind(self) -> str:
        return kind_of(self.command)

    @property
    def is_old(self) -> bool:
        """Played before format 3, whose new rules it must not follow when it is resolved again."""
        return self.format < 3
