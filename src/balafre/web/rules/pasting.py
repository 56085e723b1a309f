"""A table pasted from a spreadsheet. Its cells go into the draft as they are, for the GM to see and mend."""

import csv
import re
from copy import deepcopy
from io import StringIO
from itertools import pairwise

from balafre.base.names import fold, words
from balafre.base.refusal import Refusal
from balafre.rules.ruleset.loading import preset
from balafre.text.language import CODES, Language
from balafre.web.rules.draft import MOST_ROWS, NEW, OF_LIMB, Document, RulesDraft, document_of, is_feminine
from balafre.web.rules.fields import Fields
from balafre.web.rules.shape import Key, shape_at

_NAME: Key = ("name",)
_D100: Key = ("d100",)
_RANGE = re.compile(r"\s*(\d+)\s*(?:[-–—]|à|a|to|\.\.)\s*(\d+)\s*")
_NUMBER = re.compile(r"[-−+×x]?\s*\d.*")
_MULTIPLE = re.compile(r"(?i)^\s*(?:CON|ST[ÉE])?\s*[×x*]?|[×x*]?\s*(?:CON|ST[ÉE])?\s*$")
_NO = {"", "non", "no", "faux", "false", "0"}
Line = dict[Key, str]


def paste(draft: RulesDraft, table: Key, text: str) -> None:
    """It replaces a body's locations. In other tables, it adds rows, and changes those that it names."""
    lines, is_body = _lines(draft, table, _cells(text)), table[-1] == "locations"
    known = draft.at(table)
    if is_body:
        draft.at(table[:-1])[table[-1]] = {}
        known = (draft.at(table, draft.base) or {}) | {
            key: row for key, row in known.items() if not key.startswith(NEW)
        }
    used: set[str] = set()
    for line in lines:
        # Locations are named in the middle of sentences.
        name = line.pop(_NAME).lower() if is_body else line.pop(_NAME)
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


def _cells(text: str) -> list[list[str]]:
    """Without titles and empty lines, which have fewer than two cells, nor empty columns."""
    delimiter = next((each for each in "\t;|" if each in text), ",")
    try:
        rows = [
            [" ".join(cell.split()) for cell in row]
            for row in csv.reader(StringIO(text), delimiter=delimiter)
        ]
    except csv.Error:
        rows = []
    rows = [row for row in rows if sum(bool(cell.strip("-: ")) for cell in row) > 1]
    if not rows:
        raise Refusal("web.rules.paste.nothing")
    if len(rows) > MOST_ROWS + 1:
        raise Refusal("too-many-rows", most=MOST_ROWS)
    filled = sorted({rank for row in rows for rank, cell in enumerate(row) if cell})
    return [[row[rank] if rank < len(row) else "" for rank in filled] for row in rows]


def _lines(draft: RulesDraft, table: Key, rows: list[list[str]]) -> list[Line]:
    """Each cell under its column. Without a header, columns come in the page's order."""
    sample, header = (*table, NEW), None
    if not any(_NUMBER.fullmatch(cell) for cell in rows[0]):
        header, *rows = rows
    if not rows:
        raise Refusal("web.rules.paste.nothing")
    if table[-1] == "locations" and not any(_RANGE.fullmatch(cell) for row in rows for cell in row):
        header, rows = _with_whole_ranges(header, rows)
    columns = _by_header(draft, sample, header) if header else _in_order(draft, sample, rows)
    if _NAME not in columns:
        raise Refusal("web.rules.paste.no-names")
    return [{column: cell for column, cell in zip(columns, row, strict=True) if column} for row in rows]


def _with_whole_ranges(
    header: list[str] | None, rows: list[list[str]]
) -> tuple[list[str] | None, list[list[str]]]:
    """Two columns, one with each range's first face and the next with its last, become one."""
    for rank in range(len(rows[0]) - 1):
        ends = [(row[rank], "100" if row[rank + 1] == "00" else row[rank + 1]) for row in rows]
        if all(each.isascii() and each.isdigit() and len(each) < 4 for pair in ends for each in pair):
            spans = sorted((int(low), int(high)) for low, high in ends)
            if all(low <= high for low, high in spans) and all(
                a[0] < b[0] and a[1] < b[1] for a, b in pairwise(spans)
            ):
                joined = [[*row[:rank], "–".join(row[rank : rank + 2]), *row[rank + 2 :]] for row in rows]
                return header and [*header[:rank], "d100", *header[rank + 2 :]], joined
    return header, rows


