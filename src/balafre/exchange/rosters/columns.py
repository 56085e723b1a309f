"""A table's header: the field that each column holds, and the columns that are left out."""

from contextlib import suppress
from typing import Literal, NamedTuple

from balafre.base import limits
from balafre.base.names import Named, fold
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.cells import is_switch, read_cell, says_nothing
from balafre.exchange.rosters.grid import Cell
from balafre.exchange.rosters.sides import Side, heading, named_side, says_npc
from balafre.exchange.rosters.tables import RosterTable
from balafre.exchange.rosters.titles import (
    GM_WORDS,
    NAMES,
    WEAPON_PARTS,
    Title,
    is_about_players,
    nearest_field,
    title_of,
)
from balafre.exchange.rosters.traits import has_traits
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import score_field

_MAKE_NPCS = [NAMES[field] for field in ("encounter", "npc", "minor", "ally", "side")]
_SCENES = {"combat", "fight", "scene", "bataille", "battle"}
_KINDS = {"type", "role", "statut", "status", "categorie", "category", "faction"}


class SideColumn(NamedTuple):
    """It asks for a `side`; or is a `switch`, such as "Ennemi ?"; or holds sides under some `other` title.

    Under `player`, the real players' names stand beside "MJ" or "PNJ". An `unread` one may be meant as
    the `field` that makes NPCs, as "Recontre" is.
    """

    use: Literal["side", "switch", "other", "player", "unread"]
    ticked: Side = Side.ANY
    field: Named | None = None


class Header(NamedTuple):
    titles: dict[int, Title]
    sides: dict[int, SideColumn]
    problems: list[Refusal]
    notes: list[Refusal]

    def column(self, field: str, slot: int = 0) -> int:
        """0 if there is none."""
        return next((n for n, title in self.titles.items() if title == (field, slot)), 0)


def read_header(rules: Rules, table: RosterTable) -> Header:
    header, cells = Header({}, {}, [], []), {column: list[Cell]() for column in table.header}
    for row in table.rows.values():
        # A lone cell is a title, or a remark.
        for column, cell in row.items() if len(row) > 1 else ():
            cells.setdefault(column, []).append(cell)
    titles = _titles(rules, table, cells)
    for column in sorted(cells):
        above, title = table.header.get(column, Cell("")), titles.get(column)
        if above.flaw == "stray":
            header.problems.append(
                table.at(table.top, column, Refusal("exchange.cell.stray", typed=above.text))
            )
        elif sides := _side_column(above.text, title, cells[column]):
            header.sides[column] = sides
        elif title is None:
            header.notes.extend(_unread(table, column, above.text, cells[column]))
            if meant := _might_make_npcs(above.text, cells[column]):
                header.sides[column] = SideColumn("unread", field=meant)
        elif not (other := header.column(*title)):
            header.titles[column] = title
        else:
            twice = Refusal("exchange.error.column-twice", other=table.place(other))
            header.problems.append(table.at(table.top, column, twice))
    npc = header.column("npc")
    if npc and not header.column("name") and not any(map(is_switch, cells[npc])):
        header.titles[npc] = Title("name")
    _require(rules, table, header)
    return header


def _side_column(text: str, title: Title | None, cells: list[Cell]) -> SideColumn | None:
    if title and title.field == "side":
        return SideColumn("side")
    # "Monstre" may head ticks or names; "Groupe" is as likely to number them.
    ticked, free = named_side(text), title is None or (title.field == "name" and all(map(_is_tick, cells)))
    if ticked and ticked != Side.PARTY and free and any(map(is_switch, cells)):
        return SideColumn("switch", ticked)
    written = set() if title else {cell.text for cell in cells}
    if is_about_players(text):
        found = any(named_side(each) or each.upper() in GM_WORDS for each in written)
        return SideColumn("player") if found else None
    says = heading if fold(text.strip(" :*")) in _KINDS else says_npc
    return SideColumn("other") if any(named_side(each) or says(each) for each in written) else None


def _might_make_npcs(text: str, cells: list[Cell]) -> Named | None:
    """Under "Combat", numbers are likelier a skill."""
    if fold(text).removesuffix("s") in _SCENES and any(cell.text[:1].isalpha() for cell in cells):
        return NAMES["encounter"]
    return guess if (guess := nearest_field(text)) in _MAKE_NPCS else None


def _is_tick(cell: Cell) -> bool:
    return is_switch(cell) or says_nothing(cell)


def _unread(table: RosterTable, column: int, text: str, cells: list[Cell]) -> list[Refusal]:
    # In a table in columns, a subtitle may stand among the headers.
    if not text or (table.turned and not cells):
        return []
    if _is_type(text):
        return [Refusal("exchange.note.no-type", place=table.place(column), header=text)]
    if title_of(text) == Title("traits"):
        return [Refusal("exchange.note.no-trait", place=table.place(column), header=text)] if cells else []
    guess = None if is_about_players(text) else nearest_field(text)
    code = "exchange.note.column-near" if guess else "exchange.note.column"
    return [Refusal(code, place=table.place(column), header=text, nearest=guess)]


def _is_type(text: str) -> bool:
    return text.strip(" :*").lower() == "type"


def _holds_other_types(rules: Rules, cells: list[Cell]) -> bool:
    """A column “Type” is as often a class, a kind of creature or a side."""
    different = set(cells)
    for cell in different:
        with suppress(Refusal):
            if read_cell(rules, "type", cell) and not named_side(cell.text):
                return False
    return not all(map(says_nothing, different))


def _titles(rules: Rules, table: RosterTable, cells: dict[int, list[Cell]]) -> dict[int, Title]:
    """Where "Arme" comes again, so may "Dégâts" and the like: they are the next weapon's."""
    titles: dict[int, Title] = {}
    slot, taken = 0, set[Title]()
    for column, cell in sorted(table.header.items()):
        title = title_of(cell.text)
        if title is None or (_is_type(cell.text) and _holds_other_types(rules, cells[column])):
            continue
        if title.field == "traits" and not any(has_traits(rules, each.whole) for each in cells[column]):
            continue
        if title.field == "weapon":
            slot = title.slot
            while ("weapon", slot) in taken and slot < limits.WEAPONS:
                slot = max(slot + 1, 2)
        if slot and title.field in WEAPON_PARTS and (title.field == "weapon" or title in taken):
            title = Title(title.field, slot)
        titles[column] = title
        taken.add(title)
    # Beside the characters' names, "Joueurs" are the people who play them.
    names = [column for column, title in titles.items() if title.field == "name"]
    players = [column for column in names if is_about_players(table.header[column].text)]
    for column in players if players != names else ():
        del titles[column]
    if taken.isdisjoint({Title("weapon"), Title("skill", 1), Title("damage", 1)}):
        # Then "Arme 1" goes with a plain "Dégâts".
        return {n: title._replace(slot=0) if title.slot == 1 else title for n, title in titles.items()}
    return titles


def _require(rules: Rules, table: RosterTable, header: Header) -> None:
    score = score_field(rules)
    if other := header.column("ste" if score == "con" else "con"):
        del header.titles[other]
        cause = table.at(table.top, other, Refusal("exchange.error.other-score", edition=rules.edition))
        (header.notes if header.column(score) else header.problems).append(cause)
    for needed in ("name",) if other else ("name", score):
        if not header.column(needed):
            missing = Refusal(
                f"exchange.error.{'row' if table.turned else 'column'}-missing", what=NAMES[needed]
            )
            header.problems.append(Refusal("exchange.at-place", place=table.line(table.top), cause=missing))
