"""Which pasted column is which: by what it holds, by its title, or else by its place."""

import re
from itertools import pairwise

from balafre.base.names import words
from balafre.base.refusal import Refusal
from balafre.rules.ruleset.validation import span
from balafre.text.language import CODES, Language
from balafre.web.rules.draft import NEW, RulesDraft
from balafre.web.rules.fields import Fields
from balafre.web.rules.pasted_cells import Column, columns_of, with_pairs_apart
from balafre.web.rules.pasted_ranges import from_both_ends, from_one_number, span_in
from balafre.web.rules.placing import applies
from balafre.web.rules.shape import Key, shape_at

NAME: Key = ("name",)
_D100: Key = ("d100",)
Line = dict[Key, str]


def lines_of(draft: RulesDraft, table: Key, text: str) -> tuple[list[Line], list[str]]:
    """Each row's cells by their key, and the titles of the columns that the table has no place for."""
    columns, sample, found = columns_of(text), (*table, NEW), dict[Key, list[str]]()
    labels = _labels(draft, sample)
    if table == ("armours",):
        columns = with_pairs_apart(columns)
    if not (worded := [each for each in columns if each.is_words]):
        raise Refusal("web.rules.paste.no-names")
    # Of a column of zones and one of names, the names are those that differ most.
    names = max(worded, key=lambda each: (_titled(each, labels) == NAME, len({*each.cells} - {""})))
    found[NAME], columns = names.cells, [each for each in columns if each is not names]
    if table[-1] == "locations":
        found |= _take_faces(columns)
        # An empty column only spaces locations out, and their odds follow from their faces.
        columns = [each for each in columns if not all(cell[-1:] in "%" for cell in each.cells)]
    left_out, rest = [], [each for each in Fields(draft, {}).columns(sample) if each not in found]
    has_header = any(each.title for each in (names, *columns))
    for column in columns:
        key = _titled(column, labels) if has_header else _next_suited(sample, column, rest)
        if key and key not in found:
            found[key] = column.cells
        elif any(column.cells):
            left_out.append(column.title or next(filter(None, column.cells)))
    return [dict(zip(found, cells, strict=True)) for cells in zip(*found.values(), strict=True)], left_out


def _take_faces(columns: list[Column]) -> dict[Key, list[str]]:
    """Out of `columns`. What cannot be read stays as it is, to be mended in its field."""
    for rank, column in enumerate(columns):
        if any(read := list(map(span_in, column.cells))):
            del columns[rank]
            pairs = zip(read, column.cells, strict=True)
            return {_D100: [span(*ends) if ends else cell for ends, cell in pairs]}
    ways = [
        *((rank, 2, from_both_ends(a.cells, b.cells)) for rank, (a, b) in enumerate(pairwise(columns))),
        *((rank, 1, from_one_number(each.cells)) for rank, each in enumerate(columns)),
    ]
    for rank, width, spans in ways:
        if spans:
            del columns[rank : rank + width]
            return {_D100: [span(*each) for each in spans]}
    return {}


def _words(title: str) -> set[str]:
    return set(words(re.sub(r"[^\w]", " ", title)))


def _titled(column: Column, labels: list[tuple[Key, set[str]]]) -> Key | None:
    """A title has all the words of one of ours, in either language; failing that, with its group's."""
    for typed in (_words(column.title), _words(f"{column.group} {column.title}")):
        if column.title and (found := [(len(label), key) for key, label in labels if label <= typed]):
            return max(found)[1]
    return None


def _labels(draft: RulesDraft, sample: Key) -> list[tuple[Key, set[str]]]:
    """Each key with the words of each of its titles."""
    found, edition = [], draft.in_force.edition
    keys = [
        key for key in shape_at(sample).values() if key[0] not in CODES and applies((*sample, *key), edition)
    ]
    for say in map(Language, CODES):
        fields = Fields(draft, {}, say=say)
        for key in (NAME, *keys):
            others = f"web.rules.paste.titles.{key[-1]}"
            titles = say(others).split() if say.has(others) else []
            if key != NAME:
                titles += [fields.heading((*sample, *key)), fields.label((*sample, *key)), key[-1]]
            group = _words(fields.label((*sample, *key[:-1]))) if key[1:] else set()
            owns = (_words(title.partition("(")[0]) for title in titles)
            found += [(("zone",) if key == ("limb",) else key, group | own) for own in owns if own]
    return found


def _next_suited(sample: Key, column: Column, rest: list[Key]) -> Key | None:
    """Out of `rest`, which is in the page's order. Words with no place there are remarks."""
    suited = [each for each in rest if (shape_at((*sample, *each)).kind == "choice") == column.is_words]
    if suited:
        rest.remove(suited[0])
        return suited[0]
    if column.is_words:
        return None
    raise Refusal("web.rules.paste.too-wide")
