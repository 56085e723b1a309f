"""Each layout gives the same cast however it is saved."""

import csv
import io

import pytest

from balafre.rules.character import Sheet
from tests.exchange.rosters.layouts import AUDE, GOBLIN, LAYOUTS, SAVED, rows_of
from tests.exchange.support import complaints, notes_of, ods, roster_of, sheets_of, xlsx


def as_csv(encoding, padded=True, **dialect):
    def save(rows):
        text, width = io.StringIO(), max(map(len, rows)) * padded
        csv.writer(text, **dialect).writerows(row + [None] * (width - len(row)) for row in rows)
        return text.getvalue().encode(encoding)

    return save


def as_markdown(rows):
    lines = ["| " + " | ".join(str(cell or "") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|---|:-:|", *lines[1:]]).encode()


def indented(save):
    return lambda rows: save([[], *([None, *row] for row in rows)])


WAYS = {
    "french excel": as_csv("cp1252", delimiter=";"),
    "excel utf-8": as_csv("utf-8-sig", delimiter=";"),
    "google sheets": as_csv("utf-8"),
    "unicode text": as_csv("utf-16", delimiter="\t"),
    "pasted": as_csv("utf-8", delimiter="\t", lineterminator="\n"),
    "typed": as_csv("utf-8", padded=False, delimiter=";", lineterminator="\n"),
    "all quoted": as_csv("utf-8", quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "from B2": indented(as_csv("cp1252", delimiter=";")),
    "markdown": as_markdown,
    "xlsx": xlsx,
    "ods": ods,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_ordinary_way(layout):
    read = {way: sheets_of(save(rows_of(layout))) for way, save in WAYS.items()}
    assert read == dict.fromkeys(WAYS, LAYOUTS[layout][1])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_as_libreoffice_saves_them(layout):
    cast = LAYOUTS[layout][1]
    assert sheets_of((SAVED / f"layouts-{layout}.csv").read_bytes()) == cast
    assert sheets_of((SAVED / "layouts.xlsx").read_bytes(), sheets=[layout]) == cast
    assert sheets_of((SAVED / "layouts.ods").read_bytes(), sheets=[layout]) == cast


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_an_evening_s_workbook(kind):
    data = (SAVED / f"evening.{kind}").read_bytes()
    assert sheets_of(data) == [
        Sheet(AUDE.name, 12, shield=7, memo="Doit 10 écus\nà Bo"),
        Sheet("Bo", 9),
        GOBLIN,
        Sheet("Troll", 20, npc=True, encounter="La tour"),
    ]
    total, hidden, others = notes_of(data)
    assert total.startswith("Sheet “PJ”. Row 5 skipped")
    assert hidden == "Sheet “PJ”. Hidden row skipped: 3."
    assert others == "Sheets read: PJ and PNJ. Left out: Fautes."
    assert roster_of(data).sheets == ("PJ", "PNJ", "Fautes")
    error, date = complaints(data, sheets=["Fautes"])
    assert error.startswith("Row 2, column B (CON): This cell holds a calculation error")
    assert date.startswith("Row 3, column B (CON): The spreadsheet made this cell a date")
