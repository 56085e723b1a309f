"""Armour: what it deflects, what it absorbs, how it wears."""

from fractions import Fraction

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.rules.character import Character
from balafre.rules.ruleset.model import WEAPON_TYPES, Armour, Rules
from balafre.rules.steps import Outcome, Step, step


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


def ced(rules: Rules, character: Character, kind: str | None) -> Fraction:
    """Against anything but a weapon's three types, armour deflects nothing."""
    sheet = character.sheet
    return suppleness(rules, character) + sheet.shield + sheet.ced_bonus + deflection(rules, character, kind)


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


def absorb(rules: Rules, character: Character, damage: int, kind: str) -> tuple[Character, int, list[Step]]:
    """Armour wears by one PD for each point it stops. Also returns the damage that gets through."""
    armour, row = character.sheet.armour, working_row(rules, character)
    if armour is None:
        return character, damage, []
    if row is None:
        return character, damage, [step(rules, character, "armour.broken.useless", armour=armour)]
    pieces = stopped_by(rules, character, damage, kind)
    if not any(pieces.values()):
        return character, damage, [step(rules, character, "armour.absorb.nothing", armour=armour)]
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
    return replace(character, wear=wear), damage, steps


def repair(rules: Rules, character: Character, points: int | None) -> Outcome:
    """Without `points` the repair is complete; with them, the outer layer is mended first."""
    if character.sheet.armour is None:
        raise Refusal("no-armour", name=character.name)
    full, wear, steps = full_pd(rules, character.sheet.armour), {}, []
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
