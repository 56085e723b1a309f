"""`make check-lowest`: the tests, with the oldest version that `pyproject.toml` allows of each dependency."""

import re
import subprocess
import sys

from distribution.tools import BUILD, PROJECT, ROOT, passed, uv

if __name__ == "__main__":
    home, pins = BUILD / "lowest", BUILD / "lowest.txt"
    uv("venv", "--clear", "--seed", "--python", sys.executable, home)
    # Exactly the bounds, so that one which cannot be installed fails rather than gives way.
    exact = [re.sub(r">=([0-9.]+)(,<[0-9.]+)?", r"==\1", line, count=1) for line in PROJECT["dependencies"]]
    pins.write_text("\n".join(exact), "utf-8")
    python = home / "bin" / "python"
    uv("pip", "install", "--python", python, "--constraints", pins, "--editable", f"{ROOT}[dev]")
    passed(f"installed {', '.join(dict.fromkeys(line.partition(';')[0] for line in exact))}")
    subprocess.run([python, "-m", "tests.chromium"], cwd=ROOT, check=True)
    sys.exit(subprocess.call([python, "-m", "pytest", *(sys.argv[1:] or ("-n", "auto"))], cwd=ROOT))
