"""The dialogs for when a fight is over: who needs care, prisoners, loot, and the evening's recap."""

from contextlib import nullcontext
from typing import Any

from balafre.base.names import numbered
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.rules import loot
from balafre.rules.character import PIECES, SUIT, Character
from balafre.rules.ruleset.model import Rules
from balafre.text import phrases
from balafre.text.language import Language, capital
from balafre.text.recap import recap_text
from balafre.views.status import Status
from balafre.web.dialogs.context import DialogContext, someone


def aftercare(context: DialogContext) -> dict[str, Any]:
    """Whoever needs care, the first to die first."""
    state = context.state
    needy = {key: status for key, status in context.cast.items() if _needs_care(status)}
    keys = sorted(
        needy, key=lambda key: (needy[key].dies_in is None, needy[key].dies_in, not needy[key].bleeding)
    )
    present = [key for key in keys if needy[key].on_stage]
    held = [key for key in stage.order(state) if stage.is_prisoner(state.cast[key])]
    takeable = [] if stage.fight_is_on(state) else stage.possible_prisoners(state)
    return {
        "patients": present,
        "bleeding": {key: needy[key].name for key in present if needy[key].bleeding},
        "prisoners": held,
        "takeable": [key for key in takeable if key not in held],
        "spoils": _spoils(context),
    }


def _needs_care(status: Status) -> bool:
    hurt = status.recovery_days != 0 or status.needs_more_than_rest or status.state != "conscious"
    return status.state != "dead" and (hurt or bool(status.allowed & {"staunch", "repair"}))


def _carried(say: Language, rules: Rules, character: Character) -> dict[str, str]:
    """Each thing that can be handed over, in words."""
    sheet, weapons = character.sheet, {each.name or "weapon": each for each in character.sheet.weapons}

    def words(item: str) -> str:
        if item not in (SUIT, *PIECES):
            name = weapons[item].name or say.value("weapon", "field")
            return capital(f"{name} ({phrases.weapon_numbers(say, weapons[item], rules)})")
        row = say.value(rules.armours[getattr(sheet, item)])
        return capital(row if item == SUIT else f"{say.value(item, 'field')} ({row})")

    return {item: words(item) for item in loot.items(character)}


def _spoils(context: DialogContext) -> list[tuple[str, list[int], dict[str, str]]]:
    """Copies who carry the same things share a row."""
    state, rows = context.state, dict[object, tuple[str, list[int], dict[str, str]]]()
    for key in stage.fallen(state):
        if carried := _carried(context.say, state.rules, state.cast[key]):
            stem, _ = numbered(state.cast[key].name)
            rows.setdefault((stem, *carried.values()), (stem, [], carried))[1].append(key)
    return list(rows.values())


def give(context: DialogContext) -> dict[str, Any]:
    """The party is offered first."""
    giver, state = someone(context), context.state
    if not (carried := _carried(context.say, state.rules, state.cast[giver["key"]])):
        raise Refusal("web.give.nothing", name=giver["status"].name)
    others = [
        key
        for key, each in state.cast.items()
        if key != giver["key"] and not each.dead and not (each.off_stage and each.sheet.foe)
    ]
    return giver | {
        "carried": carried,
        "item": context.query.text("item") or next(iter(carried)),
        "takers": sorted(others, key=lambda key: state.cast[key].sheet.foe),
        "worn": (SUIT, *PIECES),
    }


def recap(context: DialogContext) -> dict[str, Any]:
    return {"text": recap_text(Language(context.say.code), lambda: nullcontext(context.store), context.state)}
