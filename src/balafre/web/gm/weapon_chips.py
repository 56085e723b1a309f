"""The weapons that the blow form offers, and the one that it proposes."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from balafre.campaign.commands import Assault, Attack, Hit
from balafre.campaign.state import Entry
from balafre.campaign.storage.store import Store
from balafre.rules import allowed, attack, weapons
from balafre.rules.character import Character, Weapon
from balafre.rules.ruleset.model import Rules
from balafre.views.status import Status

_LOOK_BACK = 300


class _Habits(NamedTuple):
    head: int
    weapons: dict[int, str]


_known: WeakKeyDictionary[Store, _Habits] = WeakKeyDictionary()


def proposed_weapons(store: Store, head: int, attackers: dict[int, Status]) -> dict[int, str]:
    """For those who have named weapons: the last one used, or else the first that they can use."""
    armed = {key: status for key, status in attackers.items() if status.sheet.named_weapons}
    last = _last_used(store, head) if armed else {}
    return {key: _proposed(status, last.get(key)) for key, status in armed.items()}


def _proposed(status: Status, last: str | None) -> str:
    usable = [each.weapon.name for each in status.weapons if not each.refusal]
    return last if last is not None and last in usable else next(iter(usable), "")


def _last_used(store: Store, head: int) -> dict[int, str]:
    """Each entry is read once, however often the screen is drawn."""
    seen, used = _known.get(store, _Habits(0, {}))
    if seen > head:
        seen, used = 0, {}
    for number in range(max(seen, head - _LOOK_BACK) + 1, head + 1):
        used |= _used_in(store.entry(number))
    _known[store] = _Habits(head, used)
    return used


def _used_in(entry: Entry) -> dict[int, str]:
    command, keys = entry.command, {name: key for key, name in entry.names.items()}
    if isinstance(command, Hit) and command.by and command.weapon:
        return {keys[command.by]: command.weapon}
    attacks = command.attacks if isinstance(command, Assault) else (command,)
    return {keys[each.attacker]: each.weapon or "" for each in attacks if isinstance(each, Attack)}


class Chip(NamedTuple):
    """A weapon as the sheet has it, and as it would fare with what is typed in the form."""

    own: Weapon
    option: attack.Option


def chips(rules: Rules, attacker: Character, target: Character | None, typed: Attack) -> list[Chip]:
    carried = weapons.carried(attacker.sheet)
    held = next((each for each in carried if each.name == (typed.weapon or "")), Weapon(""))

    def in_force(weapon: Weapon) -> Weapon:
        """A type that only fills the gap in the weapon held does not replace another's."""
        kind = (typed.type or weapon.type) if held.type else (weapon.type or typed.type)
        return replace(weapon, skill=weapon.skill if typed.skill is None else typed.skill, type=kind)

    armed = replace(attacker, sheet=replace(attacker.sheet, weapons=tuple(map(in_force, carried))))
    options = attack.options(
        rules, armed, target, typed.modifier, typed.ignore_armour, at=typed.at, aim=typed.aim
    )
    return [
        Chip(own, option._replace(refusal=allowed.weapon_refusal(rules, attacker, own)))
        for own, option in zip(carried, options, strict=True)
    ]
