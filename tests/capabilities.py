"""What some tests need of the system. Linux has all of it, so none is skipped there."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest


def _needs(what, present):
    return pytest.mark.skipif(sys.platform != "linux" and not present(), reason=f"This system lacks {what}.")


def _takes_latin_1_names():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, os.fsdecode("é".encode("latin-1"))).touch()
        except OSError:
            return False
    return True


def _has_bash_4_4():
    return subprocess.call(["bash", "-c", "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404))"]) == 0


needs_prlimit = _needs("prlimit", lambda: hasattr(resource, "prlimit"))
needs_proc = _needs("/proc", Path("/proc/self/fd").exists)
needs_dev_full = _needs("/dev/full", Path("/dev/full").exists)
needs_latin_1_names = _needs("file names that are not UTF-8", _takes_latin_1_names)
needs_recent_bash = _needs("bash 4.4", _has_bash_4_4)
