"""The draft's values as fields, and its tables as grids of them."""

from itertools import groupby
from typing import NamedTuple

from msgspec import NODEFAULT

from balafre.base.refusal import Refusal
from balafre.text.language import CODES, Language, capital
from balafre.text.rule_keys import key_name, value_words
from balafre.web.rules.draft import NEW, OF_LIMB, REFERENCES, RulesDraft
from balafre.web.rules.placing import applies
from balafre.web.rules.shape import Key, Kind, dotted, shape_at

# Shown once their row is unfolded. The others are columns.
_WORDS = (*CODES, "aliases", "feminine", "below", "effects")
_DETAILS = (*_WORDS, "layers", "ced", "helpless", "type")
_LAYERS = 2


class Field(NamedTuple):
    """A list of choices has several `values`. `hint` stands in it while it is blank."""

    name: str
    label: str
    kind: Kind
    values: list[str]
    choices: dict[str, str]
    hint: str
    is_changed: bool
    fault: str


class Row(NamedTuple):
    """It has a `name` field if the GM names it. `notes` tell what its folded `details` hide."""

    key: str
    title: str
    name: Field | None
    cells: list[Field]
    details: list[Field]
    notes: list[str]
    faults: list[str]
    is_new: bool


class Column(NamedTuple):
    label: str
    kind: Kind


class Grid(NamedTuple):
    """`groups` has the columns, under the heading that some of them share."""

    key: str
    table: str
    groups: list[tuple[str, list[Column]]]
    rows: list[Row]
    is_open: bool
    fault: str


