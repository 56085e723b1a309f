"""What is stored of a character: their sheet and what has happened to them. The rest is derived."""

from fractions import Fraction
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from balafre.base.numbers import ZERO
from balafre.rules.ruleset.model import HUMAN, Grade

CheckKind = Literal["resistance", "constitution", "perception", "spl"]


class Sheet(Struct, frozen=True, omit_defaults=True):
    name: str
    score: int
    armour: str | None = None
    body: str = HUMAN
    npc: bool = False
    minor: bool = False
    hidden: bool = False
    spl_modifier: int = 0
    shield: int = 0
    ced_bonus: int = 0
    ca_bonus: int = 0
    resistance: int | None = None
    perception: int | None = None
    spl: int | None = None
    skill: int | None = None
    damage: str | None = None
    type: str | None = None


class Wound(Struct, frozen=True, omit_defaults=True):
    grade: Grade
    days_rested: int = 0


class Injury(Struct, frozen=True, omit_defaults=True):
    """One location: PV `lost` in the pools edition, `wounds` in the other."""

    lost: Fraction = ZERO
    wounds: tuple[Wound, ...] = ()
    staunched: bool = False

    def count(self, grade: Grade) -> int:
        return sum(wound.grade == grade for wound in self.wounds)


class Check(Struct, frozen=True):
    kind: CheckKind
    penalty: int = 0


UNHURT = Injury()


class Character(Struct, frozen=True, omit_defaults=True):
    sheet: Sheet
    lost: Fraction = ZERO
    injuries: dict[str, Injury] = {}
    # Locations lost for good, by an emptied pool or the GM's word. A critical wound's are derived.
    maimed: tuple[str, ...] = ()
    wear: dict[str, int] = {}
    checks: tuple[Check, ...] = ()
    fainted: bool = False
    dead: bool = False
    turns_suffocating: int = 0

    @property
    def name(self) -> str:
        return self.sheet.name

    def injury(self, location: str) -> Injury:
        return self.injuries.get(location, UNHURT)

    def with_injury(self, location: str, injury: Injury) -> "Character":
        """A location with nothing left to show is dropped, its bandage too."""
        injuries = self.injuries | {location: injury}
        if not injury.lost and not injury.wounds:
            del injuries[location]
        return replace(self, injuries=injuries)

    def owing(self, check: Check) -> "Character":
        return replace(self, checks=(*self.checks, check))
