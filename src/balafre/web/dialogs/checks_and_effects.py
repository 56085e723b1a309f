"""The dialogs that lay an effect and ask for a check. Both offer again what the GM typed before."""

from typing import Any

from msgspec.structs import replace

from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Ask, SetEffect
from balafre.rules import asked, effects
from balafre.rules.character import Effect
from balafre.rules.terms import CHECKS
from balafre.text.language import CODES
from balafre.web.dialogs.context import DialogContext

# How far back the GM's own labels are looked for, in entries of their kind; and how many are offered.
_REMEMBERED, _OFFERED = 200, 6


def effect(context: DialogContext) -> dict[str, Any]:
    rules, chosen = context.state.rules, context.chosen()
    if not (living := {key: status for key, status in chosen.items() if "effect" in status.allowed}):
        raise Refusal("is-dead", name=next(iter(chosen.values())).name) if chosen else Refusal("nobody")
    ours = [preset for code in CODES for preset in effects.presets(rules, code).values()]
    ours += [replace(preset, type=None) for preset in ours]
    own: dict[str, Effect] = {}
    for entry in context.store.latest("effect", _REMEMBERED):
        laid = entry.command
        if isinstance(laid, SetEffect) and not laid.end and (made := _effect_of(laid)) not in ours:
            own.setdefault(fold(laid.label), made)
    running = {fold(each.name): each for status in living.values() for each in status.effects}
    return {
        "chosen": living,
        "presets": effects.presets(rules, context.say.code).values(),
        "own": list(own.values())[:_OFFERED],
        "running": running.values(),
    }


def _effect_of(laid: SetEffect) -> Effect:
    given = {name: getattr(laid, name) for name in Effect.__struct_fields__ if hasattr(laid, name)}
    return replace(Effect(laid.label), **{name: value for name, value in given.items() if value})


def ask(context: DialogContext) -> dict[str, Any]:
    """With nobody named, the players' characters on stage are ticked."""
    state, chosen = context.state, context.chosen()
    askable = {
        key: key in chosen if chosen else not status.sheet.npc
        for key, status in context.cast.items()
        if "ask" in status.allowed and (key in chosen or (status.on_stage and not status.sheet.foe))
    }
    if not askable:
        raise Refusal("web.error.nobody-to-ask")
    scores = {fold(word) for key, name in CHECKS.items() for word in (key, name.fr, name.en)}
    earlier: dict[str, Ask] = {}
    for entry in context.store.latest("ask", _REMEMBERED):
        if isinstance(entry.command, Ask) and fold(entry.command.label) not in scores:
            earlier.setdefault(fold(entry.command.label), entry.command)
    return {
        "askable": askable,
        "names": tuple(state.cast[key].name for key, ticked in askable.items() if ticked),
        "earlier": list(earlier.values())[:_OFFERED],
        "means": {
            means: name
            for key in askable
            for means, name in asked.means(state.rules, state.cast[key]).items()
        },
    }
