"""An entry's first sentence: what was done, where the steps alone would not say.

A command that is not told here takes `brief.entry.KIND`, if there is one, with its own fields and the
`names` and `count` of those concerned.
"""

from collections.abc import Collection

from msgspec.structs import asdict

from balafre.campaign import commands as c
from balafre.campaign.state import Entry
from balafre.rules.steps import Step
from balafre.rules.terms import FIELDS
from balafre.text.language import Language

_MOST_NAMES = 6
_MOST_RANKED = 15


def opening(say: Language, entry: Entry) -> str:
    match entry.command:
        case c.Add() | c.Import():
            return _arrivals(say, entry)
        case c.Edit(name=name, names=names):
            return _edit(say, name, entry.steps) if name else say("brief.entry.edit-many", **_who(say, names))
        case c.Give(giver=giver, taker=taker, item=item):
            key = f"brief.given.{item}"
            return say(key if say.has(key) else "brief.entry.give", giver=giver, taker=taker, item=item)
        case c.Rest(days=days, pace=str(pace)) if say.has(key := f"brief.paced.{pace}"):
            return say(key, days=days)
        case c.Reveal(hide=True):
            return say("brief.entry.hide", **_who(say, entry.names.values()))
        case c.Encounter() as command:
            return _encounter(say, entry, command)
        case c.Order(names=names, initiative=initiative):
            ranked = [*names, *(f"{name} ({say.value(number)})" for name, number in initiative.items())]
            return say("brief.entry.order", names=_first(ranked, _MOST_RANKED))
        case c.Next():
            if entry.after.clock:
                return say("brief.entry.turn", first=entry.turn)
            return "" if entry.steps else say("brief.entry.nobody-acts")
        case c.Turn(turns=turns):
            key = "brief.entry.turn" if turns == 1 else "brief.entry.turns"
            return say(key, first=entry.turn, last=entry.turn + turns - 1)
        case c.Attack(attacker=attacker, target=target, weapon=str(weapon)):
            return say("brief.entry.attack-with", attacker=attacker, target=target, weapon=weapon)
        case c.Hit(by=str(by), weapon=weapon, targets=targets):
            key = "brief.entry.hit-with" if weapon else "brief.entry.hit-by"
            return say(key, by=by, weapon=weapon, **_who(say, targets))
        case c.Note(text=text, public=True):
            return say("brief.entry.note-public", text=text)
        case c.Fight(title=title) if title:
            return say("brief.entry.fight-titled", title=title)
        case c.Amend() | c.Void() | c.Undo() | c.Redo():
            return ""
    if not say.has(key := f"brief.entry.{entry.kind}"):
        return ""
    return say(key, **(asdict(entry.command) | _who(say, entry.names.values())))


def _who(say: Language, names: Collection[str]) -> dict[str, object]:
    """A crowd is counted rather than named."""
    count = len(names)
    return {
        "names": list(names) if count <= _MOST_NAMES else say("brief.entry.many", count=count),
        "count": count,
    }


def _first(items: list[str], most: int) -> list[str]:
    return [*items[:most], "…"] if items[most:] else items


def _arrivals(say: Language, entry: Entry) -> str:
    """Members of an encounter wait off stage."""
    sheets = {key: each.sheet for key, each in entry.after.cast.items() if each}
    waiting = {key: sheet.encounter for key, sheet in sheets.items() if sheet.encounter}
    told = []
    if present := [name for key, name in entry.names.items() if key not in waiting]:
        told.append(say("brief.entry.add", **_who(say, present)))
    if waiting:
        names, encounters = [sheets[key].name for key in waiting], list(dict.fromkeys(waiting.values()))
        where = _first(encounters, _MOST_NAMES)
        told.append(say("brief.entry.add-waiting", encounter=where, **_who(say, names)))
    return " ".join(told)


def _encounter(say: Language, entry: Entry, command: c.Encounter) -> str:
    """Prisoners taken once the foes have left are no second end of the fight."""
    changed = [(entry.before.cast.get(key), now) for key, now in entry.after.cast.items()]
    leaving = command.action == "end"
    moved = [now.name for was, now in changed if was and now and was.off_stage != now.off_stage == leaving]
    values = asdict(command) | _who(say, entry.names.values())
    told = [say(f"brief.encounter.{'join' if command.join else command.action}", **values)]
    if moved and command.action in ("start", "end"):
        told.append(say("brief.entry.bench" if leaving else "brief.entry.enter", **_who(say, moved)))
    if command.keep:
        told = [*(told if moved else ()), say("brief.entry.prisoners", **_who(say, command.keep))]
    return " ".join(told)


def _edit(say: Language, name: str, steps: tuple[Step, ...]) -> str:
    """A new name or role has a sentence of its own; other changes are listed, unless their steps are told."""
    sentences, changes = [], []
    for step in steps:
        if step.rule not in ("gm.sheet", "gm.overrule") or say.has(f"brief.{step.rule}.{step.form}"):
            continue
        field = str(step.values.get("field", step.form))
        if field == "name":
            sentences.append(say("brief.entry.renamed", name=name, to=step.values["after"]))
        elif say.has(key := f"brief.switched.{field}.{step.form}"):
            sentences.append(say(key, name=name))
        elif change := _change(say, field, step):
            changes.append(change)
    if changes:
        sentences.insert(0, say("brief.entry.edit-told", name=name, changes=list(dict.fromkeys(changes))))
    return " ".join(sentences) or say("brief.entry.edit", name=name)


def _change(say: Language, field: str, step: Step) -> str:
    before, after = step.values.get("before"), step.values.get("after")
    if say.has(key := f"brief.edited.{field}"):
        return say(key, **step.values)
    if field not in FIELDS:
        return ""
    if piece := step.values.get("piece"):
        return say("brief.edited.piece", piece=piece, before=before, after=after)
    if step.form == "value" or isinstance(after, int | float):
        return say("brief.edited.number", what=FIELDS[field], before=before, after=after)
    return say.value(FIELDS[field])
