"""How two versions of the table differ, character by character."""

from typing import Any, Literal, NamedTuple

from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.views.status import Status, status_json, status_of

# What the shared screen shows of someone.
Shown = Literal["nothing", "name", "sheet"]


class CharacterDifference(NamedTuple):
    """A side is `None` where the character is not in the cast. `fields` holds the JSON that differs."""

    name: str
    before: Status | None
    after: Status | None
    fields: dict[str, dict[str, Any]]


def compare(before: State, after: State) -> list[CharacterDifference]:
    found = []
    for key in sorted(before.cast.keys() | after.cast.keys()):
        was, now = before.cast.get(key), after.cast.get(key)
        if was == now and before.rules is after.rules:
            continue
        earlier = status_of(before.rules, was) if was else None
        later = status_of(after.rules, now) if now else None
        old = dict(status_json(before.rules, earlier)) if earlier else {}
        new = dict(status_json(after.rules, later)) if later else {}
        fields = {
            field: {"before": old.get(field), "after": new.get(field)}
            for field in old | new
            if old.get(field) != new.get(field)
        }
        if fields:
            found.append(CharacterDifference(str((new or old)["name"]), earlier, later, fields))
    return found


def differences_json(differences: list[CharacterDifference]) -> list[dict[str, Any]]:
    return [{"name": each.name, "changes": each.fields} for each in differences]


def revealed(before: State, after: State) -> dict[str, tuple[Shown, Shown]]:
    """Those of whom players see more than they did, by name, with how much they saw and now see."""
    was = _shown(before)
    seen = {after.cast[key].name: (was.get(key, "nothing"), now) for key, now in _shown(after).items()}
    return {name: (was, now) for name, (was, now) in seen.items() if was not in (now, "sheet")}


def _shown(state: State) -> dict[int, Shown]:
    return {key: "name" if state.cast[key].sheet.npc else "sheet" for key in stage.visible_order(state)}


def compare_fights(before: State, after: State) -> dict[str, tuple[Any, Any]]:
    """What differs of the clock, whose go it is, and the order and goes of those who are on stage in both."""
    both = set(stage.order(before)) & set(stage.order(after))

    def fight(state: State) -> dict[str, Any]:
        acting = stage.acting(state)
        return {
            "day": state.clock.day,
            "turn": state.clock.turn,
            "acting": None if acting is None else state.cast[acting].name,
            "spent": [after.cast[key].name for key in sorted(both.intersection(state.stage.spent))],
            "order": [after.cast[key].name for key in stage.order(state) if key in both],
        }

    was, now = fight(before), fight(after)
    return {key: (was[key], now[key]) for key in was if was[key] != now[key]}
