"""A table pasted from a spreadsheet. Its cells go into the draft as they are, for the GM to see and mend."""

import re
from copy import deepcopy

from balafre.base.names import fold
from balafre.rules.ruleset.loading import preset
from balafre.text.language import CODES, Language
from balafre.web.rules.draft import NEW, OF_LIMB, Document, RulesDraft, document_of, is_feminine
from balafre.web.rules.fields import Fields
from balafre.web.rules.pasted_cells import MULTIPLE, NAME, RANGE, lines_of
from balafre.web.rules.shape import Key, shape_at

_NO = {"", "non", "no", "faux", "false", "0"}


def paste(draft: RulesDraft, table: Key, text: str) -> None:
    """It replaces a body's locations. In other tables, it adds rows, and changes those that it names."""
    lines, is_body = lines_of(draft, table, text), table[-1] == "locations"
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
        if fold(name) not in (fold(draft.at(row)[code]) for code in CODES):
            draft.type_in((*row, draft.say.code), name)
        for column, cell in line.items():
            _fill(draft, (*row, *column), cell)
    if is_body:
        _rehang(draft.at(table), known)


def _called(name: str, rows: Document) -> str | None:
    """The row of that name, in either language; or else the one that has it as an alias."""
    names = {fold(row[code]): key for key, row in rows.items() for code in CODES}
    aliases = {fold(each): key for key, row in rows.items() for each in row["aliases"].split(",")}
    return (aliases | names).get(fold(name)) if fold(name) else None


def _usual_location(draft: RulesDraft, table: Key, name: str) -> Document:
    """The zone of a limb of that name, or of such a location in one of our bodies. Otherwise the GM says."""
    limbs, row = draft.at((*table[:-1], "limbs")), draft.blank(table)
    if limb := _called(name, limbs):
        like = {"zone": "limb", "limb": limb, "feminine": is_feminine(limbs[limb]["fr"])}
        return row | like | {code: limbs[limb][code] for code in CODES}
    for body in document_of(draft.say, preset(draft.in_force.edition))["bodies"].values():
        if (like := body["locations"].get(_called(name, body["locations"]))) and like["limb"] in ("", *limbs):
            return row | {each: like[each] for each in ("zone", "limb", "feminine")}
    return row | {"zone": "trunk"} if fold(name) in ("tronc", "trunk", "torso") else row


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
    elif kind == "range" and (ends := RANGE.fullmatch(cell)):
        cell = "–".join(each.lstrip("0") or "100" for each in ends.groups())
    elif kind == "switch":
        cell = "" if fold(cell) in _NO else "on"
    elif key[-1] == "pool":
        cell = MULTIPLE.sub("", cell).strip()
    draft.type_in(key, "" if cell in ("-", "–", "—") else cell)


def _rehang(rows: Document, before: Document) -> None:
    """A part whose upper one has gone hangs from the next that is left."""
    for row in rows.values():
        for _ in before:
            if row["below"] and row["below"] not in rows:
                row["below"] = before.get(row["below"], {}).get("below", "")
