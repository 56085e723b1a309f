"""What a running table notices by itself."""

import time

from balafre import Campaign
from balafre.campaign.storage import backups, folder
from balafre.table.digests import key_of
from tests.table import Served
from tests.web.support import Listener


def test_another_programs_play_reaches_screens_and_backups_after_many_fresh_demonstrations():
    with Served() as table:
        table.gm.post("/campaigns/demo")
        demo = folder.default_campaign()
        Listener(table.gm, "/api/events")
        for _ in range(16):
            assert table.gm.post("/campaigns/demo", data={"key": key_of(demo)}).status_code == 200
        with Campaign.open(demo) as campaign:
            screen = Listener(table.gm, "/api/events")
            last = campaign.play("fight").entry["id"]
        assert screen.rang()
        deadline = time.monotonic() + 30
        while (newest := backups.of(demo)[0]).reason != "fight" and time.monotonic() < deadline:
            time.sleep(0.05)
        with backups.looking_into(newest.path) as copy:
            assert (newest.reason, copy.head()) == ("fight", last)
