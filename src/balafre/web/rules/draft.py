"""The rules as the GM is typing them: every value is text, right or wrong, so that nothing typed is lost."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import count
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import asdict

from balafre.base.names import words
from balafre.base.refusal import Refusal
from balafre.base.toml_files import merge
from balafre.rules.ruleset.keys import children
from balafre.rules.ruleset.loading import preset
from balafre.rules.ruleset.model import HUMAN, Rules
from balafre.rules.ruleset.validation import span, usual_effects
from balafre.text.language import CODES, Language
from balafre.web.rules.anatomy import is_feminine
from balafre.web.rules.shape import Key, Shape, shape_at

Document = dict[str, Any]

# It begins the id of a row that has been added, until its name gives it one for good.
NEW = "_"
MOST_ROWS = 200
# The keys whose value is the id of a row, and the name of that row's table.
REFERENCES = {"limb": "limbs", "below": "locations", "layers": "armours"}
# One field gives a location both its zone and its limb, joined by this.
OF_LIMB = ":"
# Among a table's changes, the order of its rows.
_ORDER = "#"
_IDLE_POOL = "2"


def _typed(say: Language, shape: Shape, value: Any) -> Any:
    """As fields show it. A zero that goes without saying is left blank."""
    if not shape.is_value:
        parts = asdict(value) if isinstance(value, Struct) else value or {}
        return {name: _typed(say, shape[name], parts.get(name)) for name in shape.parts or parts}
    if value is None or value is False or value == shape.default == 0:
        return ""
    if shape.kind == "range":
        return span(*value)
    if shape.kind == "list":
        return ", ".join(value)
    return "on" if value is True else say.number(value) if shape.kind == "number" else value


def document_of(say: Language, rules: Rules) -> Document:
    """A location's usual row of wound effects is left blank too, so that it follows the zone."""
    document: Document = _typed(say, shape_at(()), rules)
    for name, body in rules.bodies.items():
        for key, place in body.locations.items():
            if place.effects == usual_effects(rules, key, place):
                document["bodies"][name]["locations"][key]["effects"] = ""
    return document


def read(shape: Shape, text: str) -> object:
    """One field, as a rules file would have it. A blank is `NODEFAULT` if the key is then best left out."""
    if shape.kind == "switch":
        return bool(text)
    if shape.kind == "list":
        return [each.strip() for each in text.split(",") if each.strip()]
    if shape.kind == "range":
        text = re.sub(r"à|to|\.\.", "-", text)
    if text.strip():
        return text.strip(" %×") if shape.kind == "number" else text.strip()
    if shape.is_required:
        raise Refusal("web.rules.fault.needed")
    return None if shape.is_optional else NODEFAULT


def _means(shape: Shape, text: str) -> object:
    with suppress(Refusal):
        return shape.default if (value := read(shape, text)) is NODEFAULT else shape.parse(value)
    return [text]


def _filled(shape: Shape, given: Any) -> Any:
    """Whatever was sent, in the shape of the rules."""
    if shape.is_value:
        return given if isinstance(given, str) else ""
    given = given if isinstance(given, dict) else {}
    names: list[str] = list(shape.parts)
    if shape.kind == "table":
        order = given.get(_ORDER)
        listed = [*(order.split() if isinstance(order, str) else ()), *given]
        names = [
            each for each in dict.fromkeys(listed) if isinstance(given.get(each), dict) and "." not in each
        ]
    return {name: _filled(shape[name], given.get(name)) for name in names[:MOST_ROWS]}


def _changes(shape: Shape, was: Document, now: Document) -> Document:
    changes: Document = {name: False for name in was if name not in now}
    for name, value in now.items():
        if name not in was:
            changes[name] = value
        elif was[name] == value:
            continue
        elif not shape[name].is_value:
            changes |= {name: inner} if (inner := _changes(shape[name], was[name], value)) else {}
        elif _means(shape[name], was[name]) != _means(shape[name], value):
            changes[name] = value
    if changes and list(now) != [name for name in was | now if name in now]:
        changes[_ORDER] = " ".join(now)
    return changes


def _count(was: Document, changes: Document) -> int:
    """A row that is added or removed counts as one."""
    return sum(
        _count(was[name], value) if isinstance(value, dict) and name in was else name != _ORDER
        for name, value in changes.items()
    )


