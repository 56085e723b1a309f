"""Each character's side and encounter, from their cells and from the titles above them.

A player's character is shown whole on the shared screen, and no undo takes that back. So wherever the file
might mean otherwise, that is a fault.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from balafre.base.refusal import Refusal
from balafre.exchange.rosters.cells import is_switch, read_switch, read_text
from balafre.exchange.rosters.columns import Header, SideColumn
from balafre.exchange.rosters.grid import Cell, Row
from balafre.exchange.rosters.sides import Heading, Side, named_side, picked_side, says_npc
from balafre.exchange.rosters.titles import GM_WORDS


class Member(NamedTuple):
    """A character's first row, the fields read so far, and the faults by row and column."""

    row: int
    fields: dict[str, Any]
    faults: dict[tuple[int, int], Refusal]


class Placer:
    """It goes down one sheet. With an `encounter`, everyone is an NPC who waits in it."""

    def __init__(self, sheet: Heading | None, encounter: str | None) -> None:
        self._section, self._encounter = sheet, encounter
        self._section_is_empty = True
        # Whether the next title is the section's equal, rather than one of its parts.
        self._ends_at_a_title = False
        # By column, the last side written since the last title.
        self._above: dict[int, Side] = {}

    def open_section(self, title: Heading) -> None:
        """Foes under a title of their own are still in the encounter that the title before named."""
        if self._section and not title.encounter and Side.FOE in title.side:
            title = title._replace(encounter=self._section.encounter)
        self._section, self._section_is_empty, self._above = title, True, {}
        self._ends_at_a_title = True

    def pass_title(self, text: str) -> None:
        """One that gives no side. If it ends the players' characters, it is hardly over more of them."""
        if self._section_is_empty:
            self._ends_at_a_title = False
        elif self._ends_at_a_title and self._section and Side.PC in self._section.side:
            self.open_section(Heading(text, Side.UNCLEAR))

    def open_table(self, names: Heading | None) -> None:
        """The names' header may give a side too, which must agree with a title just above it."""
        self._above = {}
        if names and self._section and self._section.side and self._section_is_empty:
            self._section = self._section._replace(side=self._section.side & names.side)
        elif names:
            self.open_section(names)

    def place(self, member: Member, header: Header, rows: dict[int, Row]) -> None:
        """Sets `ally`, an NPC's `encounter`, and `npc` unless nothing is said. A cell beats a title."""
        fields, section, doubts = member.fields, self._section, dict[int, Refusal]()
        self._section_is_empty = False
        side = _agreed(member, [*_switched(fields, header), *self._written(member, header, rows, doubts)])
        said_party = Side.FOE not in side
        if self._encounter:
            side, fields["encounter"] = side & Side.NPC or Side.FOE, self._encounter
        elif not said_party:
            side = side & _hinted(fields) or side
        if section and not section.side:
            doubts[header.column("name")] = Refusal("exchange.cell.side-unclear", title=section.text)
        elif section and Side.PC not in section.side:
            side = side & section.side or side
        if Side.PC in side:
            fields.pop("ally", None)
            if said_party:
                fields["npc"] = False
            else:
                member.faults.update({(member.row, column): doubt for column, doubt in doubts.items()})
            return
        fields |= {"npc": True} | ({} if Side.FOE in side else {"ally": True})
        if section and section.encounter and header.column("encounter") not in rows[member.row]:
            fields.setdefault("encounter", section.encounter)

    def _written(
        self, member: Member, header: Header, rows: dict[int, Row], doubts: dict[int, Refusal]
    ) -> Iterator[tuple[int, Side]]:
        for column, kind in header.sides.items():
            cell = next((row[column] for row in rows.values() if column in row), Cell(""))
            try:
                side = _side_in(kind, cell)
            except Refusal as refusal:
                if kind.use == "side":
                    member.faults[member.row, column] = refusal
                else:
                    doubts[column] = refusal
                continue
            if side is not None:
                self._above[column] = side
                yield column, side
            elif Side.PC not in self._above.get(column, Side.ANY):
                doubts[column] = Refusal("exchange.cell.side-empty")


def _hinted(fields: dict[str, Any]) -> Side:
    """By an encounter, a memo that is only a side, or a name such as "Orque (PNJ)"."""
    name = fields.get("name", "")
    for text in (name.partition("(")[2], fields.get("memo", "")):
        if (side := named_side(text)) and Side.PC not in side:
            return side
    return Side.NPC if "encounter" in fields or says_npc(name) else Side.ANY


def _side_in(kind: SideColumn, cell: Cell) -> Side | None:
    """`None` for an empty cell, which may be meant as "the same as above"."""
    text = read_text("side", cell)
    if kind.use == "unread":
        if text and (not is_switch(cell) or read_switch(text)):
            raise Refusal("exchange.cell.side-unread", field=kind.field)
        return Side.ANY
    if kind.use == "switch":
        if text and read_switch(text):
            return kind.ticked
        return Side.NPC if Side.PC in kind.ticked else Side.ANY
    if kind.use == "player":
        return Side.NPC if text and text.upper() in GM_WORDS else named_side(text or "") or Side.ANY
    if text is None:
        return None
    if kind.use == "side":
        return picked_side(text)
    if not (side := named_side(text)):
        raise Refusal("exchange.cell.side-unknown", typed=text)
    return side


def _switched(fields: dict[str, Any], header: Header) -> Iterator[tuple[int, Side]]:
    if fields.get("minor"):
        yield header.column("minor"), Side.NPC
    elif "npc" in fields:
        yield header.column("npc"), Side.NPC if fields["npc"] else Side.PC
    if "ally" in fields:
        yield header.column("ally"), Side.ALLY if fields["ally"] else ~Side.ALLY


def _agreed(member: Member, said: list[tuple[int, Side]]) -> Side:
    """A player's character may well be called an ally; any other disagreement is a fault."""
    agreed, player = Side.ANY, any(side == Side.PC for _, side in said)
    for column, side in said:
        if player and side == Side.ALLY:
            continue
        if not agreed & side:
            member.faults[member.row, column] = Refusal("exchange.cell.side-twice")
        agreed = agreed & side or agreed
    return agreed
