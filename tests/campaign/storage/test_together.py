"""The table's server and command lines, on one file at the same time."""

import json
import resource
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

from balafre.campaign.storage import backups
from tests import cases
from tests.campaign.storage.writer import SEEDS_EACH, post_blow, saved_seeds, start
from tests.capabilities import needs_prlimit
from tests.conftest import Cli
from tests.table import Served

BLOWS = cases(12, 30)


def test_no_write_fails_and_no_entry_is_lost_or_doubled(tough, tmp_path):
    def screen(seeds):
        """Every request is sent twice, as by a phone that retries."""
        return [post_blow(table.gm, seed) for seed in seeds for _ in range(2)]

    shares = [range(rank * SEEDS_EACH, rank * SEEDS_EACH + BLOWS) for rank in range(5)]
    with Served(tough.path) as table, ThreadPoolExecutor() as pool, ExitStack() as running:
        writers = [
            running.enter_context(start("strike", tough.path, seeds[0], BLOWS // blows, blows))
            for seeds, blows in zip(shares, (1, 1, 3), strict=False)
        ]
        assert all(writer.stdout.readline() for writer in writers)
        screens = pool.map(screen, shares[3:])
        tough("backup", tmp_path / "copy.balafre")
        assert [len(sent) for sent in screens] == [2 * BLOWS] * 2
        assert [writer.wait() for writer in writers] == [0, 0, 0]
        assert table.character("A")["hp"] == 325_000 - 5 * BLOWS
    saved = saved_seeds(tough)
    assert sorted(saved) == [seed for seeds in shares for seed in seeds]
    tough.path = tmp_path / "copy.balafre"
    copied = saved_seeds(tough)
    assert copied == saved[: max(3, len(copied))]


@needs_prlimit
def test_the_table_shows_nothing_that_it_could_not_save(tough):
    with Served(tough.path) as table:
        post_blow(table.gm, 1)
        limits = resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        refused = table.gm.post("/api/commands", json={"command": {"kind": "remove", "name": "A"}})
        assert refused.is_error
        assert "nothing was saved" in refused.text
        assert (table.character("A")["hp"], len(table.entries())) == (324_999, 2)
        resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, limits)
        post_blow(table.gm, 2)
    assert saved_seeds(tough) == [1, 2]


def test_opening_the_table_makes_a_backup_which_can_be_put_back_while_it_runs(tough):
    with Served(tough.path) as table:
        post_blow(table.gm, 1)
        (backup,) = backups.of(tough.path)
        backup.path.replace(tough.path)
        assert table.character("A")["hp"] == 325_000
        post_blow(table.gm, 2)
    assert saved_seeds(tough) == [2]
    assert [saved_seeds(Cli(each.path)) for each in backups.of(tough.path)] == [[2], [1]]


def test_ctrl_c_refuses_the_write_that_waits_and_backs_the_evening_up(tough):
    with Served(tough.path) as table, closing(sqlite3.connect(tough.path, isolation_level=None)) as other:
        post_blow(table.gm, 1)
        other.execute("BEGIN IMMEDIATE")
        waiting = HTTPConnection("127.0.0.1", table.port)
        body = json.dumps({"command": {"kind": "turn"}})
        headers = {"authorization": f"Bearer {table.token}", "content-type": "application/json"}
        waiting.request("POST", "/api/commands", body, headers)
        # Reading goes on meanwhile, and by its end the table has the write in hand.
        assert table.character("A")["hp"] == 324_999
        table.process.send_signal(signal.SIGINT)
        with closing(waiting):
            answer = waiting.getresponse()
            assert (answer.status, json.load(answer)["error"]["code"]) == (503, "file-locked")
        table.process.wait(30)
    assert saved_seeds(tough) == saved_seeds(Cli(backups.of(tough.path)[0].path)) == [1]


def test_the_table_does_not_open_a_damaged_campaign_nor_back_it_up(tough):
    tough.path.write_bytes(tough.path.read_bytes().replace(b'"con":100000', b'"con":100001'))
    assert "is damaged" in tough.refused("serve --port 0 --no-browser")
    assert not backups.folder_of(tough.path).exists()
