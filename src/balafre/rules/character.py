"""What is stored of a character: their sheet and what has happened to them. The rest is derived."""

from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from balafre.base.names import Named, fold
from balafre.base.numbers import ONE, ZERO
from balafre.rules.ruleset.model import HUMAN, WEAPON_TYPES, Body, Grade, Location, Rules

CheckKind = Literal["resistance", "constitution", "perception", "spl", "asked"]
# The fields of a sheet that hold armour: the suit, and the pieces that replace it on a part of the body.
Slot = Literal["armour", "helmet", "bracers", "greaves"]
SUIT: Slot = "armour"
PIECES: tuple[Slot, ...] = ("helmet", "bracers", "greaves")
BARE = "none"


class Weapon(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`hands` is `either`, `left`, `right`, `both` or `none`. `effect` is a preset, laid on whom it hurts.

    A named weapon has a skill and a damage. The sheet's own has no name, and may lack either.
    """

    name: str
    skill: int | None = None
    damage: str | None = None
    type: str | None = None
    hands: str = "either"
    effect: str | None = None


NO_WEAPON = Weapon("")


class Sheet(Struct, frozen=True, omit_defaults=True):
    """`rules.fields` describes each field. Among the `weapons`, the one with no name comes first.

    A piece is a row of the armour table, `BARE`, or `None` where the suit covers that part.
    """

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
    ally: bool = False
    encounter: str | None = None
    shield_arm: str | None = None
    gender: str | None = None
    memo: str | None = None
    weapons: tuple[Weapon, ...] = ()
    bloodless: bool = False
    painless: bool = False
    relentless: bool = False
    takes: tuple[tuple[str, Fraction], ...] = ()
    regenerates: int = 0
    helmet: str | None = None
    bracers: str | None = None
    greaves: str | None = None
    first_aid: int | None = None

    @property
    def own_weapon(self) -> Weapon:
        """The one with no name, which the fields `skill`, `damage` and `type` describe."""
        return self.weapons[0] if self.weapons and not self.weapons[0].name else NO_WEAPON

    @property
    def named_weapons(self) -> tuple[Weapon, ...]:
        return tuple(weapon for weapon in self.weapons if weapon.name)

    def with_own_weapon(self, **values: Any) -> "Sheet":
        """It goes once it has neither skill, damage nor type."""
        own = replace(self.own_weapon, **values)
        is_empty = (own.skill, own.damage, own.type) == (None, None, None)
        return replace(self, weapons=self.named_weapons if is_empty else (own, *self.named_weapons))

    @property
    def skill(self) -> int | None:
        return self.own_weapon.skill

    @property
    def damage(self) -> str | None:
        return self.own_weapon.damage

    @property
    def type(self) -> str | None:
        return self.own_weapon.type

    @property
    def has_pieces(self) -> bool:
        return bool(self.helmet or self.bracers or self.greaves)

    def factor(self, kind: str | None) -> Fraction:
        """By which damage of that type is multiplied. With no type, that of a weapon."""
        return dict(self.takes).get(kind or WEAPON_TYPES[0], ONE) if self.takes else ONE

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
    """It has `turns` ends of turn left, or `days` of rest, or lasts until lifted. `lose` and `gain` are dice.

    In `overtime`, its last end of turn brings no loss or gain. A preset that a weapon laid was named by
    nobody, so it has its `english` name too.
    """

    name: str
    turns: int | None = None
    ca: int = 0
    ced: int = 0
    penalty: int = 0
    lose: str | None = None
    gain: str | None = None
    helpless: bool = False
    type: str | None = None
    days: int | None = None
    overtime: bool = False
    english: str = ""

    @property
    def label(self) -> str | Named:
        """Its name, to be shown."""
        return Named(fr=self.name, en=self.english) if self.english else self.name

    @property
    def working_turns(self) -> int | None:
        """The ends of turn at which it still loses or gains; `None` until it is lifted."""
        return 0 if self.days else None if self.turns is None else self.turns - self.overtime

    def is_called(self, *names: str) -> bool:
        return not {fold(self.name), fold(self.english or self.name)}.isdisjoint(map(fold, names))


class Wound(Struct, frozen=True, omit_defaults=True):
    grade: Grade
    days_rested: int = 0


class Injury(Struct, frozen=True, omit_defaults=True):
    """One location: PV `lost` in the pools edition, `wounds` in the other.

    `turns_bled` are counted only where the rules have clotting.
    """

    lost: Fraction = ZERO
    wounds: tuple[Wound, ...] = ()
    staunched: bool = False
    turns_bled: int = 0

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
    # PD lost by armour, whether or not it is being worn, by `wear_key`.
    wear: dict[str, int] = {}
    checks: tuple[Check, ...] = ()
    fainted: bool = False
    dead: bool = False
    turns_suffocating: int = 0
    off_stage: bool = False
    effects: tuple[Effect, ...] = ()
    # Hurt this turn by a type that stops their regeneration.
    seared: bool = False
    # What an NPC has handed over, until their encounter is renewed; each weapon with its place in the list.
    given_armour: dict[Slot, str] = {}
    given_weapons: tuple[tuple[int, Weapon], ...] = ()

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

    def with_bandage(self, location: str, staunched: bool) -> "Character":
        """Either way, the count towards clotting starts again."""
        return self.with_injury(location, replace(self.injury(location), staunched=staunched, turns_bled=0))

    def owing(self, check: Check) -> "Character":
        return replace(self, checks=(*self.checks, check))


def wear_key(slot: Slot, row: str) -> str:
    return row if slot == SUIT else f"{slot}:{row}"


def body_of(rules: Rules, character: Character) -> Body:
    return rules.bodies[character.sheet.body]


def place_of(rules: Rules, character: Character, location: str) -> Location:
    return body_of(rules, character).locations[location]
