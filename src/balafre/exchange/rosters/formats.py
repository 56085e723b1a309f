"""Telling a roster's format from its bytes, since a file's name often lies.

Workbooks have readers of our own. python-calamine gives a cell of 10 % as a bare 0.1, and an error or a
formula never worked out as an empty cell, so a roster would be misread in silence; and neither it nor
openpyxl can be told to stop at an unpacked size.
"""

import re

from balafre.base.files import check_size, decode
from balafre.base.names import fold
from balafre.base.refusal import Refusal
from balafre.exchange.rosters import ods, xlsx
from balafre.exchange.rosters.delimited import read_delimited
from balafre.exchange.rosters.grid import CellGrid
from balafre.exchange.rosters.workbook_zip import opened

# As Excel names its kinds of text, with the code pages that it uses in western Europe.
ENCODINGS = {
    "utf8": "utf-8",
    "windows": "cp1252",
    "msdos": "cp850",
    "dos": "cp850",
    "macintosh": "mac-roman",
    "mac": "mac-roman",
}

# What Windows-1252 makes of a French accent that was saved for MS-DOS or Macintosh, as in "CŽleste".
_MISREAD = re.compile("[A-Za-z][\u201aƒ‡\u02c6‰]|ƒ[a-z]|[a-z][ŠŽ]|[A-Z][ŠŽ][a-z]")
_ZIP = b"PK\x03\x04"
# The container of `.xls` files, and of any Excel workbook that has a password.
_OLE = b"\xd0\xcf\x11\xe0"


def is_text(data: bytes) -> bool:
    """Whether it has an encoding to choose."""
    return not data.startswith((_ZIP, _OLE, b"%PDF"))


def read_grids(data: bytes, encoding: str | None = None) -> list[CellGrid]:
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
    if not codec and _MISREAD.search(text):
        raise Refusal("exchange.error.not-text")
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


def _workbook(data: bytes) -> list[CellGrid]:
    with opened(data) as package:
        if workbook := xlsx.find_workbook(package):
            return xlsx.read_xlsx(package, workbook)
        if ods.CONTENT in package:
            return ods.read_ods(package)
    raise Refusal("exchange.error.not-a-roster")
