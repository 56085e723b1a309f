"""Short names that give nothing away, for tokens, paths and what a page shows."""

import hashlib
from pathlib import Path


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def key_of(path: Path) -> str:
    return digest(str(path.resolve()))
