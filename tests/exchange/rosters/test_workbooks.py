"""XLSX and ODS. Ordinary files come from openpyxl and odfpy; the rest is XML as spreadsheets write it."""

import datetime
import re
import tracemalloc

import pytest
from openpyxl.xml.constants import SHEET_MAIN_NS

from balafre.rules.character import Sheet
from tests.exchange.support import (
    PARTY,
    PARTY_ROWS,
    complaints,
    notes_of,
    ods,
    sheets_of,
    unzipped,
    xlsx,
    zipped,
)

SHEET = "xl/worksheets/sheet1.xml"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def ods_of(*tables, styles=""):
    spaces = " ".join(f'xmlns:{name}="{_OASIS}:{name}:1.0"' for name in ("office", "table", "text", "style"))
    content = (
        f'<office:document-content {spaces} xmlns:calcext="urn:calcext">{styles}<office:body>'
        f"<office:spreadsheet>{''.join(tables)}</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped({"content.xml": content})


def table(*rows, given='table:name="PJ"'):
    return f"<table:table {given}>{''.join(rows)}</table:table>"


def row(*cells, given=""):
    return f"<table:table-row {given}>{''.join(cells)}</table:table-row>"


def cell(words=None, given='office:value-type="string"'):
    return f"<table:table-cell {given}>{f'<text:p>{words}</text:p>' if words else ''}</table:table-cell>"


HEADER = row(cell("nom"), cell("CON"), cell("compétence"))
NINE = cell("9", 'office:value-type="float" office:value="9"')


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_workbook_gives_the_party(write):
    assert sheets_of(write(PARTY_ROWS)) == PARTY
    assert sheets_of(write([["Le groupe"], [], *([None, *each] for each in PARTY_ROWS)])) == PARTY


@pytest.mark.parametrize("write", [xlsx, ods])
def test_problems_carry_the_spreadsheets_own_row_and_column(write):
    (found,) = complaints(write([[], [None] * 26 + ["nom", "CON"], [], [None] * 26 + ["Aude", 9.5]]))
    assert found == "Row 4, column AB (CON): “9.5” is not a whole number."


@pytest.mark.parametrize(
    ("stored", "shown_as", "skill"),
    [(0.07, "0%", 7), (1, "0.00%", 100), (1.2, "0\\ %", 120), (1, "General", 1), (65, '0" %"', 65)],
)
def test_the_format_says_whether_a_number_is_a_percentage(stored, shown_as, skill):
    def prepare(sheet):
        sheet["C2"].number_format = shown_as

    assert sheets_of(xlsx([["name", "con", "skill"], ["Aude", 9, stored]], prepare))[0].skill == skill


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("#N/A", "calculation error (#N/A)"),
        ("=B2*5", "=B2*5 was never calculated"),
        (datetime.date(2024, 2, 1), "a date or a time"),
    ],
)
def test_a_cell_without_a_true_value_is_not_taken_for_an_empty_one(value, cause):
    (found,) = complaints(xlsx([["name", "con", "skill"], ["Aude", 9, value]]))
    assert found.startswith("Row 2, column C")
    assert cause in found
    assert sheets_of(xlsx([["name", "con", "born"], ["Aude", 9, value]])) == [Sheet("Aude", 9)]


def test_a_value_merged_over_two_characters_is_reported_and_a_merged_title_is_not():
    def prepare(sheet):
        sheet.merge_cells("A1:C2")
        sheet.merge_cells("C4:C5")

    rows = [["Groupe"], [], ["name", "con", "armour"], ["Aude", 9, "mail"], ["Bo", 9]]
    (found,) = complaints(xlsx(rows, prepare))
    assert found.startswith("Row 4, column C (armour): “mail” is merged")


def test_the_first_visible_sheet_with_a_header_is_read():
    def prepare(sheet):
        sheet.title, sheet.sheet_state = "Ancien", "hidden"
        for name, rows in {"Notes": [["À lire"]], "PJ": PARTY_ROWS, "Vide": [], "Lundi": PARTY_ROWS}.items():
            added = sheet.parent.create_sheet(name)
            for each in rows:
                added.append(each)

    data = xlsx([["name", "con"], ["Old", 9]], prepare)
    assert sheets_of(data) == PARTY
    assert notes_of(data) == ["Sheet read: PJ. Left out: Notes and Lundi."]


def test_xlsx_formulas_styled_text_and_cells_without_references():
    parts = unzipped(xlsx(PARTY_ROWS))
    parts[SHEET] = (
        f'<x:worksheet xmlns:x="{SHEET_MAIN_NS}"><x:sheetData><x:row>'
        + "".join(f'<x:c t="str"><x:v>{title}</x:v></x:c>' for title in ("nom", "CON", "armure"))
        + '</x:row><x:row><x:c t="inlineStr"><x:is><x:r><x:t>Le_x000D_</x:t></x:r><x:r><x:t>Bœuf</x:t></x:r>'
        '<x:rPh sb="0" eb="1"><x:t>beuf</x:t></x:rPh></x:is></x:c><x:c><x:f>2*8</x:f><x:v>16</x:v></x:c>'
        '<x:c t="str"><x:f>""</x:f><x:v/></x:c></x:row></x:sheetData></x:worksheet>'
    )
    assert sheets_of(zipped(parts)) == [Sheet("Le Bœuf", 16)]


