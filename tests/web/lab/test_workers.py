"""The processes that work for the lab's page."""

import asyncio
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest

from balafre.lab import budgets
from balafre.lab.scenario_file import load_scenario
from balafre.lab.volley import ask
from balafre.rules.ruleset.loading import preset
from balafre.web.lab import tasks
from balafre.web.lab.messages import JobProgress, Task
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


async def outcome(workers, task, on_status=lambda status: None):
    """`on_status` returns true to hang up."""
    async with aclosing(workers.work(task)) as messages:
        async for message in messages:
            if not isinstance(message, JobProgress):
                return message
            if on_status(message):
                return None
    pytest.fail("The work ended with no outcome.")


def test_one_worker_is_warmed_up_answers_outlives_a_cancelling_and_ends_with_the_table(started, monkeypatch):
    monkeypatch.delenv("BALAFRE_BACKGROUND")
    monkeypatch.setattr(tasks, "_WARM_AFTER_SECONDS", 0)
    monkeypatch.setattr(tasks, "WORKERS", workers := tasks.Workers())

    async def evening():
        keeper = asyncio.create_task(tasks.keep_workers())
        while not started:
            await asyncio.sleep(0.01)
        assert (await outcome(workers, ENDLESS._replace(fights=0))).code == "out-of-range"
        seen = []
        await outcome(
            workers, ENDLESS, lambda status: seen.append(status.danger) or len({*seen} - {None}) > 2
        )
        first, *_, last = filter(None, seen)
        assert 0 < last.high - last.low < first.high - first.low < 0.05
        assert (await outcome(workers, QUICK)).down[0].value == pytest.approx(0.4)
        assert [process.poll() for process in started] == [None]
        keeper.cancel()
        await asyncio.wait([keeper])

    apart(evening())
    assert [process.poll() is None for process in started] == [False]


def test_a_fourth_question_is_told_that_it_waits_and_a_worker_that_dies_is_reported_and_replaced(started):
    workers = tasks.Workers()

    async def evening():
        runs = [asyncio.create_task(outcome(workers, ENDLESS)) for _ in range(3)]
        while len(started) < 3:
            await asyncio.sleep(0.01)

        def free_them(status):
            seen.append(status.waiting)
            for process in started[:3]:
                process.kill()

        seen = []
        assert (await outcome(workers, QUICK, free_them)).blow.check == 1
        assert seen[0]
        assert [(await run).code for run in runs] == ["lab.error.stopped"] * 3

    apart(evening())
    assert len(started) == 4


def test_where_numba_is_missing_exact_odds_work_and_the_simulator_says_why_it_does_not(
    started, tmp_path, monkeypatch
):
    (tmp_path / "numba.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    workers = tasks.Workers()

    async def evening():
        assert (await workers.in_passing(None)).code == "lab.error.no-numba"
        assert (await outcome(workers, ENDLESS)).code == "lab.error.no-numba"
        assert (await outcome(workers, QUICK)).blow.check == 1

    apart(evening())
