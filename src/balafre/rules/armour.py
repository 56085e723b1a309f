"""Armour: what it deflects, what it absorbs, how it wears."""

from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from balafre.rules import allowed, health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import WEAPON_TYPES, Armour, Rules
from balafre.rules.steps import Outcome, step


class Absorbed(NamedTuple):
    """What each unbroken piece of armour stops, then what the CA bonus stops, and what gets through."""

    pieces: dict[str, int]
    bonus: int
    through: int


def full_pd(rules: Rules, armour: str | None) -> dict[str, int]:
    """The PD of each piece when new, outer piece first."""
    if armour is None:
        return {}
    return {piece: rules.armours[piece].pd or 0 for piece in rules.armours[armour].layers or (armour,)}


def pd_left(rules: Rules, character: Character) -> dict[str, int]:
    pieces = full_pd(rules, character.sheet.armour)
    return {piece: max(0, pd - character.wear.get(piece, 0)) for piece, pd in pieces.items()}


def working_row(rules: Rules, character: Character) -> Armour | None:
    """The row of the table that applies: the armour's own, its one unbroken layer's, or none."""
    left = pd_left(rules, character)
    holding = [piece for piece, pd in left.items() if pd]
    if not holding or character.sheet.armour is None:
        return None
    return rules.armours[character.sheet.armour if len(holding) == len(left) else holding[0]]


def deflection(rules: Rules, character: Character, kind: str | None) -> int:
    row = working_row(rules, character)
    return row.against(kind).deflection if row and kind in WEAPON_TYPES else 0


def suppleness(rules: Rules, character: Character) -> Fraction:
    """The SPL part of the CED. Even broken armour hampers."""
    sheet = character.sheet
    hampering = rules.armours[sheet.armour].spl if sheet.armour else 0
    return (sheet.spl_modifier + hampering) * rules.settings.spl_percent


def shield(rules: Rules, character: Character) -> int:
    """Carried on a named arm, it counts only while that arm has no disabled part."""
    sheet = character.sheet
    arms = health.body_of(rules, character).arms(sheet.shield_arm) if sheet.shield_arm else []
    return 0 if arms and health.unusable_limbs(rules, character).intersection(arms) else sheet.shield


def ced_parts(rules: Rules, character: Character, kind: str | None) -> dict[str, int | Fraction]:
    """Against anything but a weapon's three types, armour deflects nothing."""
    return {
        "spl": suppleness(rules, character),
        "shield": shield(rules, character),
        "bonus": character.sheet.ced_bonus + sum(effect.ced for effect in character.effects),
        "deflection": deflection(rules, character, kind),
    }


def ced(rules: Rules, character: Character, kind: str | None) -> Fraction:
    """What an attack meets now. Whoever cannot act dodges nothing, and has at most the armour's part."""
    parts = ced_parts(rules, character, kind)
    total = Fraction(sum(parts.values()))
    return total if health.can_act(rules, character) else min(total, Fraction(parts["deflection"]))


def ca_bonus(character: Character) -> int:
    return character.sheet.ca_bonus + sum(effect.ca for effect in character.effects)


def ca(rules: Rules, character: Character, kind: str) -> int:
    """The armour's CA against that type, and the bonus."""
    row = working_row(rules, character)
    return ca_bonus(character) + (row.against(kind).ca if row else 0)


def absorption(rules: Rules, character: Character, damage: int, kind: str | None) -> Absorbed:
    """Armour absorbs first, then the CA bonus, which also meets a blow of no `kind`: one that skips armour.

    >>> from balafre.rules.character import Sheet
    >>> from balafre.rules.ruleset.loading import preset
    >>> aude = Character(Sheet("Aude", 12, "mail-gambeson", ca_bonus=1))
    >>> absorption(preset("pools"), aude, 7, "slashing")
    Absorbed(pieces={'mail': 1, 'gambeson': 1}, bonus=1, through=4)
    """
    pieces = stopped_by(rules, character, damage, kind) if kind else {}
    left = damage - sum(pieces.values())
    bonus = min(left, ca_bonus(character))
    return Absorbed(pieces, bonus, left - bonus)


def stopped_by(rules: Rules, character: Character, damage: int, kind: str) -> dict[str, int]:
    """What each unbroken piece stops. The inner layer takes whatever is left of the row's CA."""
    row = working_row(rules, character)
    if row is None:
        return {}
    holding = {piece: pd for piece, pd in pd_left(rules, character).items() if pd}
    allowance, stopped = min(damage, row.against(kind).ca), {}
    for rank, (piece, pd) in enumerate(holding.items(), 1):
        own = allowance if rank == len(holding) else rules.armours[piece].against(kind).ca
        stopped[piece] = min(allowance, own, pd)
        allowance -= stopped[piece]
    return stopped


def type_matters(rules: Rules, character: Character, damage: int) -> bool:
    first, *others = (stopped_by(rules, character, damage, kind) for kind in WEAPON_TYPES)
    return any(other != first for other in others)


def wear_out(rules: Rules, character: Character, damage: int, kind: str, pieces: dict[str, int]) -> Outcome:
    """Armour wears by one PD for each point that its `pieces` stopped."""
    armour, row = character.sheet.armour, working_row(rules, character)
    if armour is None:
        return character, []
    if row is None:
        return character, [step(rules, character, "armour.broken.useless", armour=armour)]
    if not any(pieces.values()):
        return character, [step(rules, character, "armour.absorb.nothing", armour=armour)]
    left, steps, wear = pd_left(rules, character), [], dict(character.wear)
    for piece, stopped in pieces.items():
        if not stopped:
            continue
        key = "armour.absorb.stopped"
        if len(pieces) > 1:
            key = "armour.layers.stopped"
        elif stopped < min(damage, row.against(kind).ca):
            key = "armour.worn.stopped"
        values = {"stopped": stopped, "damage": damage, "through": damage - stopped}
        pd = {"before": left[piece], "after": left[piece] - stopped}
        steps.append(step(rules, character, key, armour=piece, **values, **pd))
        if stopped == left[piece]:
            steps.append(step(rules, character, "armour.broken.breaks", armour=piece))
        wear[piece] = wear.get(piece, 0) + stopped
        damage -= stopped
    return replace(character, wear=wear), steps


def repair(rules: Rules, character: Character, points: int | None) -> Outcome:
    """Without `points` the repair is complete; with them, the outer layer is mended first."""
    allowed.require(rules, character, "repair")
    full, steps = full_pd(rules, character.sheet.armour), []
    wear = {piece: worn for piece, worn in character.wear.items() if piece not in full}
    for piece, left in pd_left(rules, character).items():
        missing = full[piece] - left
        mended = missing if points is None else min(missing, points)
        points = None if points is None else points - mended
        if mended < missing:
            wear[piece] = missing - mended
        if mended:
            pd = {"before": left, "after": left + mended}
            steps.append(step(rules, character, "armour.repair.mended", armour=piece, **pd))
    return replace(character, wear=wear), steps or [step(rules, character, "armour.repair.idle")]
