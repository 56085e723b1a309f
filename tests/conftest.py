import contextlib
import gc
import io
import json
import os
import shlex
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from balafre.cli.main import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A table that a test starts neither warms the lab up nor works out the danger of encounters.
os.environ["BALAFRE_BACKGROUND"] = "off"
# With every test module loaded, the collector would spend its time on objects that live to the end.
gc.set_threshold(50_000, 20, 100)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test sees the user's campaigns or language."""
    monkeypatch.setenv("BALAFRE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BALAFRE_LANG", "en")
    monkeypatch.setenv("BALAFRE_DEBUG", "1")
    for name in ("BALAFRE_FILE", "NO_COLOR", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)


@dataclass
class Result:
    code: int
    out: str
    err: str


class Cli:
    """The command line, in this process. A line is split as a shell would; more words follow as they are."""

    def __init__(self, path):
        self.path = path

    def attempt(self, line, *more):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = run(["--file", str(self.path), *shlex.split(line), *map(str, more)])
        return Result(code, out.getvalue(), err.getvalue())

    def __call__(self, line, *more):
        result = self.attempt(line, *more)
        assert result.code == 0, result.err
        return result.out

    def json(self, line, *more):
        (document,) = self(line, *more, "--json").splitlines()
        return json.loads(document)

    def refused(self, line, *more):
        """The message of a refusal, which must leave the file as it was."""
        before = self.path.read_bytes() if self.path.is_file() else None
        result = self.attempt(line, *more)
        assert (result.code, result.out) == (2, "")
        assert (self.path.read_bytes() if self.path.is_file() else None) == before
        return result.err


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "campaign.balafre")
