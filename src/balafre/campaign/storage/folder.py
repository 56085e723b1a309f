"""The user's data folder, and which of its campaigns is the default."""

import os
from pathlib import Path

from balafre.base.files import os_refusal, write_bytes

SUFFIX = ".balafre"
_FIRST = f"campagne{SUFFIX}"


def data_folder() -> Path:
    if chosen := os.environ.get("BALAFRE_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("balafre", appauthor=False)


def made_data_folder() -> Path:
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise os_refusal(error, folder) from None
    return folder


def default_campaign() -> Path:
    """The one last chosen at the table."""
    folder = data_folder()
    try:
        chosen = folder / Path((folder / "default").read_text("utf-8").strip()).name
    except (OSError, ValueError):
        return folder / _FIRST
    return chosen if chosen.is_file() else folder / _FIRST


def make_default(path: Path) -> None:
    write_bytes(made_data_folder() / "default", path.name.encode(), overwrite=True)


def campaigns() -> list[Path]:
    return sorted(data_folder().glob(f"*{SUFFIX}"))