class RulesDraft:
    """It travels as its `changes` to the rules in force, so it overwrites nothing that the GM left alone."""

    def __init__(self, say: Language, in_force: Rules, changes: str | None = None) -> None:
        self.say, self.in_force = say, in_force
        self.base = document_of(say, in_force)
        try:
            self.document: Document = _filled(shape_at(()), merge(self.base, json.loads(changes or "{}")))
        except (ValueError, AttributeError, RecursionError):
            raise Refusal("web.error.malformed") from None
        if HUMAN not in self.document["bodies"]:
            raise Refusal("web.error.malformed")

    @property
    def changes(self) -> Document:
        return _changes(shape_at(()), self.base, self.document)

    @property
    def size(self) -> int:
        return _count(self.base, self.changes)

    def become(self, rules: Rules) -> None:
        self.document = document_of(self.say, rules)

    def at(self, key: Key, document: Document | None = None) -> Any:
        """`None` where there is nothing."""
        found: Any = self.document if document is None else document
        for name in key:
            found = found.get(name) if isinstance(found, dict) else None
        return found

    def is_changed(self, key: Key) -> bool:
        was, now, shape = self.at(key, self.base), self.at(key), shape_at(key)
        return was is not None and was != now and _means(shape, was) != _means(shape, now)

    def name_of(self, row: Key) -> str:
        found = self.at(row) or {}
        return next((str(found[code]) for code in (self.say.code, *CODES) if found.get(code)), "")

    def type_in(self, key: Key, text: str) -> None:
        """Nothing happens if its row has gone. A name of the GM's own serves in both languages."""
        if not isinstance(was := self.at(key), str):
            return
        row = self.at(key[:-1])
        if key[-1] == self.say.code and not self._is_ours(key[:-1]):
            row.update({code: text for code in CODES if was and row[code] == was})
        if key[-1] == "fr" and "feminine" in row and words(text)[:1] != words(was)[:1]:
            row["feminine"] = is_feminine(text)
        if key[-1] == "zone":
            text, _, limb = text.partition(OF_LIMB)
            self._attach(key[:-1], limb)
        row[key[-1]] = text

    def _is_ours(self, row: Key) -> bool:
        found: object = preset(self.in_force.edition)
        for name in row:
            found = children(found).get(name)
        return found is not None

    def _attach(self, location: Key, limb: str) -> None:
        """To another limb, or to none. It then hangs from nothing, and nothing from it."""
        if (row := self.at(location))["limb"] != limb:
            self._unhook(location)
            row.update(limb=limb, below="")

    def _unhook(self, location: Key) -> None:
        """What hung from it now hangs from the one above it."""
        for other in self.at(location[:-1]).values():
            if other["below"] == location[-1]:
                other["below"] = self.at(location)["below"]

    def blank(self, table: Key) -> Document:
        """What a new row starts with. Where there are no pools, a location's counts only for movement."""
        return {"pool": _IDLE_POOL} if table[-1] == "locations" and self.in_force.edition == "wounds" else {}

    def add(self, table: Key, like: Document | None = None, after: str | None = None) -> Key:
        """Returns the key of the new row."""
        if len(rows := self.at(table)) >= MOST_ROWS:
            raise Refusal("too-many-rows", most=MOST_ROWS)
        name = next(f"{NEW}{number}" for number in count(1) if f"{NEW}{number}" not in rows)
        listed = list(rows.items())
        listed.insert(
            list(rows).index(after) + 1 if after else len(rows),
            (name, _filled(shape_at((*table, name)), like)),
        )
        self.at(table[:-1])[table[-1]] = dict(listed)
        return (*table, name)

    def copy(self, row: Key) -> Key:
        names = dict.fromkeys((*CODES, "aliases"), "")
        names[self.say.code] = self.say("web.rules.copy-of", name=self.name_of(row))
        return self.add(row[:-1], deepcopy(self.at(row)) | names, after=row[-1])

    def remove(self, row: Key) -> None:
        if row[-2] == "locations":
            self._unhook(row)
        if row[-2] == "limbs":
            for place in self.at((*row[:-2], "locations")).values():
                place.update({"zone": "", "limb": "", "below": ""} if place["limb"] == row[-1] else {})
        del self.at(row[:-1])[row[-1]]

    def tables(self, key: Key = ()) -> Iterator[Key]:
        """Those whose rows have names, each before those inside it."""
        shape = shape_at(key)
        if shape.kind == "table" and shape.row.is_named:
            yield key
        for name in self.at(key):
            if not shape[name].is_value:
                yield from self.tables((*key, name))
