"""The table as users start it: a real process, on a port of its own."""

import os
import re
import subprocess
import sys
import tempfile
from urllib.parse import urlsplit

import httpx


class Served:
    """`balafre serve` on loopback. With no `path`, on the default campaign of `BALAFRE_HOME`."""

    def __init__(self, path=None, *options, env=None):
        self.path, self.options, self.env = path, options, env or {}
        self.port, self.process = 0, None

    def start(self):
        """After a stop, it comes back on the same port."""
        named = ["--file", str(self.path)] if self.path else []
        command = ["serve", "--no-browser", "--port", str(self.port), *named, *self.options]
        self._errors, self._read = tempfile.TemporaryFile("a+b"), 0  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", "balafre", *command],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            env=os.environ | self.env,
        )
        found = re.search(r"http://\S+", self.process.stdout.readline())
        assert found, self.stop()
        self.link = found[0]
        self.port, self.token = urlsplit(self.link).port, self.link.rpartition("/")[2]
        self.origin = f"http://127.0.0.1:{self.port}"
        self.gm = self.client(self.token)
        return self

    def stop(self, kill=False):
        """Returns what the server wrote on standard error."""
        if self.process is None:
            return ""
        process, self.process = self.process, None
        process.kill() if kill else process.terminate()
        process.communicate(timeout=20)
        with self._errors:
            return self.errors()

    def errors(self):
        """What the server has written on standard error since this was last asked."""
        self._errors.seek(self._read)
        written = self._errors.read()
        self._read += len(written)
        return written.decode(errors="replace")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        assert "Traceback" not in (errors := self.stop()), errors

    def client(self, token=None):
        """There is no TLS to verify, and loading certificates is slow."""
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.origin, headers=headers, timeout=30, trust_env=False, verify=False)

    def play(self, kind, **fields):
        response = self.gm.post("/api/commands", json={"command": {"kind": kind, **fields}})
        assert response.status_code == 200, response.text
        return response.json()

    def character(self, name):
        return next(each for each in self.gm.get("/api/state").json()["characters"] if each["name"] == name)

    def entries(self):
        return self.gm.get("/api/log").json()["entries"]
