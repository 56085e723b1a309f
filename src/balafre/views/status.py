"""One character with everything worked out: what the GM sees of anyone, and a player of their own."""

from fractions import Fraction
from typing import Any

from msgspec import Struct, to_builtins

from balafre.base.numbers import plain
from balafre.campaign.state import State
from balafre.rules import armour, bleeding, checks, health, sheets
from balafre.rules.character import Character, Sheet
from balafre.rules.ruleset.model import GRADES, WEAPON_TYPES, Body, Condition, Edition, Grade, Location, Rules


class Part(Struct, frozen=True):
    """`hp` and `max_hp` mean something in the pools edition, `wounds` in the other."""

    id: str
    place: Location
    share: Fraction
    hp: Fraction
    max_hp: Fraction
    wounds: dict[Grade, int]
    bleeding: int
    staunched: bool
    disabled: bool


class Waiting(Struct, frozen=True):
    """`target` is the highest die that passes, where the sheet has the score."""

    kind: str
    penalty: int
    target: int | None
    die: int


class Status(Struct, frozen=True):
    sheet: Sheet
    edition: Edition
    body: Body
    hp: Fraction
    max_hp: Fraction
    death_limit: Fraction
    state: health.State
    fainted: bool
    conditions: list[Condition]
    penalties: dict[str, int]
    movement: Fraction
    disabled: list[str]
    unusable_limbs: set[str]
    bleeding: Fraction
    dies_in: int | None
    checks: list[Waiting]
    ced: dict[str, Fraction]
    ca: dict[str, int]
    armour_pd: dict[str, int]
    armour_max_pd: dict[str, int]
    parts: dict[str, Part]

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def action_costs(self) -> dict[str, int | None]:
        """The penalty on a `mental` action, a `physical` one, and one with each limb; `None` if barred."""
        general, able = self.penalties["general"], "suffocating" not in self.conditions
        physical = general + self.penalties["physical"]
        costs: dict[str, int | None] = {"mental": general, "physical": physical if able else None}
        for limb in self.body.limbs:
            costs[limb] = (
                physical + self.penalties[limb] if able and limb not in self.unusable_limbs else None
            )
        return costs


def status_of(rules: Rules, character: Character) -> Status:
    sheet, body, row = character.sheet, health.body_of(rules, character), armour.working_row(rules, character)
    flows, disabled = bleeding.flows(rules, character), health.disabled(rules, character)
    parts = {
        key: Part(
            id=key,
            place=place,
            share=health.share(rules, character, key),
            hp=health.pool_left(rules, character, key),
            max_hp=health.pool(rules, character, key),
            wounds={grade: character.injury(key).count(grade) for grade in GRADES},
            bleeding=flows[key].points if key in flows else 0,
            staunched=character.injury(key).staunched,
            disabled=key in disabled,
        )
        for key, place in ({} if sheet.minor else body.locations).items()
    }
    return Status(
        sheet=sheet,
        edition=rules.edition,
        body=body,
        hp=health.hp(rules, character),
        max_hp=health.max_hp(rules, character),
        death_limit=health.death_limit(rules, character),
        state=health.state(rules, character),
        fainted=character.fainted,
        conditions=health.conditions(rules, character),
        penalties=health.penalties(rules, character),
        movement=health.movement(rules, character),
        disabled=disabled,
        unusable_limbs=health.unusable_limbs(rules, character),
        bleeding=bleeding.rate(rules, character),
        dies_in=bleeding.dies_in(rules, character),
        checks=[
            Waiting(check.kind, check.penalty, checks.target(character, check), rules.health.check_die)
            for check in character.checks
        ],
        ced={kind: armour.ced(rules, character, kind) for kind in WEAPON_TYPES},
        ca={kind: sheet.ca_bonus + (row.against(kind).ca if row else 0) for kind in WEAPON_TYPES},
        armour_pd=armour.pd_left(rules, character),
        armour_max_pd=armour.full_pd(rules, sheet.armour),
        parts=parts,
    )


def status_json(rules: Rules, status: Status) -> dict[str, Any]:
    pools = rules.edition == "pools"
    return {
        "name": status.name,
        "hp": plain(status.hp),
        "max_hp": plain(status.max_hp),
        "state": status.state,
        "conditions": status.conditions,
        "penalties": status.penalties,
        "movement": plain(status.movement),
        "disabled": status.disabled,
        "bleeding": plain(status.bleeding),
        "dies_in": status.dies_in,
        "checks": [{"kind": check.kind, "penalty": check.penalty} for check in status.checks],
        "ced": {kind: plain(value) for kind, value in status.ced.items()},
        "armour_pd": status.armour_pd,
        "locations": {
            key: {"hp": plain(part.hp), "max_hp": plain(part.max_hp)} if pools else part.wounds
            for key, part in status.parts.items()
        },
        "staunched": sorted(key for key, part in status.parts.items() if part.staunched),
        "sheet": to_builtins(sheets.as_recruit(rules, status.sheet)),
    }


def table_json(state: State, keys: list[int] | None = None) -> dict[str, Any]:
    """What `show --json` prints."""
    shown = [status_of(state.rules, each) for key, each in state.cast.items() if keys is None or key in keys]
    return {"turn": state.clock.turn, "characters": [status_json(state.rules, each) for each in shown]}
