"""Laying and lifting an effect."""

from msgspec.structs import asdict, replace

from balafre.base.names import fold, pick
from balafre.base.refusal import Refusal
from balafre.campaign.commands import SetEffect
from balafre.campaign.draft import Draft
from balafre.rules import effects
from balafre.rules.character import Effect
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import FIELDS


def from_preset(rules: Rules, command: SetEffect, lang: str) -> SetEffect:
    """The preset that its label means in either language, labelled in `lang`, under what it gives itself."""
    preset = effects.presets(rules, lang)[pick(command.label, rules.effects, FIELDS["effect"])]
    if command.turns is not None or command.days is not None:
        preset = replace(preset, turns=None, days=None)
    unset = {key for key, value in asdict(command).items() if value is None or value is False}
    usual = {key: value for key, value in asdict(preset).items() if value and key in unset}
    return replace(command, label=preset.name, **({} if command.end else usual))


def _text(dice: str | int | None) -> str | None:
    return None if dice is None else str(dice)


def effect(draft: Draft, command: SetEffect) -> SetEffect:
    """Among several, the dead are passed by."""
    keys = draft.find_some(command.names)
    if command.end:
        return _lift(draft, keys, command)
    laid = effects.checked(
        Effect(
            command.label,
            command.turns,
            command.ca or 0,
            command.ced or 0,
            command.penalty or 0,
            _text(command.lose),
            _text(command.gain),
            command.helpless,
            command.type,
            command.days,
        )
    )
    for key in [key for key in keys if not draft.cast[key].dead] or keys:
        with draft.for_one(key):
            draft.keep(key, effects.lay(draft.rules, draft.cast[key], laid, draft.has_played(key)))
    spelt_out = {"label": laid.name, "lose": laid.lose, "gain": laid.gain, "type": laid.type}
    return replace(command, names=draft.spelt(keys), **spelt_out)


def _lift(draft: Draft, keys: list[int], command: SetEffect) -> SetEffect:
    """Of several characters, it is lifted from those who have it."""
    if command != SetEffect(command.names, command.label, end=True):
        raise Refusal("end-alone")
    everyones = {fold(each.name): each for key in keys for each in draft.cast[key].effects}
    meant = effects.find(replace(draft.cast[keys[0]], effects=tuple(everyones.values())), command.label)
    label = meant.english if fold(meant.english) == fold(command.label) else meant.name
    draft.must_be_the_same(command.label, label)
    for key in keys:
        if any(each.is_called(label) for each in draft.cast[key].effects):
            draft.keep(key, effects.lift(draft.rules, draft.cast[key], label))
    return SetEffect(draft.spelt(keys), label, end=True)
