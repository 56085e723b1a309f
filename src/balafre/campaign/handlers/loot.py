"""Handing over armour or a weapon."""

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Give
from balafre.campaign.draft import Draft
from balafre.rules import loot


def give(draft: Draft, command: Give) -> Give:
    """Either may be dead or off stage."""
    keys = draft.find(command.giver), draft.find(command.taker)
    giver, taker = (draft.cast[key] for key in keys)
    if giver is taker:
        raise Refusal("give-oneself", name=giver.name)
    item = loot.item_meant(giver, command.item)
    draft.must_be_the_same(command.item, item)
    for key, outcome in zip(keys, loot.give(draft.rules, giver, taker, item, command.skill), strict=True):
        draft.keep(key, outcome)
    return Give(giver.name, taker.name, item, command.skill)
