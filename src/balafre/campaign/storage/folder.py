"""The user's data folder: its campaigns, and which of them is the default."""

import os
from pathlib import Path

from balafre.base.files import os_refusal, write_bytes

SUFFIX = ".balafre"
DEMO = "demo"
PUT_AWAY = "put-away"


def data_folder() -> Path:
    if chosen := os.environ.get("BALAFRE_HOME"):
        return at_home(chosen)
    from platformdirs import user_data_path

    return user_data_path("balafre", appauthor=False)


def at_home(typed: str | Path) -> Path:
    """Not every shell expands `~`. Unlike `Path.expanduser`, this leaves an unknown user's as it is."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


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


def campaigns(subfolder: str = "") -> list[Path]:
    return sorted((data_folder() / subfolder).glob(f"*{SUFFIX}"))


def shown(name: str) -> str:
    """A file's name may be in another encoding than the system's, which is most often Latin-1."""
    return "".join(chr(ord(each) - 0xDC00) if "\udc80" <= each <= "\udcff" else each for each in name)
