"""Telling a roster's format from its bytes, since a file's name often lies."""

from balafre.base.files import check_size, decode
from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.exchange.rosters import ods
from balafre.exchange.rosters.delimited import read_delimited
from balafre.exchange.rosters.grid import CellGrid, has_stray_sign
from balafre.exchange.rosters.workbook_zip import Package, opened

# As Excel names its kinds of text, with the code pages that it uses in western Europe.
ENCODINGS = {
    "utf8": "utf-8",
    "windows": "cp1252",
    "msdos": "cp850",
    "dos": "cp850",
    "macintosh": "mac-roman",
    "mac": "mac-roman",
}

_ZIP = b"PK\x03\x04"
# The container of `.xls` files, and of any Excel workbook that has a password.
_OLE = b"\xd0\xcf\x11\xe0"


def is_text(data: bytes) -> bool:
    """Whether it has an encoding to choose."""
    return not data.startswith((_ZIP, _OLE, b"%PDF"))


def read_grids(data: bytes, encoding: str | None = None) -> list[CellGrid]:
    """Unless an `encoding` is named, a cell with a stray sign is flawed; an apostrophe vouches for it."""
    grids = _grids(data, encoding)
    for row in (row for grid in grids for row in grid.rows.values()) if encoding is None else ():
        for column, cell in row.items():
            if has_stray_sign(cell.text) and not cell.text.startswith("'"):
                row[column] = cell._replace(flaw="stray")
    return grids


def _grids(data: bytes, encoding: str | None) -> list[CellGrid]:
    check_size(len(data))
    codec = None if encoding is None else _codec(encoding)
    if data.startswith(_OLE):
        raise Refusal("exchange.error.old-excel")
    if data.startswith(_ZIP):
        return _workbook(data)
    try:
        text = decode(data, codec) if is_text(data) else "<"
    except Refusal:
        raise Refusal(
            f"exchange.error.{'not-in-encoding' if codec else 'not-text'}", encoding=encoding
        ) from None
    start = text.lstrip()[:1]
    if not start:
        raise Refusal("exchange.error.empty")
    if start in "<{":
        raise Refusal("exchange.error.json-roster" if start == "{" else "exchange.error.not-a-roster")
    return [read_delimited(text)]


def _codec(typed: str) -> str:
    """One of `ENCODINGS`, or any that Python knows."""
    codec = ENCODINGS.get(fold(typed), typed)
    try:
        "a".encode(codec)
    except (LookupError, ValueError):
        raise Refusal("exchange.error.encoding", typed=typed) from None
    return codec


def _is_excel(package: Package) -> bool:
    """Most programs put the workbook where Excel does; the others say that they have one."""
    types = "[Content_Types].xml"
    return "xl/workbook.xml" in package or (types in package and b"sheet.main+xml" in package.read(types))


def _workbook(data: bytes) -> list[CellGrid]:
    with opened(data) as package:
        if _is_excel(package):
            # openpyxl is slow to import.
            from balafre.exchange.rosters.xlsx import read_xlsx

            return read_xlsx(data, package)
        if ods.CONTENT in package:
            return ods.read_ods(package)
    raise Refusal("exchange.error.not-a-roster")