def test_ods_percentages_repeats_comments_and_hidden_sheets():
    hiding = '<style:style style:name="ta2"><style:table-properties table:display="false"/></style:style>'
    commented = (
        '<table:table-cell office:value-type="string"><office:annotation><text:p>à revoir</text:p>'
        "</office:annotation><text:p>Le<text:s/><text:span>Bœuf</text:span></text:p></table:table-cell>"
    )
    data = ods_of(
        table(HEADER, row(cell("Old"), NINE), given='table:name="Ancien" table:style-name="ta2"'),
        table(
            HEADER,
            row(commented, NINE, cell("100 %", 'office:value-type="percentage" office:value="1"')),
            row(
                cell("Bo"),
                cell("9", 'office:value-type="float" office:value="9" table:number-columns-repeated="2"'),
            ),
        ),
        styles=hiding,
    )
    assert [(each.name, each.score, each.skill) for each in sheets_of(data)] == [
        ("Le Bœuf", 9, 100),
        ("Bo", 9, 9),
    ]


@pytest.mark.parametrize(
    ("words", "given", "cause"),
    [
        ("#DIV/0 !", 'office:value-type="string" office:string-value="" calcext:value-type="error"', "error"),
        ("01/02/24", 'office:value-type="date" office:date-value="2024-02-01"', "a date"),
        (None, 'table:formula="of:=[.B2]"', "never calculated"),
        ("50", 'office:value-type="float" office:value="50" table:number-rows-spanned="2"', "merged"),
    ],
)
def test_ods_cells_without_a_true_value(words, given, cause):
    (found,) = complaints(ods_of(table(HEADER, row(cell("Aude"), NINE, cell(words, given)))))
    assert found.startswith("Row 2, column C")
    assert cause in found


def test_far_away_and_repeated_cells_take_no_memory():
    def prepare(sheet):
        sheet["XFD1048576"] = "oups"

    blank = cell(None, 'table:number-columns-repeated="16383"')
    sea = row(blank, given='table:number-rows-repeated="1048000"')
    files = [
        xlsx([["name", "con"], ["Aude", 9]], prepare),
        ods_of(table(HEADER, row(cell("Aude"), NINE, blank), sea, row(blank, cell("oups")))),
    ]
    tracemalloc.start()
    try:
        read = [(sheets_of(data), notes_of(data)[0]) for data in files]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert read == [([Sheet("Aude", 9)], "Cells skipped for want of a header, in column XFD.")] * 2
    assert peak < 5_000_000


def test_a_filled_cell_repeated_without_end_is_refused():
    wide = cell("x", 'table:number-columns-repeated="16000"')
    data = ods_of(table(HEADER, row(wide, given='table:number-rows-repeated="1000000"')))
    assert "more than 200000 filled cells" in complaints(data)[0]


@pytest.mark.parametrize(("filler", "times"), [(b" ", 30_000_001), (b"<c/>", 1_500_001)])
def test_a_workbook_too_large_once_unpacked_is_refused(filler, times):
    data = zipped(unzipped(xlsx(PARTY_ROWS)) | {SHEET: filler * times})
    assert len(data) < 100_000
    assert "too large once unpacked (the limit is 30 MB)" in complaints(data)[0]


def test_ranges_cost_nothing_however_many_cells_they_cover():
    parts, everything = unzipped(xlsx([["name", "con"], ["Aude", 9]])), 'ref="C1:XFD1048576"'
    ranges = f"<mergeCells><mergeCell {everything}/></mergeCells>"
    ranges += f"<hyperlinks><hyperlink {everything}/></hyperlinks>"
    parts[SHEET] = parts[SHEET].replace(b"</sheetData>", f"</sheetData>{ranges}".encode())
    assert sheets_of(zipped(parts)) == [Sheet("Aude", 9)]


@pytest.mark.parametrize(
    ("part", "pattern", "times"),
    [("xl/workbook.xml", rb"<sheet [^>]*>", 2_000), ("xl/styles.xml", rb"<xf [^>]*/>", 100_000)],
)
def test_sheets_or_styles_without_end_are_refused(part, pattern, times):
    parts = unzipped(xlsx([["name", "con"], ["Aude", 9]]))
    parts[part] = re.sub(pattern, lambda found: found[0] * times, parts[part], count=1)
    assert "too large once unpacked" in complaints(zipped(parts))[0]


def test_files_that_are_no_readable_workbook():
    whole = xlsx(PARTY_ROWS)
    entities = zipped({"content.xml": '<!DOCTYPE a [<!ENTITY b "bbbb">]><a>&b;</a>'})
    assert "damaged" in complaints(whole[: len(whole) // 2])[0]
    assert "damaged" in complaints(entities)[0]
    assert "damaged" in complaints(zipped(unzipped(whole) | {"xl/styles.xml": "<!DOCTYPE a><a/>"}))[0]
    assert "Save it as .csv" in complaints(zipped({"word/document.xml": "<a/>"}))[0]
    assert "old Excel workbook" in complaints(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500))[0]


def test_the_bytes_decide_the_format_and_not_the_name(cli, tmp_path):
    cli("new")
    (tmp_path / "groupe.CSV").write_bytes(ods(PARTY_ROWS))
    assert len(cli.json("import", tmp_path / "groupe.CSV")["characters"]) == len(PARTY)
