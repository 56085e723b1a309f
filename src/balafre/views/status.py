"""One character with everything worked out: what the GM sees of anyone, and a player of their own."""

from fractions import Fraction
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict

from balafre.base.numbers import ZERO, multiple, plain
from balafre.base.refusal import Refusal
from balafre.campaign.state import State
from balafre.rules import (
    allowed,
    armour,
    attack,
    bleeding,
    care,
    checks,
    countdown,
    health,
    pools,
    rest,
    sheets,
)
from balafre.rules.character import PIECES, SUIT, UNHURT, Character, Check, Effect, Sheet, Slot, Weapon
from balafre.rules.fields import SeenBy
from balafre.rules.ruleset.model import (
    GRADES,
    WEAPON_TYPES,
    Armour,
    Body,
    Condition,
    Edition,
    Grade,
    Location,
    Preset,
    Rules,
)
from balafre.views import json_shapes
from balafre.views.goes import goes_json

_NO_WOUNDS = dict.fromkeys(GRADES, 0)


class Part(Struct, frozen=True):
    """`hp` and `max_hp` mean something in the pools edition, `wounds` in the other.

    `cover` is the armour that protects it now, from that `slot`; none where it is bare, or that is broken.
    """

    id: str
    place: Location
    share: Fraction
    hp: Fraction
    max_hp: Fraction
    wounds: dict[Grade, int]
    bleeding: int
    staunched: bool
    disabled: bool
    slot: Slot = SUIT
    cover: Armour | None = None


class Piece(Struct, frozen=True):
    """A helmet, bracers or greaves: `armour` is its `row`'s id, `ced` and `ca` what a blow meets there."""

    armour: str
    row: Armour
    pd: int
    max_pd: int
    ced: dict[str, Fraction]
    ca: dict[str, int]


class Waiting(Struct, frozen=True):
    """`target` is the highest die that passes, where there is a score. An asked check has a `name`."""

    kind: str
    penalty: int
    target: int | None
    die: int
    name: str = ""


class Status(Struct, frozen=True):
    """`weapons` have their chance against a CED of 0. `allowed` are the actions that a screen offers.

    `unusable_limbs` have a disabled part, and hold nothing; `lost_limbs` are disabled from the top.
    `bare_ced` and `bare_ca` are what a blow meets where nothing is worn.
    `first_aid` is their chance as a helper, if it takes a roll. A helper starts with `worst_bleeding`.
    """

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
    bare_ced: Fraction
    bare_ca: int
    armour_pd: dict[str, int]
    armour_max_pd: dict[str, int]
    parts: dict[str, Part]
    on_stage: bool
    can_act: bool
    action_costs: dict[str, int | None]
    lost_limbs: set[str]
    lost_parts: list[str]
    allowed: frozenset[allowed.Action]
    cannot_attack: Refusal | None
    weapons: list[attack.Option]
    effects: tuple[Effect, ...]
    dies_at_earliest: bool
    recovery_days: int | None
    needs_more_than_rest: bool
    suffocates_without_limit: bool
    pieces: dict[Slot, Piece]
    weapon_effects: dict[str, Preset]
    can_bandage: bool
    first_aid: int | None
    worst_bleeding: str | None

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def feminine(self) -> bool:
        return self.sheet.feminine


def waiting(rules: Rules, character: Character, check: Check) -> Waiting:
    target, die = checks.target(character, check), checks.die_of(rules, check)
    return Waiting(check.kind, check.penalty, target, die, check.label)


def _parts(rules: Rules, character: Character) -> dict[str, Part]:
    flows, disabled = bleeding.flows(rules, character), health.disabled(rules, character)
    sheet, parts, suit = character.sheet, {}, armour.working_row(rules, character)
    for key, place in health.body_of(rules, character).locations.items():
        slot = armour.slot_at(rules, character, key) if sheet.has_pieces else SUIT
        injury, size = character.injury(key), multiple(place.pool, sheet.score)
        is_hurt = injury is not UNHURT
        parts[key] = Part(
            id=key,
            place=place,
            share=health.share(rules, character, key) if is_hurt else ZERO,
            hp=pools.left(rules, character, key) if is_hurt else size,
            max_hp=size,
            wounds={grade: injury.count(grade) for grade in GRADES} if injury.wounds else _NO_WOUNDS,
            bleeding=flows[key].points if key in flows else 0,
            staunched=injury.staunched,
            disabled=key in disabled,
            slot=slot,
            cover=suit if slot == SUIT else armour.working_row(rules, character, slot),
        )
    return parts


def _piece(rules: Rules, character: Character, slot: Slot, row: str) -> Piece:
    return Piece(
        armour=row,
        row=rules.armours[row],
        pd=armour.pd_left(rules, character, slot)[row],
        max_pd=armour.full_pd(rules, row)[row],
        ced={kind: armour.ced(rules, character, kind, slot) for kind in WEAPON_TYPES},
        ca={kind: armour.ca(rules, character, kind, slot) for kind in WEAPON_TYPES},
    )


