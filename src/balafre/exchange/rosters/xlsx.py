"""The visible sheets of an Excel workbook, read by openpyxl.

Its `load_workbook` fills in every cell of a merged or linked range, which one line of a file can make
billions; and when read-only, it tells neither merges nor hidden rows. So its readers are called one by one.
"""

import re
import warnings
from functools import cache
from io import BytesIO
from typing import Any, cast
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_date_format
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import COL_TAG, FORMULA_TAG, ROW_TAG, WorkSheetParser
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from balafre.exchange.rosters.grid import Budget, Cell, CellGrid, Row, cell_of, number_cell
from balafre.exchange.rosters.workbook_zip import Package

# They are about what openpyxl could not save again.
warnings.filterwarnings("ignore", module="openpyxl")

_MERGE_TAG = f"{{{SHEET_MAIN_NS}}}mergeCell"
# Excel's "Strict Open XML" differs by its namespaces.
_STRICT = {"spreadsheetml/main": SHEET_MAIN_NS, "officeDocument/relationships": REL_NS}
# What a tag costs openpyxl in a sheet, and in the parts that it makes objects of, against ElementTree's 1.
_SHEET_COST, _OBJECT_COST = 3, 15


class _Archive:
    """What openpyxl asks of a zip, within the package's bounds."""

    def __init__(self, package: Package) -> None:
        self._package = package

    def read(self, name: str, cost: int = _OBJECT_COST) -> bytes:
        data = self._package.read(name, cost)
        for strict, usual in _STRICT.items():
            data = data.replace(f"http://purl.oclc.org/ooxml/{strict}".encode(), usual.encode())
        return data

    def open(self, name: str) -> BytesIO:
        return BytesIO(self.read(name))


def read_xlsx(data: bytes, package: Package) -> list[CellGrid]:
    archive, budget = _Archive(package), Budget()
    reader = ExcelReader(BytesIO(data), keep_links=False)
    reader.archive = cast(ZipFile, archive)
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    apply_stylesheet(reader.archive, reader.wb)
    cells = _Cells(reader)
    return [
        _grid(sheet.name, archive.read(link.target, _SHEET_COST), cells, budget)
        for sheet, link in reader.parser.find_sheets()
        if sheet.state == "visible" and link.Type.endswith("/worksheet")
    ]


class _Cells:
    def __init__(self, reader: ExcelReader) -> None:
        self.parser = WorkSheetParser(BytesIO(), reader.shared_strings, data_only=True)
        sheet = Worksheet(reader.wb)
        self._format = cache(lambda style: ReadOnlyCell(sheet, 1, 1, None, style_id=style or 0).number_format)

    def row(self, element: Element) -> tuple[int, Row]:
        number, parsed = self.parser.parse_row(cast(Any, element))
        cells = ((each["column"], self._cell(each, raw)) for each, raw in zip(parsed, element, strict=True))
        return number, {column: cell for column, cell in cells if cell}

    def _cell(self, parsed: dict[str, Any], raw: Element) -> Cell | None:
        value, kind = parsed["value"], parsed["data_type"]
        if value is None:
            # A formula that gives empty text has the kind `str`; this one was never worked out.
            formula = raw.findtext(FORMULA_TAG)
            return None if formula is None or kind == "str" else cell_of(f"={formula}", "formula")
        if kind == "n":
            code = self._format(parsed["style_id"])[:255]
            if not is_date_format(code):
                return number_cell(value, percent="%" in re.sub(r'"[^"]*"|[\\_*].', "", code))
        return cell_of(unescape(str(value)), "error" if kind == "e" else "date" if kind in "nd" else None)


def _grid(name: str, xml: bytes, cells: _Cells, budget: Budget) -> CellGrid:
    rows, hidden_rows, hidden_columns = dict[int, Row](), list[range](), list[range]()
    cells.parser.row_counter = 0
    for _, element in iterparse(BytesIO(xml)):
        hidden = element.get("hidden") in ("1", "true")
        if element.tag == ROW_TAG:
            number, row = cells.row(element)
            element.clear()
            if row:
                budget.spend(len(row))
                rows.setdefault(number, {}).update(row)
                hidden_rows += [range(number, number + 1)] * hidden
        elif element.tag == COL_TAG and hidden:
            hidden_columns.append(range(int(element.attrib["min"]), int(element.attrib["max"]) + 1))
        elif element.tag == _MERGE_TAG:
            left, top, _, bottom = range_boundaries(element.attrib["ref"])
            if left and top and bottom and bottom > top and (cell := rows.get(top, {}).get(left)):
                rows[top][left] = cell._replace(span=bottom - top + 1)
    return CellGrid(name, dict(sorted(rows.items())), hidden_rows, hidden_columns)
