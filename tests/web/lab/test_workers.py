"""The processes that work for the lab's page."""

import asyncio
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest

from balafre.lab import budgets
from balafre.lab.scenario import load_scenario
from balafre.lab.volley import ask
from balafre.rules.ruleset.loading import preset
from balafre.web.lab.tasks import Status, Task, work
from tests.lab.house import MELEE

ENDLESS = Task("danger", load_scenario(MELEE), budgets.FIGHTS, 1)
QUICK = Task("odds", ask(preset("pools"), {"con": 12, "minor": True, "damage": "12"}, 1), 0, None)


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen

    def record(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    yield processes
    for process in processes:
        process.kill()
        process.wait()


def apart(coroutine):
    """Playwright may be holding this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, coroutine).result()


async def outcome(task, on_status=lambda: None):
    """`on_status` returns true to hang up."""
    async with aclosing(work(task)) as messages:
        async for message in messages:
            if not isinstance(message, Status):
                return message
            if on_status():
                return None
    pytest.fail("The work ended with no outcome.")


def test_a_worker_answers_again_and_again_until_its_work_is_cancelled(started):
    async def evening():
        assert (await outcome(QUICK)).down[0].value == pytest.approx(0.4)
        assert (await outcome(ENDLESS._replace(fights=0))).code == "out-of-range"
        assert [process.poll() for process in started] == [None]
        await outcome(ENDLESS, lambda: True)

    apart(evening())
    assert [process.poll() is None for process in started] == [False]


def test_a_worker_that_dies_is_reported_and_replaced(started):
    async def evening():
        assert (await outcome(ENDLESS, lambda: started[0].kill())).code == "lab.error.stopped"
        assert (await outcome(QUICK)).blow.check == 1

    apart(evening())
    assert len(started) == 2
