"""A campaign's name is its file's, so it must be one that any system accepts."""

import re
from itertools import count
from pathlib import Path

from balafre.base.names import fold, tidy
from balafre.base.refusal import Refusal
from balafre.campaign.storage import folder
from balafre.rules.terms import FIELDS
from balafre.web.server.table import Table

LONGEST_NAME = 60


def awaited(table: Table) -> Path | None:
    """The file named on the command line, while it is still to be created."""
    return table.named if table.named and not table.named.exists() else None


def new_path(table: Table, typed: str | None) -> Path:
    if named := awaited(table):
        return named
    if typed is None and folder.first_campaign() not in folder.campaigns():
        return folder.first_campaign()
    return path_for(typed)


def path_for(typed: str | None, renamed: Path | None = None) -> Path:
    name = re.sub(r'[<>:"/\\|?*]', "-", tidy(typed or "", FIELDS["name"], LONGEST_NAME)).strip(". ")
    if not fold(name):
        raise Refusal("web.campaigns.name-needed")
    folder.must_not_be_a_device(name)
    if any(fold(folder.shown(path.stem)) == fold(name) for path in folder.campaigns() if path != renamed):
        raise Refusal("web.error.campaign-exists", name=name)
    return folder.made_data_folder() / f"{name}{folder.SUFFIX}"


def free_path(path: Path, subfolder: str) -> Path:
    """Where the campaign can go in that part of the data folder: a number follows a name that is taken."""
    taken = {fold(each.stem) for each in folder.campaigns(subfolder)}
    names = (f"{path.stem} {number}" if number > 1 else path.stem for number in count(1))
    free = next(name for name in names if fold(name) not in taken)
    return folder.data_folder() / subfolder / f"{free}{folder.SUFFIX}"
