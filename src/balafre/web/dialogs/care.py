"""The dialogs of first aid, of healing, and of the days that pass."""

from typing import Any, Literal

from balafre.campaign import stage
from balafre.rules import allowed
from balafre.web.dialogs.context import DialogContext, someone


def _with_helpers(context: DialogContext, care: Literal["staunch", "heal"]) -> dict[str, Any]:
    """Those of the patient's side are offered. Whoever has the go is proposed, if they are one of them."""
    patient, state = someone(context), context.state
    able = [
        key for key in stage.order(state) if not allowed.helper_refusal(state.rules, state.cast[key], care)
    ]
    friends = [key for key in able if state.cast[key].sheet.side == patient["status"].sheet.side]
    named, acting = context.query.whole("by"), stage.acting(state)
    helpers = {key: context.cast[key] for key in able if key in (*friends, named, acting)}
    return patient | {
        "helpers": helpers,
        "helper": named if named in able else acting if acting in friends else None,
    }


def staunch(context: DialogContext) -> dict[str, Any]:
    return _with_helpers(context, "staunch")


def heal(context: DialogContext) -> dict[str, Any]:
    return _with_helpers(context, "heal")


def rest(context: DialogContext) -> dict[str, Any]:
    """Of the NPCs off stage, only allies are offered."""
    living = {key: status for key, status in context.cast.items() if status.state != "dead"}
    party = [status for status in living.values() if status.on_stage and not status.sheet.foe]
    return {
        "offered": [key for key, status in living.items() if status.on_stage or not status.sheet.foe],
        "bleeding": {
            key: status.name for key, status in living.items() if status.on_stage and status.bleeding
        },
        "longest": max((status.recovery_days or 0 for status in party), default=0),
    }
