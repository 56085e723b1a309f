"""The visible sheets of an OpenDocument spreadsheet."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from balafre.exchange.rosters.grid import Budget, Cell, CellGrid, Row, cell_of, number_cell
from balafre.exchange.rosters.workbook_zip import Package, attributes

CONTENT = "content.xml"


def read_ods(package: Package) -> list[CellGrid]:
    grids, hidden_styles, budget = list[CellGrid](), set[str](), Budget()
    rows, number, column = dict[int, Row](), 1, 1
    hidden_rows, hidden_columns = list[range](), list[range]()
    for element in package.elements(CONTENT, "style", "table-column", "table-row", "table"):
        given = attributes(element)
        hidden = given.get("visibility", "visible") != "visible"
        if element.tag == "table-row":
            repeats = _repeats(given, "rows")
            if row := _row(element, repeats, budget):
                rows |= dict.fromkeys(range(number, number + repeats), row)
                hidden_rows += [range(number, number + repeats)] * hidden
            number += repeats
        elif element.tag == "table-column":
            repeats = _repeats(given, "columns")
            hidden_columns += [range(column, column + repeats)] * hidden
            column += repeats
        elif element.tag == "table":
            if given.get("style-name") not in hidden_styles:
                grids.append(CellGrid(given.get("name", ""), rows, hidden_rows, hidden_columns))
            rows, number, column, hidden_rows, hidden_columns = {}, 1, 1, [], []
        elif any(attributes(each).get("display") == "false" for each in element.findall("table-properties")):
            hidden_styles.add(given["name"])
    return grids


def _repeats(given: dict[str, str], what: str) -> int:
    repeats = int(given.get(f"number-{what}-repeated", 1))
    if not 1 <= repeats < 2**31:
        raise ValueError(repeats)
    return repeats


def _row(element: Element, times: int, budget: Budget) -> Row:
    row, column = Row(), 1
    for each in element:
        if each.tag in ("table-cell", "covered-table-cell"):
            given = attributes(each)
            repeats = _repeats(given, "columns")
            if each.tag == "table-cell" and (cell := _cell(each, given)):
                budget.spend(repeats * times)
                span = max(1, int(given.get("number-rows-spanned", 1)))
                row |= dict.fromkeys(range(column, column + repeats), cell._replace(span=span))
            column += repeats
    return row


def _cell(element: Element, given: dict[str, str]) -> Cell | None:
    kind, paragraphs = given.get("value-type"), element.findall("p")
    shown = "\n".join("".join(_words(paragraph)) for paragraph in paragraphs)
    # LibreOffice calls an error a string, and tells the truth in a second attribute of the same name.
    if any(name.endswith("}value-type") and value == "error" for name, value in element.attrib.items()):
        return cell_of(shown, "error")
    match kind:
        case "float" | "currency" | "percentage":
            return number_cell(given["value"], percent=kind == "percentage")
        case "boolean":
            return cell_of(given["boolean-value"])
        case "date" | "time":
            return cell_of(shown, "date")
        case None if "formula" in given and not paragraphs:
            return cell_of(given["formula"].removeprefix("of:"), "formula")
    return cell_of(given.get("string-value") or shown)


def _words(element: Element) -> Iterator[str]:
    yield {"s": " ", "tab": " ", "line-break": "\n"}.get(element.tag, element.text or "")
    for child in element:
        if child.tag != "annotation":
            yield from _words(child)
        yield child.tail or ""
