"""From a draft to rules: giving new rows their ids, and finding the field of each fault."""

from typing import Any, NamedTuple

from msgspec import NODEFAULT
from msgspec.structs import replace

from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.rules.ruleset.keys import new_id
from balafre.rules.ruleset.loading import from_document, preset
from balafre.rules.ruleset.model import Rules
from balafre.text.language import CODES
from balafre.web.rules import d100
from balafre.web.rules.anatomy import SIDES, spelt_out
from balafre.web.rules.draft import NEW, REFERENCES, Document, RulesDraft, read
from balafre.web.rules.shape import Key, Shape, dotted, shape_at


class Checked(NamedTuple):
    """There are `rules` only if there are no `faults`. Each is under the key of a field, a row or a table."""

    rules: Rules | None
    faults: dict[Key, Refusal]


def check(draft: RulesDraft) -> Checked:
    if draft.document == draft.base:
        return Checked(draft.in_force, {})
    faults: dict[Key, Refusal] = {}
    data = _data(draft, (), shape_at(()), draft.document, draft.base, faults)
    for table in (("bodies", body, "locations") for body in draft.document["bodies"]):
        is_readable = not any(key[:3] == table and key[-1] == "d100" for key in faults)
        if is_readable and (uncovered := d100.faults(draft, table)):
            faults[table] = uncovered[0]
    if faults:
        return Checked(None, faults)
    drafted = _give_ids(draft, data)
    try:
        return Checked(_without_unused_effects(from_document(data)), {})
    except Refusal as refusal:
        return Checked(None, _placed(draft, refusal, drafted))


def _data(draft: RulesDraft, key: Key, shape: Shape, now: Any, was: Any, faults: dict[Key, Refusal]) -> Any:
    """As a rules file has it. Each value is tried alone, so that all the bad ones are named at once."""
    if shape.is_value:
        try:
            if (value := read(shape, now)) is not NODEFAULT and now != was:
                shape.parse(value)
        except Refusal as refusal:
            is_no_range = shape.kind == "range" and refusal.root.code in ("not-a-number", "expected-range")
            faults[key] = Refusal("web.rules.fault.expected-range") if is_no_range else refusal.root
            return NODEFAULT
        return value
    if shape.is_named and not draft.name_of(key).strip():
        faults[*key, draft.say.code] = Refusal("web.rules.fault.name-needed")
    parts = {
        name: _data(draft, (*key, name), shape[name], now[name], (was or {}).get(name), faults)
        for name in now
    }
    # A grade of wound that does nothing has no row in the rules, and must not gain one.
    unsaid = [
        name
        for name in now
        if key[:2] == ("wounds", "effects") and len(key) == 3 and not any(now[name].values())
    ]
    return {name: value for name, value in parts.items() if value is not NODEFAULT and name not in unsaid}


def _give_ids(draft: RulesDraft, data: Document) -> dict[Key, str]:
    """In place. Returns the id that the draft has for each new row."""
    drafted = {}
    # The innermost first, while the rows that hold them still go by the draft's ids.
    for table in reversed(list(draft.tables())):
        rows, holder = draft.at(table, data), draft.at(table[:-1], data)
        ids: dict[str, str] = {}
        for old in (each for each in rows if each.startswith(NEW)):
            ids[old] = _id_for(draft, (*table, old), {*rows, *ids.values()})
            drafted[*table, ids[old]] = old
        holder[table[-1]] = {ids.get(name, name): row for name, row in rows.items()}
        for row in holder.get("locations", rows).values():
            for name in (
                name for name, target in REFERENCES.items() if target == table[-1] and row.get(name)
            ):
                many = isinstance(row[name], list)
                row[name] = (
                    [ids.get(each, each) for each in row[name]] if many else ids.get(row[name], row[name])
                )
    return drafted


def _id_for(draft: RulesDraft, row: Key, taken: set[str]) -> str:
    """That of a removed row of the same name, whose injuries or wearers it then keeps; or else its name.

    A limb's id says which side it is on, for weapons and for the figure.
    """
    name, before = draft.name_of(row), draft.at(row[:-1], draft.base) or {}
    for old, known in before.items():
        if old not in taken and fold(name) in (fold(known[code]) for code in CODES):
            return str(old)
    if row[-2] == "limbs":
        name = " ".join(sorted(spelt_out(name), key=lambda word: word not in SIDES))
    return new_id(name, {*taken, *before})


def _without_unused_effects(rules: Rules) -> Rules:
    """A rules file may not have a row of wound effects of its own that no location uses."""
    used = {place.effects for body in rules.bodies.values() for place in body.locations.values()}
    used |= preset(rules.edition).wounds.effects.keys()
    effects = {key: row for key, row in rules.wounds.effects.items() if key in used}
    return replace(rules, wounds=replace(rules.wounds, effects=effects))


def _placed(draft: RulesDraft, refusal: Refusal, drafted: dict[Key, str]) -> dict[Key, Refusal]:
    """At the field or the row that it names, and with names in place of ids."""
    key: Key = ()
    for name in str(refusal.values.get("key") or refusal.values.get("what", "")).split("."):
        if draft.at((*key, name := drafted.get((*key, name), name))) is None:
            break
        key = (*key, name)
    values = dict(refusal.root.values)
    if isinstance(other := values.get("other"), str):
        values["other"] = draft.name_of((*key[:-1], drafted.get((*key[:-1], other), other))) or other
    if values.get("what") == dotted(key):
        values["what"] = draft.say("web.rules.value")
    own = f"web.rules.fault.{refusal.root.code}"
    return {key: Refusal(own if draft.say.has(own) else refusal.root.code, **values)}
