"""A table pasted from a spreadsheet. Its cells go into the draft as they are, for the GM to see and mend."""

import re
from copy import deepcopy

from balafre.base.names import fold
from balafre.rules.ruleset.loading import preset
from balafre.text.language import CODES, Language
from balafre.web.rules.anatomy import SIDES, is_feminine, part_named, sided
from balafre.web.rules.draft import NEW, OF_LIMB, Document, RulesDraft
from balafre.web.rules.fields import Fields
from balafre.web.rules.pasted_cells import MULTIPLE
from balafre.web.rules.pasted_columns import NAME, lines_of
from balafre.web.rules.shape import Key, shape_at

_NO = {"", "non", "no", "faux", "false", "0"}


def paste(draft: RulesDraft, table: Key, text: str) -> list[str]:
    """It replaces a body's locations. In other tables, it adds rows, and changes those that it names.

    Returns the titles of the columns that were left out.
    """
    (lines, left_out), is_body = lines_of(draft, table, text), table[-1] == "locations"
    known = draft.at(table)
    if is_body:
        draft.at(table[:-1])[table[-1]] = {}
        known = (draft.at(table, draft.base) or {}) | {
            key: row for key, row in known.items() if not key.startswith(NEW)
        }
    used: set[str] = set()
    for line in lines:
        # Locations are named in the middle of sentences.
        name = line.pop(NAME).lower() if is_body else line.pop(NAME)
        if old := _called(name, {key: row for key, row in known.items() if key not in used}):
            draft.at(table)[old], row = deepcopy(known[old]), (*table, old)
        else:
            row = draft.add(table, _usual_location(draft, table, name) if is_body else None)
        used.add(row[-1])
        if not _called(name, {row[-1]: draft.at(row) | {"aliases": ""}}):
            draft.type_in((*row, draft.say.code), name)
        for column, cell in line.items():
            _fill(draft, (*row, *column), cell)
    if is_body:
        _rehang(draft.at(table), known)
    return left_out


def _called(name: str, rows: Document) -> str | None:
    """The row of that name, in either language; or else the one that has it as an alias."""
    names = {sided(row[code]): key for key, row in rows.items() for code in CODES}
    aliases = {sided(each): key for key, row in rows.items() for each in row["aliases"].split(",")}
    spellings = filter(None, map(sided, (name, name.partition("(")[0])))
    return next(filter(None, map((aliases | names).get, spellings)), None)


def _usual_location(draft: RulesDraft, table: Key, name: str) -> Document:
    """The zone of a limb of that name, or of such a part of a body. Otherwise the GM says."""
    limbs, row = draft.at((*table[:-1], "limbs")), draft.blank(table)
    if limb := _called(name, limbs):
        like = {"zone": "limb", "limb": limb, "feminine": is_feminine(limbs[limb]["fr"])}
        return row | like | {code: limbs[limb][code] for code in CODES}
    for body in preset(draft.in_force.edition).bodies.values():
        for place in body.locations.values():
            if place.limb in (None, *limbs) and sided(name) in map(sided, (place.fr, place.en)):
                return row | {"zone": place.zone, "limb": place.limb}
    if (part := part_named(name)) in ("head", "trunk"):
        return row | {"zone": part}
    sides = {*sided(name)} & {*SIDES}
    fitting = [key for key, each in limbs.items() if each["role"] == part and sides <= {*sided(key)}]
    return row | {"zone": "limb", "limb": fitting[0]} if len(fitting) == 1 else row


def _fill(draft: RulesDraft, key: Key, cell: str) -> None:
    kind, choices = shape_at(key).kind, Fields(draft, {}).choices(key)
    if choices:
        titles = [Fields(draft, {}, say=Language(code)).choices(key) for code in CODES]
        meant = {
            fold(label): value for each in titles for value, title in each.items() for label in (value, title)
        }
        # "Limb" does not say which: one that its name has given stands.
        if key[-1] == "zone" and fold(cell) in ("", "membre", "limb"):
            if limb := draft.at((*key[:-1], "limb")):
                cell = f"limb{OF_LIMB}{limb}"
            else:
                cell = "" if cell else draft.at(key)
        cell = ", ".join(
            meant.get(fold(each), each) for each in (re.split("[+,]", cell) if kind == "list" else [cell])
        )
    elif kind == "switch":
        cell = "" if fold(cell) in _NO else "on"
    elif key[-1] == "pool":
        cell = MULTIPLE.sub("", cell).strip() or ("1" if cell else "")
    draft.type_in(key, cell)


def _rehang(rows: Document, before: Document) -> None:
    """A part whose upper one has gone hangs from the next that is left."""
    for row in rows.values():
        for _ in before:
            if row["below"] and row["below"] not in rows:
                row["below"] = before.get(row["below"], {}).get("below", "")
