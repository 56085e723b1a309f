"""An entry's first sentence: what was done, where the steps alone would not say."""

from balafre.campaign import commands as c
from balafre.campaign.state import Entry
from balafre.text.language import Language

_MOST_NAMES = 6


def opening(say: Language, entry: Entry) -> str:
    names = list(entry.names.values())
    match entry.command:
        case c.Add() | c.Import():
            key = "brief.entry.add" if len(names) <= _MOST_NAMES else "brief.entry.add-many"
            return say(key, names=names, count=len(names))
        case c.Edit(name=name) | c.Remove(name=name) | c.Finish(name=name):
            return say(f"brief.entry.{entry.kind}", name=name)
        case c.Attack(attacker=attacker, target=target):
            return say("brief.entry.attack", attacker=attacker, target=target)
        case c.Turn(turns=turns):
            key = "brief.entry.turn" if turns == 1 else "brief.entry.turns"
            return say(key, first=entry.turn, last=entry.turn + turns - 1)
        case c.Fight(title=title):
            return say("brief.entry.fight-titled" if title else "brief.entry.fight", title=title)
        case c.Rest(days=days):
            return say("brief.entry.rest", days=days)
        case c.ChangeRules():
            return say("brief.entry.rules")
    return ""