class Fields:
    """`unfolded` is the row whose details are on show."""

    def __init__(
        self, draft: RulesDraft, faults: dict[Key, Refusal], unfolded: str = "", say: Language | None = None
    ) -> None:
        self.draft, self.say, self.faults, self.unfolded = draft, say or draft.say, faults, unfolded
        self.edition = draft.document["edition"]

    def label(self, key: Key) -> str:
        name = key_name(self.say, dotted(key), self.draft.in_force).rpartition(" · ")[2]
        return name if name == "d100" else capital(name)

    def heading(self, key: Key) -> str:
        """Of a column, which has less room than a label."""
        short = f"web.rules.column.{key[-1]}"
        return self.say(short) if self.say.has(short) else self.label(key)

    def fault(self, key: Key) -> str:
        return capital(self.say.refusal(self.faults[key])) if key in self.faults else ""

    def field(self, key: Key, label: str | None = None) -> Field:
        draft, kind, text = self.draft, shape_at(key).kind, self.draft.at(key)
        is_changed, fault = draft.is_changed(key), self.fault(key)
        if key[-1] == "zone" and (limb := draft.at(of_limb := (*key[:-1], "limb"))):
            text, is_changed = f"{text}{OF_LIMB}{limb}", is_changed or draft.is_changed(of_limb)
        values, choices = [text], self.choices(key)
        if choices:
            if kind == "list":
                values = [*(each.strip() for each in text.split(",")), ""][:_LAYERS]
            # What was pasted, or has since been removed, stays in sight until another is chosen.
            kind, choices = "choice", choices | {each: each for each in values if each not in choices}
        return Field(
            dotted(key), label or self.label(key), kind, values, choices, self._hint(key), is_changed, fault
        )

    def choices(self, key: Key) -> dict[str, str]:
        shape, draft, name = shape_at(key), self.draft, key[-1]
        found = {
            each: capital(value_words(self.say, dotted(key), each, draft.in_force)) for each in shape.choices
        }
        if name == "zone":
            del found["limb"]
            found |= {
                f"limb{OF_LIMB}{limb}": title for limb, title in self._rows((*key[:2], "limbs")).items()
            }
        elif name == "below":
            found = {
                each: title for each, title in self._rows(key[:3]).items() if self._may_hang(key[:-1], each)
            }
        elif name == "layers":
            pieces = self._rows((REFERENCES[name],)).items()
            found = {
                each: title for each, title in pieces if each != key[1] and not draft.at((key[0], each, name))
            }
        elif name == "effects":
            return {"": self.say("web.rules.usual")} | self._rows(("wounds", "effects"))
        elif not found:
            return {}
        is_blank = shape.is_optional or shape.kind == "list" or not draft.at(key)
        return {"": "—"} | found if is_blank else found

    def _rows(self, table: Key) -> dict[str, str]:
        return {name: self.title((*table, name)) for name in self.draft.at(table)}

    def _may_hang(self, location: Key, above: str) -> bool:
        """From a part of its own limb, which does not itself hang from it."""
        rows, chain = self.draft.at(location[:-1]), [above]
        while (next_up := rows[chain[-1]]["below"]) in rows and next_up not in chain:
            chain.append(next_up)
        return location[-1] not in chain and rows[above]["limb"] == rows[location[-1]]["limb"] != ""

    def _hint(self, key: Key) -> str:
        shape, row = shape_at(key), self.draft.at(key[:-1])
        if key[-1] == "pd" and (layers := row["layers"]):
            return "+".join(self.draft.at((key[0], each.strip(), "pd")) or "?" for each in layers.split(","))
        if shape.is_optional:
            return self.say("rule.page.off") if len(key) == 2 else "—"
        return (
            self.say.value(shape.default) if shape.kind == "number" and shape.default is not NODEFAULT else ""
        )

    def title(self, row: Key) -> str:
        if shape_at(row).is_named:
            return capital(self.draft.name_of(row)) or self.say("web.rules.unnamed")
        return self.label(row)

    def columns(self, row: Key) -> list[Key]:
        """Within a row, the values that its grid shows."""
        return [each for each in self._values(row) if not self._is_detail(each)]

    def _values(self, row: Key) -> list[Key]:
        """A location's limb goes with its zone."""
        values = (each for each in shape_at(row).values() if applies((*row, *each), self.edition))
        return [each for each in values if not (row[0] == "bodies" and each == ("limb",))]

    def _is_detail(self, value: Key) -> bool:
        return value[0] in _DETAILS or (value == ("pool",) and self.edition == "wounds")

    def grid(self, table: Key, only: list[Key] | None = None) -> Grid:
        """With `only` some of its columns. Where each row holds rows of its own, those are the lines."""
        shape, rows = shape_at(table), [(*table, name) for name in self.draft.at(table)]
        sample: Key = (*table, next(iter(shape.parts), NEW))
        if inner := list(shape_at(sample).parts) * shape_at(sample).is_uniform:
            rows, sample = [(*row, name) for row in rows for name in inner], (*sample, inner[0])
        columns = only or self.columns(sample)
        groups = [
            (
                self.label((*sample, *group)) if group else "",
                [self._column((*sample, *each)) for each in members],
            )
            for group, members in groupby(columns, lambda each: each[:-1])
        ]
        labels = {each: self._spelt_out((*sample, *each), len(each), " · ") for each in columns}
        lines = [self._row(row, len(row) - len(table), labels) for row in rows]
        return Grid(dotted(table), table[-1], groups, lines, shape_at(sample).is_named, self.fault(table))

    def _column(self, key: Key) -> Column:
        return Column(self.heading(key), shape_at(key).kind)

    def _spelt_out(self, key: Key, depth: int, joint: str) -> str:
        """The titles of its last `depth` parts."""
        return joint.join(self.title(key[:end]) for end in range(len(key) - depth + 1, len(key) + 1))

    def _row(self, row: Key, depth: int, columns: dict[Key, str]) -> Row:
        title, is_named = self._spelt_out(row, depth, " · "), shape_at(row).is_named
        name = (
            self.field((*row, self.say.code), f"{title} · {self.say('web.rules.name')}") if is_named else None
        )
        cells = [self.field((*row, *each), f"{title} · {label}") for each, label in columns.items()]
        hidden = [
            (*row, *each) for each in self._values(row) if self._is_detail(each) and each != (self.say.code,)
        ]
        is_unfolded = dotted(row) == self.unfolded or any(each in self.faults for each in hidden)
        faults = [each.fault for each in (name, *cells) if each and each.fault]
        faults += filter(None, [self.fault(row), self.fault((*row, "limb")) if row[0] == "bodies" else ""])
        noted = (
            []
            if is_unfolded
            else [each for each in hidden if each[-1] not in (*_WORDS, "pool") and self.draft.at(each)]
        )
        return Row(
            dotted(row),
            title,
            name,
            cells,
            [self.field(each) for each in hidden] if is_unfolded else [],
            [self._note(self.field(each)) for each in noted],
            list(dict.fromkeys(faults)),
            is_named and self.draft.at(row, self.draft.base) is None,
        )

    def _note(self, field: Field) -> str:
        if field.kind == "switch":
            return field.label
        titles = (field.choices.get(each, each) for each in field.values)
        shown = " + ".join(each[:1].lower() + each[1:] for each in titles)
        return self.say("web.rules.note", label=field.label, value=shown)
