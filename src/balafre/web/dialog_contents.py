"""What each of the GM's dialogs shows, beyond the table's state."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, numbered
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.commands import Ask, SetEffect
from balafre.campaign.state import State
from balafre.campaign.storage.store import Store
from balafre.rules import allowed, asked, effects, sheets
from balafre.rules.character import Effect
from balafre.rules.terms import CHECKS, FIELDS
from balafre.text.language import CODES
from balafre.views.status import Status
from balafre.web.forms import Form

# How far back the GM's own labels are looked for, in entries of their kind; and how many are offered.
_REMEMBERED, _OFFERED = 200, 6


class DialogContext(NamedTuple):
    """The table as a dialog opens, and the fields of its address."""

    store: Store
    state: State
    cast: dict[int, Status]
    query: Form
    lang: str

    def chosen(self) -> dict[int, Status]:
        self.query.names(self.state)
        return {key: self.cast[key] for key in self.query.ids("who")}


class Pack(NamedTuple):
    """Numbered copies, or one character."""

    name: str
    keys: list[int]


class EncounterRow(NamedTuple):
    """An encounter: its living members, and how many are `waiting` off stage or `dead`."""

    name: str
    packs: list[Pack]
    living: int
    waiting: int
    dead: int


def _packs(state: State, keys: Iterable[int]) -> list[Pack]:
    packs: dict[str, Pack] = {}
    for key in keys:
        stem, _ = numbered(state.cast[key].name)
        packs.setdefault(stem, Pack(stem, [])).keys.append(key)
    return list(packs.values())


def _prepared(state: State, name: str, members: list[int]) -> EncounterRow:
    living = [key for key in members if not state.cast[key].dead]
    waiting = sum(state.cast[key].off_stage for key in living)
    return EncounterRow(name, _packs(state, living), len(living), waiting, len(members) - len(living))


def _encounters(context: DialogContext) -> dict[str, Any]:
    prepared = [_prepared(context.state, *each) for each in stage.encounters(context.state).items()]
    return {"prepared": prepared, "longest_name": limits.NAME_LENGTH}


def _encounter(context: DialogContext) -> dict[str, Any]:
    """One that has no member yet exists only in this dialog."""
    typed = sheets.label(context.query.text("name") or "", FIELDS["encounter"])
    known = stage.encounters(context.state)
    name = next((each for each in known if fold(each) == fold(typed)), typed)
    return {"prepared": _prepared(context.state, name, known.get(name, []))}


def _someone(context: DialogContext) -> dict[str, Any]:
    context.query.name(context.state)
    ((key, status),) = context.chosen().items()
    return {"key": key, "status": status}


def _initiative(context: DialogContext) -> dict[str, Any]:
    state = context.state
    if not (keys := [key for key in stage.order(state) if not state.cast[key].dead]):
        raise Refusal("stage-empty")
    apart = [Pack(state.cast[key].name, [key]) for key in keys]
    return {"packs": apart if context.query.flag("apart") else _packs(state, keys)}


def _aftercare(context: DialogContext) -> dict[str, Any]:
    """Whoever needs care, the first to die first."""
    needy = {key: status for key, status in context.cast.items() if _needs_care(status)}
    keys = sorted(
        needy, key=lambda key: (needy[key].dies_in is None, needy[key].dies_in, not needy[key].bleeding)
    )
    present = [key for key in keys if needy[key].on_stage]
    return {
        "patients": present,
        "bleeding": {key: needy[key].name for key in present if needy[key].bleeding},
        "absent": [key for key in keys if not needy[key].on_stage and needy[key].bleeding],
    }


def _needs_care(status: Status) -> bool:
    hurt = status.recovery_days != 0 or status.needs_more_than_rest or not status.can_act
    return status.state != "dead" and (hurt or bool(status.allowed & {"staunch", "repair"}))


def _rest(context: DialogContext) -> dict[str, Any]:
    """Of the NPCs off stage, only allies are offered."""
    state = context.state
    shown = {
        key: status
        for key, status in context.cast.items()
        if status.state != "dead" and (status.on_stage or not status.sheet.foe)
    }
    party = [status for status in shown.values() if status.on_stage and not status.sheet.foe]
    return {
        "bars": {key: allowed.refusal(state.rules, state.cast[key], "rest") for key in shown},
        "longest": max((status.recovery_days or 0 for status in party), default=0),
    }


def _effect(context: DialogContext) -> dict[str, Any]:
    rules, chosen = context.state.rules, context.chosen()
    if not (living := {key: status for key, status in chosen.items() if "effect" in status.allowed}):
        raise Refusal("is-dead", name=next(iter(chosen.values())).name) if chosen else Refusal("nobody")
    ours = [preset for code in CODES for preset in effects.presets(rules, code).values()]
    own: dict[str, Effect] = {}
    for entry in context.store.latest("effect", _REMEMBERED):
        laid = entry.command
        if isinstance(laid, SetEffect) and not laid.end and (effect := _effect_of(laid)) not in ours:
            own.setdefault(fold(laid.label), effect)
    running = {fold(each.name): each.name for status in living.values() for each in status.effects}
    return {
        "chosen": living,
        "presets": effects.presets(rules, context.lang).values(),
        "own": list(own.values())[:_OFFERED],
        "running": running.values(),
    }


def _effect_of(laid: SetEffect) -> Effect:
    given = {name: getattr(laid, name) for name in Effect.__struct_fields__ if name != "name"}
    return replace(Effect(laid.label), **{name: value for name, value in given.items() if value})


def _ask(context: DialogContext) -> dict[str, Any]:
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


CONTENTS: dict[str, Callable[[DialogContext], dict[str, Any]]] = {
    **dict.fromkeys(("edit", "overrule", "heal", "finish", "repair", "weapons", "memo"), _someone),
    "encounters": _encounters,
    "encounter": _encounter,
    "initiative": _initiative,
    "aftercare": _aftercare,
    "rest": _rest,
    "effect": _effect,
    "ask": _ask,
}
