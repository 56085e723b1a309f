"""The visible sheets of an Excel workbook."""

import posixpath
import re
from xml.etree.ElementTree import Element

from balafre.exchange.rosters.grid import Budget, Cell, CellGrid, Row, cell_of, number_cell
from balafre.exchange.rosters.workbook_zip import Package, attributes

# The formats that a workbook uses by number without spelling them out.
_BUILT_IN = {"9": "%", "10": "%"} | {str(number): "d" for number in (*range(14, 23), 45, 46, 47)}


def find_workbook(package: Package) -> str | None:
    """Most programs put it where Excel does; the others say where. A Word file says so of its text."""
    if "xl/workbook.xml" in package:
        return "xl/workbook.xml"
    for link in _links(package, "") if "_rels/.rels" in package else []:
        if link["Type"].endswith("/officeDocument") and link["Target"].lower().endswith(".xml"):
            return link["Target"] if any(True for _ in package.elements(link["Target"], "workbook")) else None
    return None


def _links(package: Package, part: str) -> list[dict[str, str]]:
    """What a part refers to, with each `Target` as a path from the root."""
    folder, name = posixpath.split(part)
    links = map(attributes, package.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"))
    return [
        link | {"Target": posixpath.normpath(posixpath.join("/", folder, link["Target"]))[1:]}
        for link in links
    ]


def read_xlsx(package: Package, workbook: str) -> list[CellGrid]:
    links = _links(package, workbook)
    paths = {link["Id"]: link["Target"] for link in links}

    def parts(kind: str) -> list[str]:
        return [paths[link["Id"]] for link in links if link["Type"].endswith(f"/{kind}")]

    strings = [_text(each) for part in parts("sharedStrings") for each in package.elements(part, "si")]
    formats = [code for part in parts("styles") for code in _formats(package, part)]
    reader, worksheets = _Reader(package, strings, formats), set(parts("worksheet"))
    return [
        CellGrid(sheet["name"], reader.rows(paths[sheet["id"]]))
        for sheet in map(attributes, package.elements(workbook, "sheet"))
        if sheet.get("state", "visible") == "visible" and paths[sheet["id"]] in worksheets
    ]


def _text(element: Element) -> str:
    """Plain or in styled runs. Excel writes a control character as `_x000D_`."""
    text = "".join(run.text or "" for run in (*element.findall("t"), *element.findall("r/t")))
    return re.sub("_x(00[0-9A-F]{2})_", lambda found: chr(int(found[1], 16)), text)


def _formats(package: Package, part: str) -> list[str]:
    """The number format of each cell style, less its literal text."""
    codes, used = dict(_BUILT_IN), list[str]()
    for element in package.elements(part, "numFmts", "cellXfs"):
        if element.tag == "cellXfs":
            used = [style.get("numFmtId", "") for style in element]
        for each in element.findall("numFmt"):
            code = each.get("formatCode", "")[:255].lower()
            codes[each.get("numFmtId", "")] = re.sub(r'"[^"]*"|\[[^]]*\]|[\\_*].|general|standard', "", code)
    return [codes.get(number, "") for number in used]


def _position(reference: str) -> tuple[int, int]:
    """`B3` is row 3, column 2."""
    found = re.fullmatch(r"([A-Z]{1,3})([0-9]{1,7})", reference.upper())
    if not found:
        raise ValueError(reference)
    column = 0
    for letter in found[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(found[2]), column


class _Reader:
    def __init__(self, package: Package, strings: list[str], formats: list[str]) -> None:
        self._package = package
        self._strings = dict(enumerate(map(cell_of, strings)))
        self._formats = dict(enumerate(formats))
        self._budget = Budget()

    def rows(self, part: str) -> dict[int, Row]:
        rows, number = dict[int, Row](), 0
        for element in self._package.elements(part, "row", "mergeCell"):
            if element.tag == "mergeCell":
                _mark_merged(rows, element.attrib["ref"])
                continue
            number = int(element.get("r", number + 1))
            if row := self._row(element):
                self._budget.spend(len(row))
                rows.setdefault(number, {}).update(row)
        return dict(sorted(rows.items()))

    def _row(self, element: Element) -> Row:
        row, column = Row(), 0
        for each in element.findall("c"):
            column = _position(each.attrib["r"])[1] if "r" in each.attrib else column + 1
            if cell := self._cell(each):
                row[column] = cell
        return row

    def _cell(self, element: Element) -> Cell | None:
        kind, stored = element.get("t", "n"), element.findtext("v") or ""
        if (inline := element.find("is")) is not None:
            return cell_of(_text(inline))
        if not stored:
            # A formula that gives empty text has the kind `str`; this one was never worked out.
            formula = element.findtext("f")
            return None if formula is None or kind == "str" else cell_of(f"={formula}", "formula")
        match kind:
            case "s":
                return self._strings[int(stored)]
            case "b":
                return Cell("false" if stored in ("0", "false") else "true")
            case "e":
                return cell_of(stored, "error")
            case "d":
                return cell_of(stored, "date")
            case "n":
                code = self._formats.get(int(element.get("s") or 0), "")
                dated = re.search("[dmyhs]", code)
                return cell_of(stored, "date") if dated else number_cell(stored, percent="%" in code)
        return cell_of(stored)


def _mark_merged(rows: dict[int, Row], span: str) -> None:
    first, _, last = span.partition(":")
    (top, left), (bottom, _) = _position(first), _position(last or first)
    if bottom > top and (cell := rows.get(top, {}).get(left)):
        rows[top][left] = cell._replace(span=bottom - top + 1)
