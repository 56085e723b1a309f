"""Users' files, however their editor saved them."""

import errno
import os
import unicodedata
from pathlib import Path

from balafre.base import limits
from balafre.base.refusal import Refusal

# With the MS-DOS and Macintosh code pages in this list, chardet garbles some short Windows files.
_GUESSED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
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


def at_home(typed: str | Path) -> Path:
    """Not every shell expands `~`. Unlike `Path.expanduser`, this leaves an unknown user's as it is."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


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


def draft_of(path: Path) -> Path:
    """Where a file is written until it is whole."""
    return path.parent / f".{path.name[:50]}.{os.urandom(4).hex()}.tmp"


def hard_link(path: Path, link: Path) -> bool:
    """False where there are none, as on a memory stick or in a browser."""
    if not hasattr(os, "link"):
        return False
    try:
        os.link(path, link)
    except FileExistsError:
        raise
    except OSError:
        return False
    return True


def write_bytes(path: Path, data: bytes, *, overwrite: bool = False) -> None:
    """Write a whole file or none of it."""
    if not overwrite and os.path.lexists(path):
        raise Refusal("file-exists", path=path)
    draft = draft_of(path)
    try:
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise os_refusal(error, path) from None


def _replace(draft: Path, path: Path) -> None:
    """The folder has just taken the draft, so a denial is about the old file: Windows locks open ones."""
    try:
        draft.replace(path)
    except PermissionError:
        if path.is_dir():
            raise Refusal("file-is-folder", path=path) from None
        raise Refusal("exchange.error.file-open", path=path) from None


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text with composed accents and plain line ends. With no `encoding`, it is Unicode or Windows-1252."""
    import chardet

    data = data.rstrip(b"\x1a")  # the end of an MS-DOS file
    encoding = (
        encoding or chardet.detect(data, include_encodings=_GUESSED, max_bytes=len(data) + 1)["encoding"]
    )
    try:
        if encoding is None or "\0" in (text := data.decode(encoding)):
            raise Refusal("not-text")
    except UnicodeError:
        raise Refusal("not-text") from None
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
