"""Giving, changing and dropping a weapon."""

from typing import Any

from balafre.base.refusal import Refusal
from balafre.campaign.commands import SetWeapon
from balafre.campaign.draft import Draft
from balafre.rules import sheets, weapons
from balafre.rules.terms import FIELDS


def weapon(draft: Draft, command: SetWeapon) -> SetWeapon:
    key = draft.find(command.name)
    rules, character = draft.rules, draft.cast[key]
    given: dict[str, Any] = {
        "skill": command.skill,
        "damage": command.damage,
        "type": command.type,
        "hands": command.hands,
        "effect": command.effect,
    }
    if command.drop:
        if any(value is not None for value in given.values()):
            raise Refusal("drop-alone")
        dropped = weapons.find(character, command.weapon)
        draft.must_be_the_same(command.weapon, dropped.name)
        draft.keep(key, weapons.drop(rules, character, command.weapon))
        return SetWeapon(character.name, dropped.name, drop=True)
    name = sheets.label(command.weapon, FIELDS["weapon"])
    draft.keep(key, weapons.give(rules, character, name, **given))
    held = weapons.find(draft.cast[key], name)
    spelt_out = {field: getattr(held, field) for field, value in given.items() if value is not None}
    if command.effect is not None:
        spelt_out["effect"] = held.effect or "none"
    return SetWeapon(character.name, held.name, **spelt_out)
