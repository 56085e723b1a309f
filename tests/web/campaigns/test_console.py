"""Closing the console's window on Windows, whose events are given here by their numbers."""

import pytest

from balafre.campaign.commands import Turn
from balafre.campaign.storage import backups
from balafre.table.campaign_holder import CampaignHolder
from balafre.web.server.console import handler_for


@pytest.mark.parametrize(
    ("event", "reasons"),
    [(0, []), (1, []), (2, ["close"]), (6, ["close"])],
    ids=["Ctrl+C", "break", "close", "shutdown"],
)
def test_the_closing_backup_is_made_before_the_handler_returns(cli, event, reasons):
    cli("new")
    (table := CampaignHolder(cli.path)).open_first()
    table.current.play(Turn())
    assert handler_for(table.close)(event) == bool(reasons)
    assert [each.reason for each in backups.of(cli.path)] == reasons
    table.close()
