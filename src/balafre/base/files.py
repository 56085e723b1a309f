"""Users' files, however their editor saved them."""

import codecs
import errno
import os
import re
import unicodedata
from pathlib import Path

from balafre.base import limits
from balafre.base.refusal import Refusal

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# An accent of Excel's “MS-DOS” or “Macintosh” text, which Windows-1252 would read as a sign inside a word.
_MISREAD = rb"[A-Za-z][\x81-\x83\x87-\x89\x8d\x8f\x90]|[A-Za-z][\x8a\x8e][a-z]|[a-z][\x8a\x8e]"
_FRENCH = frozenset("àâçéèêëîïôùûüœÀÂÇÉÈÊËÎÏÔÙÛÜŒ")
_OS_CAUSES = {
    errno.ENOENT: "file-missing",
    errno.ENOTDIR: "file-missing",
    errno.EISDIR: "file-is-folder",
    errno.EEXIST: "file-exists",
    errno.EACCES: "file-forbidden",
    errno.EPERM: "file-forbidden",
    errno.EROFS: "file-read-only",
    errno.ENOSPC: "disk-full",
    errno.EFBIG: "disk-full",
}


def os_refusal(error: OSError, path: Path) -> Refusal:
    return Refusal(_OS_CAUSES.get(error.errno or 0, "file-failed"), path=path, detail=error.strerror or "")


def read_bytes(path: Path, largest: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise os_refusal(error, path) from None
    except ValueError:
        raise Refusal("file-missing", path=path) from None
    check_size(len(data), largest)
    return data


def check_size(size: int, largest: int = limits.FILE_BYTES) -> None:
    if size > largest:
        raise Refusal("file-too-large", megabytes=largest // 1_000_000)


def write_bytes(path: Path, data: bytes, *, overwrite: bool = False) -> None:
    """Write a whole file or none of it."""
    if not overwrite and os.path.lexists(path):
        raise Refusal("file-exists", path=path)
    draft = path.parent / f".{path.name[:50]}.{os.urandom(4).hex()}.tmp"
    try:
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise os_refusal(error, path) from None


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16 or a Western code page, with composed accents and plain line ends."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeError:
        raise Refusal("not-text") from None
    if "\0" in text:
        raise Refusal("not-text")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    if head.count(0) > len(head) // 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return _code_page(data)
    return "utf-8"


def _code_page(data: bytes) -> str:
    if re.search(rb"\xc3[\xa0\xa2\xa7-\xab\xae\xaf\xb4\xb9\xbb\x89]|\xc5\x93", data) and b"\0" not in data:
        raise Refusal("exchange.error.mixed-encodings")
    if not re.search(_MISREAD, data):
        return "cp1252"
    accents = data.translate(None, bytes(range(128)))[:10_000]
    return max(
        ("cp1252", "cp850", "mac-roman"),
        key=lambda page: sum(letter in _FRENCH for letter in accents.decode(page, "replace")),
    )
