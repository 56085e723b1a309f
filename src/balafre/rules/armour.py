"""Armour: what it deflects, what it absorbs, how it wears."""

from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from balafre.base.numbers import ZERO, multiple
from balafre.rules import allowed, health
from balafre.rules.character import BARE, PIECES, SUIT, Character, Sheet, Slot, wear_key
from balafre.rules.last_answer import remembered
from balafre.rules.ruleset.model import WEAPON_TYPES, Armour, Rules
from balafre.rules.steps import Outcome, Step, step


class Absorbed(NamedTuple):
    """What each unbroken layer of armour stops, then what the CA bonus stops, and what gets through."""

    pieces: dict[str, int]
    bonus: int
    through: int


def slot_at(rules: Rules, character: Character, location: str | None) -> Slot:
    """What covers a location: its piece if the sheet sets one, even to bare, and otherwise the suit."""
    sheet = character.sheet
    if location is None or sheet.minor or not sheet.has_pieces:
        return SUIT
    piece = health.body_of(rules, character).piece_for(location)
    return piece if piece and getattr(sheet, piece) else SUIT


def worn(sheet: Sheet, slot: Slot = SUIT) -> str | None:
    """The row of the armour table that is in that slot."""
    row: str | None = getattr(sheet, slot)
    return None if row == BARE else row


def full_pd(rules: Rules, armour: str | None) -> dict[str, int]:
    """The PD of each layer when new, the outer one first."""
    if armour is None:
        return {}
    return {layer: rules.armours[layer].pd or 0 for layer in rules.armours[armour].layers or (armour,)}


def pd_left(rules: Rules, character: Character, slot: Slot = SUIT) -> dict[str, int]:
    layers = full_pd(rules, worn(character.sheet, slot))
    return {layer: max(0, pd - character.wear.get(wear_key(slot, layer), 0)) for layer, pd in layers.items()}


def working_row(rules: Rules, character: Character, slot: Slot = SUIT) -> Armour | None:
    """The row of the table that applies: the armour's own, its one unbroken layer's, or none."""
    if (armour := worn(character.sheet, slot)) is None:
        return None
    left = pd_left(rules, character, slot)
    if not (holding := [layer for layer, pd in left.items() if pd]):
        return None
    return rules.armours[armour if len(holding) == len(left) else holding[0]]


def deflection(rules: Rules, character: Character, kind: str | None, slot: Slot = SUIT) -> int:
    row = working_row(rules, character, slot)
    return row.against(kind).deflection if row and kind in WEAPON_TYPES else 0


def suppleness(rules: Rules, character: Character) -> Fraction:
    """The SPL part of the CED. Only the suit hampers, even broken."""
    sheet = character.sheet
    hampering = rules.armours[sheet.armour].spl if sheet.armour else 0
    return multiple(rules.settings.spl_percent, sheet.spl_modifier + hampering)


def shield(rules: Rules, character: Character) -> int:
    """Carried on a named arm, it counts only while that arm has no disabled part."""
    sheet = character.sheet
    arms = health.body_of(rules, character).arms(sheet.shield_arm) if sheet.shield_arm else []
    return 0 if arms and health.unusable_limbs(rules, character).intersection(arms) else sheet.shield


def ced_parts(
    rules: Rules, character: Character, kind: str | None, slot: Slot = SUIT
) -> dict[str, int | Fraction]:
    """Against anything but a weapon's three types, armour deflects nothing."""
    return {
        "spl": suppleness(rules, character),
        "shield": shield(rules, character),
        "bonus": character.sheet.ced_bonus + sum(effect.ced for effect in character.effects),
        "deflection": deflection(rules, character, kind, slot),
    }


def ced(rules: Rules, character: Character, kind: str | None, slot: Slot = SUIT) -> Fraction:
    """What an attack meets now. Whoever cannot act dodges nothing, and has at most the armour's part."""
    return _dodge(rules, character) + deflection(rules, character, kind, slot)


@remembered
def _dodge(rules: Rules, character: Character) -> Fraction:
    """The CED without the armour's part."""
    total = Fraction(sum(ced_parts(rules, character, None).values()))
    return total if health.can_act(rules, character) else min(total, ZERO)


def ca_bonus(character: Character) -> int:
    return character.sheet.ca_bonus + sum(effect.ca for effect in character.effects)


def ca(rules: Rules, character: Character, kind: str, slot: Slot = SUIT) -> int:
    """The armour's CA against that type, and the bonus."""
    row = working_row(rules, character, slot)
    return ca_bonus(character) + (row.against(kind).ca if row else 0)


