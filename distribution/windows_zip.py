"""`make dist`: a zip for Windows that holds its own Python. It is built on Linux or macOS."""

import json
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from distribution.tools import BUILD, CONSTRAINTS, PROJECT, ROOT, conda_forge, licences_of, uv

PYTHON = "3.12"
LARGEST = 120_000_000
ZIP = ROOT / "dist" / f"Balafre-{PROJECT['version']}-windows.zip"

# What is kept of conda-forge's Python. Its libraries go beside it, where Windows finds them with no PATH.
_RUNTIME = (
    "python.exe",
    "python3*.dll",
    "vcruntime140*.dll",
    "msvcp140*.dll",
    "vcomp140.dll",
    "ucrtbase.dll",
    "zlib.dll",
    *(f"Library/bin/{name}*.dll" for name in ("ffi", "libbz2", "libcrypto", "libexpat", "liblzma", "libssl")),
    "Library/bin/sqlite3.dll",
)
_UNUSED = shutil.ignore_patterns(
    "__pycache__", "_test*.pyd", "_ctypes_test.pyd", "_tkinter.pyd", "xxlimited*", "ensurepip", "idlelib",
    "lib2to3", "pydoc_data", "site-packages", "test", "tkinter", "turtledemo", "venv",
)  # fmt: skip
_UNUSED_IN_PACKAGES = ("bin", ".lock", "**/tests", "**/*.pyi", "**/*.lib", "**/sample_data", "**/*.pdb")


def build() -> Path:
    folder = BUILD / "windows" / "Balafre"
    shutil.rmtree(folder.parent, ignore_errors=True)
    source = conda_forge(folder.parent / "conda", "--platform", "win-64", f"python={PYTHON}")
    notices = _python(source, folder / "python", folder / "licences")
    notices += _packages(folder / "python" / "Lib" / "site-packages", folder / "licences")
    listing = "\n".join(sorted(notices, key=str.lower))
    _for_notepad(folder / "licences" / "INDEX.txt", f"{listing}\n")
    for name in ("LISEZMOI.txt", "README.txt"):
        _for_notepad(folder / name, (ROOT / "distribution" / "windows" / name).read_text("utf-8"))
    shutil.copy(ROOT / "distribution" / "windows" / "Balafre.bat", folder)
    ZIP.parent.mkdir(exist_ok=True)
    with ZipFile(ZIP, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(path, path.relative_to(folder.parent))
    return ZIP


def _python(source: Path, target: Path, licences: Path) -> list[str]:
    for name in ("DLLs", "Lib"):
        shutil.copytree(source / name, target / name, ignore=_UNUSED)
    for pattern in _RUNTIME:
        for path in list(source.glob(pattern)) or sys.exit(f"This Python has no {pattern}."):
            shutil.copy(path, target)
    # With this file, Python ignores any other that is installed, its packages and its variables.
    paths = "Lib\nDLLs\nLib\\site-packages\n"
    (target / f"python{PYTHON.replace('.', '')}._pth").write_text(paths, "ascii")
    notices = []
    for record in source.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if any((target / each.removeprefix("Library/bin/")).exists() for each in package["files"]):
            # SQLite is in the public domain, and has no licence to copy.
            if package["name"] != "libsqlite":
                shutil.copytree(
                    Path(package["extracted_package_dir"], "info", "licenses"), licences / package["name"]
                )
            notices.append(f"{package['name']} {package['version']}: {package['license']}")
    return notices


def _packages(site: Path, licences: Path) -> list[str]:
    wheels = BUILD / "windows" / "wheel"
    uv("build", "--wheel", "--out-dir", wheels, ROOT)
    windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON)
    options = ("--only-binary", ":all:", "--link-mode", "copy", "--constraints", CONSTRAINTS)
    uv("pip", "install", "--target", site, *windows, *options, *wheels.glob("*.whl"))
    notices = []
    for package in distributions(path=[str(site)]):
        about = package.metadata
        for path in licences_of(package):
            copy = licences / package.name / Path(*path.parts[1:] or path.parts)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path.locate(), copy)
        notices.append(f"{package.name} {package.version}: {about['License-Expression'] or 'see its folder'}")
    # `direct_url.json` would tell where the zip was built.
    for pattern in (*_UNUSED_IN_PACKAGES, "*/direct_url.json", "*/uv_*.json"):
        for path in list(site.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    return notices


def _for_notepad(path: Path, text: str) -> None:
    path.write_text(text, "utf-8-sig", newline="\r\n")


if __name__ == "__main__":
    size = build().stat().st_size
    print(f"{ZIP.relative_to(ROOT)}: {size / 1e6:.1f} MB")
    if size > LARGEST:
        sys.exit(f"That is over {LARGEST // 1_000_000} MB.")
