"""The first release, to measure against."""

import io
import subprocess
import tarfile
from pathlib import Path

RELEASE = "0248e11"


def unpack_release(folder: Path) -> Path:
    """Gives the folder to put on `PYTHONPATH`."""
    archive = subprocess.run(["git", "archive", RELEASE, "src"], check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder / "src"
