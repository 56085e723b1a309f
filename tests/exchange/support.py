"""Rosters as files, and a campaign with a bit of everything in its history."""

import io
import zipfile
from pathlib import Path

import openpyxl
from odf import opendocument, table, text

from balafre.base.refusal import Refusal
from balafre.campaign.state import State
from balafre.exchange.rosters.reader import read_roster
from balafre.rules.character import Sheet
from balafre.rules.ruleset.loading import preset
from balafre.rules.sheets import recruit
from balafre.text.language import Language

DATA = Path(__file__).parents[1] / "data"
EN, FR = Language("en"), Language("fr")

# What `roster-clean.csv` says.
PARTY = [
    Sheet("Aude", 12, "mail-gambeson", shield=10),
    Sheet("Céleste", 9),
    Sheet("Le Bœuf", 16, "scale"),
    Sheet("Sbire 1", 8, "gambeson", npc=True, minor=True),
    Sheet("Sbire 2", 8, "gambeson", npc=True, minor=True),
]
PARTY_ROWS = [
    ["Nom", "CON", "Armure", "Bouclier", "Figurant", "Nombre"],
    ["Aude", 12, "cotte de mailles et gambison", 10, False, None],
    ["Céleste", 9, None, None, None, None],
    ["Le Bœuf", 16, "écailles", None, "non", 1],
    ["Sbire", 8, "gambison", 0, True, 2],
]


def worded(refusal):
    """In English, once it is known to have its French too."""
    assert FR.refusal(refusal)
    return EN.refusal(refusal)


def roster_of(data, edition="pools", **choices):
    return read_roster(
        data.encode() if isinstance(data, str) else data, "", State(preset(edition)), **choices
    )


def sheets_of(data, edition="pools", **choices):
    roster = roster_of(data, edition, **choices)
    assert not roster.problems, [worded(each) for each in roster.problems]
    return [sheet for fields in roster.characters for sheet in recruit(preset(edition), fields)]


def complaints(data, edition="pools", **choices):
    """The problems of a roster, or the one reason why it cannot be read."""
    try:
        roster = roster_of(data, edition, **choices)
    except Refusal as refusal:
        return [worded(refusal)]
    assert roster.characters == ()
    return [worded(each) for each in roster.problems]


def notes_of(data, edition="pools"):
    return [worded(each) for each in roster_of(data, edition).notes]


def xlsx(rows, prepare=None):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    if prepare:
        prepare(workbook.active)
    workbook.save(file)
    return file.getvalue()


def two_sheets():
    def add_the_party(sheet):
        sheet.title, second = "Orques", sheet.parent.create_sheet("Lundi")
        second.append(["Nom", "CON"])
        second.append(["Aude", 12])

    return xlsx([["Nom", "CON"], ["Orque", 14]], add_the_party)


def ods(rows):
    document, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Feuille1"), io.BytesIO()
    for values in rows:
        row = table.TableRow()
        for value in values:
            row.addElement(_ods_cell(value))
        sheet.addElement(row)
    document.spreadsheet.addElement(sheet)
    document.write(file)
    return file.getvalue()


def _ods_cell(value):
    if value is None:
        return table.TableCell()
    if isinstance(value, bool):
        cell = table.TableCell(valuetype="boolean", booleanvalue=str(value).lower())
    elif isinstance(value, str):
        cell = table.TableCell(valuetype="string")
    else:
        cell = table.TableCell(valuetype="float", value=value)
    cell.addElement(text.P(text=str(value)))
    return cell


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in parts.items():
            archive.writestr(zipfile.ZipInfo(name), body, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def play_evening(cli, edition):
    """Every kind of entry, with an undo, a redo, corrections and an entry that lost its point."""
    score, low = ("--con 12", "--con 8") if edition == "pools" else ("--ste 60", "--ste 40")
    heavy, heal = (13, "2") if edition == "pools" else (24, "--at abdomen --wound serious")
    script = f"""
        add Aude {score} --armour mail-gambeson --skill 70 --damage 2d6 --type slashing
        add Loup {low} --body quadruped --npc --hidden
        add Sbire {low} --minor --count 2
        fight "Le gué"
        hit Aude {heavy} --type piercing --at abdomen
        turn
        staunch Aude
        attack Aude Loup --roll 3 --damage 2
        undo
        redo
        heal Aude {heal}
        repair Aude
        rules --set bleeding=eighths
        edit Loup --name Louve --hp 7.5 --note "un piège"
        finish "Sbire 1" asleep
        check "Sbire 1" fail
        remove "Sbire 2"
        amend 5 --at left-foot
        void 5
        void 19
        staunch Louve
        turn 2
        undo
    """
    path = cli.path.with_name("evening.txt")
    path.write_text(script, "utf-8")
    cli("new --rules", edition)
    cli("run --seed 1", path)
