"""A table's header: the field that each column holds, and the columns that are left out."""

from typing import NamedTuple

from balafre.base import limits
from balafre.base.refusal import Refusal
from balafre.exchange.rosters.cells import is_switch
from balafre.exchange.rosters.tables import RosterTable
from balafre.exchange.rosters.titles import NAMES, WEAPON_PARTS, Title, nearest_field, title_of
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import score_field


class Header(NamedTuple):
    titles: dict[int, Title]
    problems: list[Refusal]
    notes: list[Refusal]

    def column(self, field: str, slot: int = 0) -> int:
        """0 if there is none."""
        return next((n for n, title in self.titles.items() if (title.field, title.slot) == (field, slot)), 0)


def read_header(rules: Rules, table: RosterTable) -> Header:
    header, titles = Header({}, [], []), _titles(table)
    for column in sorted(table.header.keys() - titles.keys()):
        if table.turned and not any(column in row for row in table.rows.values()):
            # A title or a subtitle, among the headers of a table in columns.
            continue
        text = table.header[column].text
        guess = nearest_field(text)
        code = "exchange.note.column-near" if guess else "exchange.note.column"
        header.notes.append(Refusal(code, place=table.place(column), header=text, nearest=guess))
    for column, title in sorted(titles.items(), key=lambda each: each[1].lenient):
        if not (other := header.column(title.field, title.slot)):
            header.titles[column] = title
        elif title.lenient:
            header.notes.append(
                skipped(table, column, Refusal("exchange.note.twice", other=table.place(other)))
            )
        else:
            twice = Refusal("exchange.error.column-twice", other=table.place(other))
            header.problems.append(table.at(table.top, column, twice))
    npc = header.column("npc")
    if (
        npc
        and not header.column("name")
        and not any(npc in row and is_switch(row[npc]) for row in table.rows.values())
    ):
        header.titles[npc] = Title("name", True, npcs=True)
    _require(rules, table, header)
    return header


def skipped(table: RosterTable, column: int, cause: Refusal) -> Refusal:
    return Refusal(
        "exchange.note.skipped", place=table.place(column), header=table.header[column].text, cause=cause
    )


def _titles(table: RosterTable) -> dict[int, Title]:
    """Where "Arme" comes again, so may "Dégâts" and the like: they are the next weapon's."""
    titles: dict[int, Title] = {}
    slot, taken = 0, set[tuple[str, int]]()
    for column, cell in sorted(table.header.items()):
        if (title := title_of(cell.text)) is None:
            continue
        if title.field == "weapon":
            slot = title.slot
            while ("weapon", slot) in taken and slot < limits.WEAPONS:
                slot = max(slot + 1, 2)
        if (
            slot
            and title.field in WEAPON_PARTS
            and (title.field == "weapon" or (title.field, title.slot) in taken)
        ):
            title = Title(title.field, True, slot)
        titles[column] = title
        taken.add((title.field, title.slot))
    if taken.isdisjoint({("weapon", 0), ("skill", 1), ("damage", 1)}):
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
