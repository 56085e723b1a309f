"""The user's data folder: its campaigns, and which of them is the default."""

import os
import re
from contextlib import suppress
from pathlib import Path

from balafre.base.files import at_home, os_refusal, write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage import moving

SUFFIX = ".balafre"
DEMO = "demo"
PUT_AWAY = "put-away"
# It names a campaign that is being moved, and where to, until all has followed.
_MOVE = "moving"
_DEVICE = r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)"


def data_folder() -> Path:
    if chosen := os.environ.get("BALAFRE_HOME"):
        return at_home(chosen)
    from platformdirs import user_data_path

    return user_data_path("balafre", appauthor=False)


def made_data_folder() -> Path:
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise os_refusal(error, folder) from None
    return folder


def first_campaign() -> Path:
    return data_folder() / f"campagne{SUFFIX}"


def default_campaign() -> Path:
    """The one last chosen at the table, even if it has gone: a command must not fall on another."""
    _finish_move()
    return _noted_default()


def _noted_default() -> Path:
    folder = data_folder()
    try:
        chosen = Path(os.fsdecode((folder / "default").read_bytes()).strip())
    except (OSError, ValueError):
        return first_campaign()
    if chosen.suffix != SUFFIX or "\0" in chosen.name:
        return first_campaign()
    return (folder / DEMO if chosen.parent.name == DEMO else folder) / chosen.name


def make_default(path: Path) -> None:
    folder = made_data_folder()
    write_bytes(folder / "default", os.fsencode(path.relative_to(folder).as_posix()), overwrite=True)


def move(path: Path, to: Path) -> None:
    """Within the data folder. If it is killed, the next look at that folder finishes it."""
    folder = data_folder()
    names = b"\0".join(os.fsencode(each.relative_to(folder)) for each in (path, to))
    write_bytes(note := folder / _MOVE, names, overwrite=True)
    try:
        moving.move(path, to)
        _follow(path, to)
    finally:
        note.unlink(missing_ok=True)


def _follow(path: Path, to: Path) -> None:
    """A campaign that is put away stays the default under its old name, so that commands are refused."""
    if _noted_default() == path and to.parent == path.parent:
        make_default(to)


def _finish_move() -> None:
    note = data_folder() / _MOVE
    with suppress(OSError, ValueError, Refusal):
        path, to = (note.parent / os.fsdecode(name) for name in note.read_bytes().split(b"\0"))
        if to.exists() and not path.exists():
            moving.finish_move(path, to)
            _follow(path, to)
            note.unlink()


def is_demo(path: Path) -> bool:
    return path.parent == data_folder() / DEMO


def campaigns(subfolder: str = "") -> list[Path]:
    """Those whose file is there, and those of which only backups are left."""
    _finish_move()
    inside = data_folder() / subfolder
    backed_up = (each.parent.with_suffix("") for each in inside.glob(f"*{SUFFIX}.backups/*{SUFFIX}"))
    return sorted({*inside.glob(f"*{SUFFIX}"), *backed_up})


def must_not_be_a_device(name: str) -> None:
    """Windows takes a file of such a name for a device, whatever its extension."""
    if device := re.match(_DEVICE, name):
        raise Refusal("name-reserved", name=device[1])


def shown(name: str) -> str:
    """A file's name may be in another encoding than the system's, which is most often Latin-1."""
    return "".join(chr(ord(each) - 0xDC00) if "\udc80" <= each <= "\udcff" else each for each in name)
