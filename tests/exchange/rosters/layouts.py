"""Layouts that GMs use, with the cast that each one means.

`python -m tests.exchange.rosters.layouts` has LibreOffice save them again in `tests/data/libreoffice/`.
"""

import csv
import datetime
import io
import subprocess
import tempfile
from pathlib import Path

import openpyxl

from balafre.rules.character import Sheet, Weapon
from tests.exchange.support import DATA, PARTY

SAVED = DATA / "libreoffice"
THREE = [Sheet("Aude", 12, "mail-gambeson"), Sheet("Bastien", 10, "leather"), Sheet("Céleste", 11)]
SWORD, BOW = Weapon("épée", 60, "2d6+2", "slashing"), Weapon("arc court", 45, "1d8", "piercing", "both")
AUDE, GOBLIN = Sheet("Aude", 12), Sheet("Gobelin", 6, npc=True, encounter="La tour")


def sample(name):
    return (DATA / f"roster-{name}.csv").read_text("utf-8")


LAYOUTS = {
    "clean": (sample("clean").replace(",", ";"), PARTY),
    "totals": (sample("totals"), THREE),
    "in-columns": (sample("in-columns"), THREE),
    "own-words": (sample("own-words"), THREE),
    "titled": (sample("titled"), [Sheet("Aude", 12, "leather"), Sheet("Assassin", 10, npc=True), GOBLIN]),
    "header": (sample("monster-header"), [Sheet("Bandit", 11, npc=True), AUDE]),
    "odd-side": (
        sample("odd-side"),
        [
            AUDE,
            Sheet("Gobelin", 6, npc=True, encounter="Le gué"),
            Sheet("Dragon", 30, npc=True, encounter="La tour"),
        ],
    ),
    "sections": (
        "Séance 3\n\nNom;CON\nAude;12\nAlliés\nGarde;9\nRencontre : La tour\nGobelin;6\n",
        [AUDE, Sheet("Garde", 9, npc=True, ally=True), GOBLIN],
    ),
    "type": ("Nom;Type;CON\nAude;PJ;12\nOrque;PNJ;9\n", [AUDE, Sheet("Orque", 9, npc=True)]),
    "titled-columns": ("Rencontre : La tour\nNom;Gobelin\nCON;6\n", [GOBLIN]),
    "weapon-rows": (
        "Nom;CON;Arme;Compétence;Dégâts;Type;Mains\n"
        "Aude;12;épée;60;2d6+2;tranchant\n;;arc court;45;1d8;perforant;2\n",
        [Sheet("Aude", 12, weapons=(SWORD, BOW))],
    ),
}


def rows_of(layout):
    rows = csv.reader(io.StringIO(LAYOUTS[layout][0]), delimiter=";")
    return [[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows]


def workbook(sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return made


def _evening():
    """Formulas, percentages, merges, and what is hidden."""
    made = workbook(
        {
            "PJ": [
                ["Nom", "CON", "Bouclier", "Figurant", "Mémo"],
                ["Aude", "=2*6", 0.07, "=FALSE()", "Doit 10 écus\nà Bo"],
                ["Parti", 9],
                ["Bo", 9, '=IF(B4>9,0.1,"")'],
                ["Total", "=SUM(B2:B4)"],
            ],
            "PNJ": [["Rencontre", "Nom", "CON"], ["La tour", "Gobelin", 6], [None, "Troll", 20]],
            "Brouillon": [["Nom", "CON"], ["Ancien", 9]],
            "Fautes": [["Nom", "CON"], ["Aude", "=1/0"], ["Bo", datetime.date(2024, 2, 1)]],
        }
    )
    made["PJ"]["C2"].number_format = "0%"
    made["PJ"].row_dimensions[3].hidden = True
    made["PNJ"].merge_cells("A2:A3")
    made["Brouillon"].sheet_state = "hidden"
    return made


if __name__ == "__main__":
    # Semicolons, double quotes, Windows-1252, and a file for each sheet.
    AS_CSV = "csv:Text - txt - csv (StarCalc):59,34,1,1,,0,false,true,true,false,false,-1"
    with tempfile.TemporaryDirectory() as folder:
        workbook({name: rows_of(name) for name in LAYOUTS}).save(layouts := Path(folder) / "layouts.xlsx")
        _evening().save(evening := Path(folder) / "evening.xlsx")
        for kind, files in (("xlsx", [layouts, evening]), ("ods", [layouts, evening]), (AS_CSV, [layouts])):
            subprocess.run(
                ["soffice", "--headless", "--convert-to", kind, "--outdir", SAVED, *files], check=True
            )
