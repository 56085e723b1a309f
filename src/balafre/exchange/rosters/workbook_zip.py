"""The zip of XML parts that a workbook is, read within bounds."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from balafre.base.refusal import Refusal

UNPACKED_BYTES = 30_000_000
_MOST_TAGS = 1_500_000
# What opening a part is worth, however small it is.
_LEAST_TAGS = 500
# openpyxl has no error of its own for a malformed part.
_BROKEN = (
    BadZipFile, zlib.error, EOFError, ParseError, LookupError, ValueError, RuntimeError, OverflowError,
    TypeError, AttributeError, OSError,
)  # fmt: skip


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(BytesIO(data))
        self._parts = {each.filename.replace("\\", "/").lower(): each for each in self._zip.infolist()}
        self._bytes = self._tags = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str, cost: int = 1) -> bytes:
        """Each reading counts towards the limits, with each tag at that `cost`. Pictures are never read."""
        part = self._parts[name.lower()]
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile(name)
        self._bytes += part.file_size
        self._keep_within_bounds()
        with self._zip.open(part) as file:
            data = file.read(part.file_size)
        self._tags += cost * max(data.count(b"<"), _LEAST_TAGS)
        self._keep_within_bounds()
        # No spreadsheet declares entities, and they could expand past any limit.
        if b"<!DOCTYPE" in data.replace(b"\0", b""):
            raise ParseError(name)
        return data

    def _keep_within_bounds(self) -> None:
        if self._bytes > UNPACKED_BYTES or self._tags > _MOST_TAGS:
            raise Refusal("exchange.error.unpacked", megabytes=UNPACKED_BYTES // 1_000_000)

    def elements(self, name: str, *tags: str) -> Iterator[Element]:
        """Each of those elements once it is complete; it is emptied afterwards. Namespaces are dropped."""
        for _, element in iterparse(BytesIO(self.read(name))):
            element.tag = _local(element.tag)
            if element.tag in tags:
                yield element
                element.clear()


def attributes(element: Element) -> dict[str, str]:
    """Without their namespaces. Of two that then share a name, the first is the standard one."""
    return {_local(name): value for name, value in reversed(element.attrib.items())}


def _local(name: str) -> str:
    return name.rpartition("}")[2]


@contextmanager
def opened(data: bytes) -> Iterator[Package]:
    """Whatever is malformed inside, down to a number that is not one, is the same refusal."""
    try:
        yield Package(data)
    except _BROKEN:
        raise Refusal("exchange.error.workbook-damaged") from None