def status_of(rules: Rules, character: Character, audience: SeenBy = "gm") -> Status:
    """Its sheet has only the fields that the `audience` may see."""
    sheet, body = character.sheet, health.body_of(rules, character)
    return Status(
        sheet=sheet if audience == "gm" else sheets.seen_by(sheet, audience),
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
        disabled=health.disabled(rules, character),
        unusable_limbs=health.unusable_limbs(rules, character),
        bleeding=bleeding.rate(rules, character),
        checks=[waiting(rules, character, check) for check in character.checks],
        ced={kind: armour.ced(rules, character, kind) for kind in WEAPON_TYPES},
        ca={kind: armour.ca(rules, character, kind) for kind in WEAPON_TYPES},
        bare_ced=armour.ced(rules, character, None),
        bare_ca=armour.ca_bonus(character),
        armour_pd=armour.pd_left(rules, character),
        armour_max_pd=armour.full_pd(rules, sheet.armour),
        parts={} if sheet.minor else _parts(rules, character),
        on_stage=not character.off_stage,
        can_act=health.can_act(rules, character),
        action_costs=health.action_costs(rules, character),
        lost_limbs=health.lost_limbs(rules, character),
        lost_parts=health.lost_parts(rules, character),
        allowed=allowed.offered(rules, character),
        cannot_attack=allowed.refusal(rules, character, "attack"),
        weapons=attack.options(rules, character, None),
        effects=character.effects,
        dies_at_earliest=bool(countdown.dice_a_turn(character)),
        recovery_days=rest.recovery_days(rules, character),
        needs_more_than_rest=rest.needs_more_than_rest(rules, character),
        suffocates_without_limit=bleeding.suffocates_without_limit(rules, character),
        pieces={
            slot: _piece(rules, character, slot, row) for slot in PIECES if (row := armour.worn(sheet, slot))
        },
        weapon_effects={each.effect: rules.effects[each.effect] for each in sheet.weapons if each.effect},
        can_bandage=allowed.helper_refusal(rules, character, "staunch") is None,
        first_aid=care.first_aid_chance(rules, character),
        worst_bleeding=care.worst_bleeding(rules, character),
        # Last, as it asks the rules about the future, and they remember only their last answers.
        dies_in=countdown.dies_in(rules, character),
    )


def status_json(rules: Rules, status: Status) -> json_shapes.Status:
    return {
        "name": status.name,
        "hp": plain(status.hp),
        "max_hp": plain(status.max_hp),
        "state": status.state,
        "conditions": list(status.conditions),
        "penalties": dict(status.penalties),
        "movement": plain(status.movement),
        "disabled": list(status.disabled),
        "bleeding": plain(status.bleeding),
        "dies_in": status.dies_in,
        "checks": [
            {"kind": check.kind, **({"name": check.name} if check.name else {}), "penalty": check.penalty}
            for check in status.checks
        ],
        "ced": {kind: plain(value) for kind, value in status.ced.items()},
        "armour_pd": status.armour_pd,
        "locations": {key: _part_json(rules, part) for key, part in status.parts.items()},
        "staunched": sorted(key for key, part in status.parts.items() if part.staunched),
        "sheet": _sheet_json(rules, status.sheet),
        "on_stage": status.on_stage,
        "side": status.sheet.side,
        "weapons": [_fields_json(weapon) for weapon in status.sheet.named_weapons],
        "effects": [_fields_json(effect) for effect in status.effects],
        "recovery_days": status.recovery_days,
        "pieces": {slot: {"armour": each.armour, "pd": each.pd} for slot, each in status.pieces.items()},
    }


def _sheet_json(rules: Rules, sheet: Sheet) -> dict[str, Any]:
    fields: dict[str, Any] = to_builtins(sheets.as_recruit(rules, sheet))
    return fields | ({"takes": {kind: plain(factor) for kind, factor in sheet.takes}} if sheet.takes else {})


def _fields_json(row: Weapon | Effect) -> dict[str, Any]:
    """A weapon's effect, and an effect's type and days, are there only if it has them.

    An effect that a weapon laid was named by nobody, so it goes by its English name.
    """
    fields = {key: value for key, value in asdict(row).items() if key not in ("overtime", "english")}
    if isinstance(row, Effect) and row.english:
        fields["name"] = row.english
    optional = ("effect",) if isinstance(row, Weapon) else ("type", "days")
    return {key: value for key, value in fields.items() if value is not None or key not in optional}


def _part_json(rules: Rules, part: Part) -> dict[str, float]:
    if rules.edition == "pools":
        return {"hp": plain(part.hp), "max_hp": plain(part.max_hp)}
    return {str(grade): count for grade, count in part.wounds.items()}


def table_json(state: State, keys: list[int] | None = None) -> json_shapes.Cast:
    """What `show --json` prints."""
    shown = [status_of(state.rules, each) for key, each in state.cast.items() if keys is None or key in keys]
    characters = [status_json(state.rules, each) for each in shown]
    return {"turn": state.clock.turn, "characters": characters, **goes_json(state)}
