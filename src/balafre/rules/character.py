"""What is stored of a character: their sheet and what has happened to them. The rest is derived."""

from fractions import Fraction
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from balafre.base.numbers import ZERO
from balafre.rules.ruleset.model import HUMAN, Body, Grade, Location, Rules

CheckKind = Literal["resistance", "constitution", "perception", "spl", "asked"]


class Weapon(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`hands` is `either`, `left`, `right`, `both` or `none`.

    A named weapon has a skill and a damage. The sheet's own has no name, and may lack either.
    """

    name: str
    skill: int | None = None
    damage: str | None = None
    type: str | None = None
    hands: str = "either"


class Sheet(Struct, frozen=True, omit_defaults=True):
    """`rules.fields` describes each field."""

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
    ally: bool = False
    encounter: str | None = None
    shield_arm: str | None = None
    gender: str | None = None
    memo: str | None = None
    weapons: tuple[Weapon, ...] = ()

    @property
    def foe(self) -> bool:
        return self.npc and not self.ally

    @property
    def side(self) -> Literal["party", "foes"]:
        return "foes" if self.foe else "party"

    @property
    def feminine(self) -> bool:
        return self.gender == "feminine"


class Effect(Struct, frozen=True, omit_defaults=True):
    """`turns` are the ends of turn left, or `None` until it is lifted. `lose` and `gain` are dice."""

    name: str
    turns: int | None = None
    ca: int = 0
    ced: int = 0
    penalty: int = 0
    lose: str | None = None
    gain: str | None = None
    helpless: bool = False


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


class Check(Struct, frozen=True, omit_defaults=True):
    """An `asked` one has a `label` and perhaps a `skill`; if `on_sheet`, the label is a score's id."""

    kind: CheckKind
    # A factory, so that it is stored even when 0.
    penalty: int = field(default_factory=int)
    label: str = ""
    skill: int | None = None
    on_sheet: bool = False


UNHURT = Injury()


class Character(Struct, frozen=True, omit_defaults=True):
    sheet: Sheet
    lost: Fraction = ZERO
    injuries: dict[str, Injury] = {}
    # Locations lost for good, by an emptied pool or the GM's word. A critical wound's are derived.
    maimed: tuple[str, ...] = ()
    # PD lost by each piece of armour, whether or not it is being worn.
    wear: dict[str, int] = {}
    checks: tuple[Check, ...] = ()
    fainted: bool = False
    dead: bool = False
    turns_suffocating: int = 0
    off_stage: bool = False
    effects: tuple[Effect, ...] = ()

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


def body_of(rules: Rules, character: Character) -> Body:
    return rules.bodies[character.sheet.body]


def place_of(rules: Rules, character: Character, location: str) -> Location:
    return body_of(rules, character).locations[location]