def _by_header(draft: RulesDraft, sample: Key, header: list[str]) -> list[Key | None]:
    """A title that starts with a column's, in either language. One that names none is refused."""
    labels = _labels(draft, sample)
    columns: list[Key | None] = []
    for title in header:
        typed = set(words(re.sub(r"[^\w]", " ", title)))
        found = [(len(label), column) for column, label in labels if label <= typed and column not in columns]
        if title and not found:
            raise Refusal("web.rules.paste.column", typed=title)
        columns.append(max(found)[1] if found else None)
    return columns


def _labels(draft: RulesDraft, sample: Key) -> list[tuple[Key, set[str]]]:
    """Each column with the words of each of its titles."""
    found = []
    for say in map(Language, CODES):
        fields = Fields(draft, {}, say=say)
        found += [(_NAME, {each}) for each in words(say("web.rules.paste.names"))]
        found += [
            (_D100, {each}) for each in words(say("web.rules.paste.rolls")) if sample[-2] == "locations"
        ]
        for column in shape_at(sample).values():
            group = words(fields.label((*sample, *column[:-1]))) if column[1:] else []
            for title in (fields.heading((*sample, *column)), fields.label((*sample, *column)), column[-1]):
                own = words(re.sub(r"\(.*|[^\w]", " ", title))
                found += [(column, {*group, *own})] if own and column[0] not in CODES else []
    return [(("zone",) if column == ("limb",) else column, label) for column, label in found]


def _in_order(draft: RulesDraft, sample: Key, rows: list[list[str]]) -> list[Key | None]:
    """But for the names, which are the first column of words, and for the ranges of a d100."""
    ranks, rest = range(len(rows[0])), Fields(draft, {}).columns(sample)
    found: dict[int, Key] = {}
    for column, pattern, wanted in ((_D100, _RANGE, True), (_NAME, _NUMBER, False)):
        likely = (
            n
            for n in ranks
            if n not in found
            and 2 * sum(bool(pattern.fullmatch(row[n])) == wanted for row in rows) > len(rows)
        )
        if (column == _NAME or column in rest) and (rank := next(likely, None)) is not None:
            found[rank] = column
    rest = [each for each in rest if each not in found.values()]
    for rank in (each for each in ranks if each not in found):
        is_words = not any(_NUMBER.fullmatch(_MULTIPLE.sub("", row[rank])) for row in rows)
        suited = [each for each in rest if (shape_at((*sample, *each)).kind == "choice") == is_words]
        if not suited:
            raise Refusal("web.rules.paste.too-wide")
        rest.remove(found.setdefault(rank, suited[0]))
    return [found[rank] for rank in ranks]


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
            cell = (
                f"limb{OF_LIMB}{limb}"
                if (limb := draft.at((*key[:-1], "limb")))
                else ""
                if cell
                else draft.at(key)
            )
        cell = ", ".join(
            meant.get(fold(each), each) for each in (re.split("[+,]", cell) if kind == "list" else [cell])
        )
    elif kind == "range" and (ends := _RANGE.fullmatch(cell)):
        cell = "–".join(each.lstrip("0") or "100" for each in ends.groups())
    elif kind == "switch":
        cell = "" if fold(cell) in _NO else "on"
    elif key[-1] == "pool":
        cell = _MULTIPLE.sub("", cell).strip()
    draft.type_in(key, "" if cell in ("-", "–", "—") else cell)


def _rehang(rows: Document, before: Document) -> None:
    """A part whose upper one has gone hangs from the next that is left."""
    for row in rows.values():
        for _ in before:
            if row["below"] and row["below"] not in rows:
                row["below"] = before.get(row["below"], {}).get("below", "")
