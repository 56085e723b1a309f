"""The dialogs that show characters by packs: encounters, their sheets, and the initiative."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import fold, numbered
from balafre.base.refusal import Refusal
from balafre.campaign import stage
from balafre.campaign.state import State
from balafre.rules import sheets
from balafre.rules.terms import FIELDS
from balafre.web.dialogs.context import DialogContext


class Pack(NamedTuple):
    """Numbered copies that are alike, or one character. It is `whole` unless other copies differ."""

    name: str
    keys: list[int]
    whole: bool = True


class EncounterRow(NamedTuple):
    """`packs` are its conscious members, of whom some are `waiting` off stage."""

    name: str
    packs: list[Pack]
    standing: int
    waiting: int
    down: int
    dead: int
    fought: bool


def _packs(state: State, keys: Iterable[int], likeness: Callable[[int], object]) -> list[Pack]:
    kinds: dict[str, dict[object, list[int]]] = {}
    for key in keys:
        stem, _ = numbered(state.cast[key].name)
        kinds.setdefault(stem, {}).setdefault(likeness(key), []).append(key)
    return [
        Pack(stem, alike) if len(found) == 1 else Pack(_named_apart(state, stem, alike), alike, whole=False)
        for stem, found in kinds.items()
        for alike in found.values()
    ]


def _named_apart(state: State, stem: str, keys: list[int]) -> str:
    """« Brigand 1, 2, 4 »."""
    first, *others = (state.cast[key].name for key in keys)
    return ", ".join([first, *(name.removeprefix(f"{stem} ") for name in others)])


def _row(state: State, name: str, members: list[int]) -> EncounterRow:
    standing, dead = stage.standing(state, members), sum(state.cast[key].dead for key in members)
    return EncounterRow(
        name,
        _packs(state, standing, lambda key: replace(state.cast[key].sheet, name="")),
        len(standing),
        sum(state.cast[key].off_stage for key in standing),
        len(members) - len(standing) - dead,
        dead,
        stage.has_been_fought(state, members),
    )


def listed(context: DialogContext) -> dict[str, Any]:
    state = context.state
    prepared = [_row(state, *each) for each in stage.encounters(state).items()]
    return {"prepared": prepared, "fighting": stage.fight_is_on(state), "longest_name": limits.NAME_LENGTH}


def one(context: DialogContext) -> dict[str, Any]:
    """One that has no member yet exists only in this dialog."""
    state, typed = context.state, sheets.label(context.query.text("name") or "", FIELDS["encounter"])
    known = stage.encounters(state)
    name = next((each for each in known if fold(each) == fold(typed)), typed)
    return {"prepared": _row(state, name, known.get(name, [])), "fighting": stage.fight_is_on(state)}


def copies(context: DialogContext) -> dict[str, Any]:
    """One sheet, or that of several who are alike."""
    if not (chosen := context.chosen()):
        raise Refusal("nobody")
    status = next(iter(chosen.values()))
    return {"who": list(chosen), "status": status, "stem": numbered(status.name)[0]}


def initiative(context: DialogContext) -> dict[str, Any]:
    state, apart = context.state, context.query.flag("apart")
    present = ((key, state.cast[key]) for key in stage.order(state))
    if not (keys := [key for key, each in present if not (each.dead or stage.is_prisoner(each))]):
        raise Refusal("stage-empty")
    numbers = stage.initiative(state)
    return {"packs": _packs(state, keys, (lambda key: key) if apart else numbers.get), "numbers": numbers}
