"""Handing over armour and weapons, and making a foe as new, with what they handed over."""

from msgspec.structs import replace

from balafre.base.names import choose, fold
from balafre.base.refusal import Refusal
from balafre.rules import armour, sheets, weapons
from balafre.rules.character import BARE, PIECES, SUIT, Character, Slot, Weapon, wear_key
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, step
from balafre.rules.terms import FIELDS

NAMELESS = "weapon"
_SLOTS: dict[str, Slot] = {slot: slot for slot in (SUIT, *PIECES)}


def items(character: Character) -> list[str]:
    """What can be given: slots that hold armour, weapons' names, and `NAMELESS` for the one with none."""
    sheet = character.sheet
    worn = [key for key, slot in _SLOTS.items() if armour.worn(sheet, slot)]
    return worn + [weapon.name or NAMELESS for weapon in weapons.carried(sheet)]


def item_meant(character: Character, typed: str) -> str:
    """One of their `items`. A weapon's whole name comes before a word of ours."""
    named = {weapon.name: [weapon.name] for weapon in character.sheet.named_weapons}
    ours = {key: [key, FIELDS[key].fr, FIELDS[key].en, *FIELDS[key].aliases] for key in (*_SLOTS, NAMELESS)}
    held = items(character)
    shown = {key: key if key in named else FIELDS[key] for key in held}
    if not held:
        raise Refusal("nothing-to-give", name=character.name)
    for key, words in (*named.items(), *ours.items()):
        if fold(typed) in map(fold, words):
            if key not in held:
                raise Refusal(
                    "give-lacks", name=character.name, what=FIELDS[key], choices=list(shown.values())
                )
            return key
    return choose(typed, {key: (ours | named)[key] for key in held}, shown, FIELDS["item"])


def give(
    rules: Rules, giver: Character, taker: Character, item: str, skill: int | None = None
) -> tuple[Outcome, Outcome]:
    """What becomes of the giver, and of the taker. `skill` is the taker's with a weapon."""
    item = item_meant(giver, item)
    named = {weapon.name: weapon for weapon in giver.sheet.named_weapons}
    if item in named or item == NAMELESS:
        return _give_weapon(rules, giver, taker, named.get(item, giver.sheet.own_weapon), skill)
    if skill is not None:
        raise Refusal("give-skill")
    slot, outcomes = _SLOTS[item], []
    for character, other in ((giver, taker), (taker, giver)):
        after, row = _dressed(rules, character, other, slot), armour.worn(other.sheet, slot)
        sheets.must_have_arms(rules, after.sheet)
        pd = sum(armour.pd_left(rules, after, slot).values())
        told = armour.told(rules, after, "fight.loot.worn", slot, row, pd=pd) if row else None
        outcomes.append((after, [told or step(rules, after, "fight.loot.bare", field=slot)]))
    return outcomes[0], outcomes[1]


def _dressed(rules: Rules, character: Character, other: Character, slot: Slot) -> Character:
    """In what the other has in that slot, with its wear. Their own has gone, with its own."""
    had, has = armour.worn(character.sheet, slot), armour.worn(other.sheet, slot)
    gone = {wear_key(slot, layer) for layer in armour.full_pd(rules, had)}
    after = replace(
        character,
        sheet=replace(character.sheet, **{str(slot): has or (None if slot == SUIT else BARE)}),
        wear={key: lost for key, lost in character.wear.items() if key not in gone},
        given_armour=({slot: had} if had and character.sheet.npc else {}) | character.given_armour,
    )
    for layer, pd in armour.pd_left(rules, other, slot).items():
        after = armour.with_pd(rules, after, slot, layer, pd)
    return after


def _give_weapon(
    rules: Rules, giver: Character, taker: Character, weapon: Weapon, skill: int | None
) -> tuple[Outcome, Outcome]:
    if any(fold(held.name) == fold(weapon.name) for held in weapons.carried(taker.sheet)):
        raise Refusal(
            "give-held" if weapon.name else "give-held-nameless", name=taker.name, weapon=weapon.name
        )
    taken = weapon if skill is None else replace(weapon, skill=skill)
    kept = taker.sheet.weapons if weapon.name else taker.sheet.named_weapons
    armed = replace(
        taker, sheet=replace(taker.sheet, weapons=sheets.check_field(rules, "weapons", (*kept, taken)))
    )
    sheets.must_have_arms(rules, armed.sheet)
    held = giver.sheet.weapons
    given = (*giver.given_weapons, (held.index(weapon), weapon)) if giver.sheet.npc else ()
    left = replace(giver.sheet, weapons=tuple(each for each in held if each != weapon))
    disarmed = replace(giver, sheet=left, given_weapons=given)
    if weapon.name:
        lost, gained = weapons.changes(rules, giver, disarmed), weapons.changes(rules, taker, armed)
        return (disarmed, list(lost)), (armed, list(gained))
    told = step(rules, armed, "fight.loot.weapon", skill=taken.skill, damage=taken.damage)
    return (disarmed, [step(rules, disarmed, "fight.loot.bare", field=NAMELESS)]), (armed, [told])


def renewed(rules: Rules, character: Character) -> Outcome:
    """With no loss, wound, wear, check or effect; with what they gave, if the rules still have it."""
    sheet, held = character.sheet, list(character.sheet.weapons)
    for place, weapon in reversed(character.given_weapons):
        if all(fold(each.name) != fold(weapon.name) for each in held):
            held.insert(place, weapon if weapon.effect in rules.effects else replace(weapon, effect=None))
    given = character.given_armour.items()
    sheet = replace(
        sheet,
        **{str(slot): row for slot, row in given if row in sheets.choices(rules, slot)},
        weapons=tuple(sorted(held, key=lambda weapon: bool(weapon.name))),
    )
    after = Character(sheet, off_stage=character.off_stage)
    return after, [step(rules, after, "fight.stage.renewed")]
