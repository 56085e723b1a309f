"""The table of commands, held to the commands themselves."""

import re
from typing import get_args

import pytest

from balafre.campaign import commands as c
from balafre.campaign.command_table import COMMANDS, handler_of
from balafre.cli import registry
from tests import ROOT


def test_every_command_has_one_row():
    assert sorted(row.type.__name__ for row in COMMANDS.values()) == sorted(
        each.__name__ for each in get_args(c.Command)
    )


@pytest.mark.parametrize("kind", [kind for kind, row in COMMANDS.items() if row.type in get_args(c.Action)])
def test_an_action_has_a_handler_and_amends_only_fields_that_exist(kind):
    row = COMMANDS[kind]
    assert handler_of(kind).__annotations__["command"] is row.type
    assert row.amendable.keys() <= set(c.Amend.__struct_fields__)
    assert set(row.amendable.values()) <= set(
        (c.Attack if row.type is c.Assault else row.type).__struct_fields__
    )


def test_every_command_can_be_typed_in_a_script_and_is_in_the_librarys_manual():
    manual = (ROOT / "docs" / "library.md").read_text("utf-8")
    assert [
        kind
        for kind in COMMANDS
        if not registry.COMMANDS[kind].scripted or not re.search(f"`{kind}[`(]", manual)
    ] == []