def absorption(
    rules: Rules, character: Character, damage: int, kind: str | None, slot: Slot = SUIT
) -> Absorbed:
    """Armour absorbs first, then the CA bonus, which also meets a blow of no `kind`: one that skips armour.

    >>> from balafre.rules.ruleset.loading import preset
    >>> aude = Character(Sheet("Aude", 12, "mail-gambeson", ca_bonus=1))
    >>> absorption(preset("pools"), aude, 7, "slashing")
    Absorbed(pieces={'mail': 1, 'gambeson': 1}, bonus=1, through=4)
    """
    pieces = stopped_by(rules, character, damage, kind, slot) if kind else {}
    left = damage - sum(pieces.values())
    bonus = min(left, ca_bonus(character))
    return Absorbed(pieces, bonus, left - bonus)


def stopped_by(
    rules: Rules, character: Character, damage: int, kind: str, slot: Slot = SUIT
) -> dict[str, int]:
    """What each unbroken layer stops. The inner one takes whatever is left of the row's CA."""
    row = working_row(rules, character, slot)
    if row is None:
        return {}
    holding = {layer: pd for layer, pd in pd_left(rules, character, slot).items() if pd}
    allowance, stopped = min(damage, row.against(kind).ca), {}
    for rank, (layer, pd) in enumerate(holding.items(), 1):
        own = allowance if rank == len(holding) else rules.armours[layer].against(kind).ca
        stopped[layer] = min(allowance, own, pd)
        allowance -= stopped[layer]
    return stopped


def type_matters(rules: Rules, character: Character, damage: int, slot: Slot = SUIT) -> bool:
    first, *others = (stopped_by(rules, character, damage, kind, slot) for kind in WEAPON_TYPES)
    return any(other != first for other in others)


def told(rules: Rules, character: Character, key: str, slot: Slot, armour: str, **values: int) -> Step:
    """A step about the suit, or about a piece, which it then names."""
    piece = {} if slot == SUIT else {"piece": slot}
    return step(rules, character, key, armour=armour, **piece, **values)


def wear_out(
    rules: Rules, character: Character, damage: int, kind: str, layers: dict[str, int], slot: Slot = SUIT
) -> Outcome:
    """Armour wears by one PD for each point that its `layers` stopped."""
    armour, row = worn(character.sheet, slot), working_row(rules, character, slot)
    if armour is None:
        return character, []
    if row is None:
        return character, [told(rules, character, "armour.broken.useless", slot, armour)]
    if not any(layers.values()):
        return character, [told(rules, character, "armour.absorb.nothing", slot, armour)]
    left, steps, wear = pd_left(rules, character, slot), [], dict(character.wear)
    for layer, stopped in layers.items():
        if not stopped:
            continue
        key = "armour.absorb.stopped"
        if len(layers) > 1:
            key = "armour.layers.stopped"
        elif stopped < min(damage, row.against(kind).ca):
            key = "armour.worn.stopped"
        values = {"stopped": stopped, "damage": damage, "through": damage - stopped}
        pd = {"before": left[layer], "after": left[layer] - stopped}
        steps.append(told(rules, character, key, slot, layer, **values, **pd))
        if stopped == left[layer]:
            steps.append(told(rules, character, "armour.broken.breaks", slot, layer))
        wear[wear_key(slot, layer)] = wear.get(wear_key(slot, layer), 0) + stopped
        damage -= stopped
    return replace(character, wear=wear), steps


def with_pd(rules: Rules, character: Character, slot: Slot, layer: str, pd: int) -> Character:
    wear = character.wear | {wear_key(slot, layer): (rules.armours[layer].pd or 0) - pd}
    return replace(character, wear={key: lost for key, lost in wear.items() if lost})


def repair(rules: Rules, character: Character, points: int | None) -> Outcome:
    """Without `points` it is complete; with them, the suit's outer layer comes first, and pieces last."""
    allowed.require(rules, character, "repair")
    after, steps = character, []
    for slot in (SUIT, *PIECES):
        for layer, left in pd_left(rules, character, slot).items():
            missing = (rules.armours[layer].pd or 0) - left
            mended = missing if points is None else min(missing, points)
            points = None if points is None else points - mended
            after = with_pd(rules, after, slot, layer, left + mended)
            if mended:
                pd = {"before": left, "after": left + mended}
                steps.append(told(rules, character, "armour.repair.mended", slot, layer, **pd))
    return after, steps or [step(rules, character, "armour.repair.idle")]
