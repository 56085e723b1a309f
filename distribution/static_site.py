"""`make site`: the table as a folder that any host can serve, from any path.

pip fetches the libraries, and npm fetches Pyodide, which then compiles every module and template under Node.
"""

import gzip
import hashlib
import json
import mimetypes
import shutil
import sys
from base64 import b64encode
from importlib.metadata import distributions
from pathlib import Path

from balafre.render.templating import STATIC, environment
from balafre.text.language import CODES, Language
from distribution.tools import BUILD, CONSTRAINTS, ROOT, SITE, debian, licences_of, run

PARTS = BUILD / "site"
PYODIDE = PARTS / "node_modules" / "pyodide"
_VERSION = "314.0.8"
_PLATFORM = "pyemscripten_2026_0_wasm32"
# MarkupSafe and PyYAML have no wheel for Pyodide. Theirs for Linux serve, less the speed-ups in C.
_LIBRARIES = {
    _PLATFORM: (
        "anyio", "chardet", "et-xmlfile", "jinja2", "litestar", "msgspec", "multidict", "multipart",
        "openpyxl", "sniffio", "typing-extensions",
    ),
    "manylinux_2_28_x86_64": ("markupsafe", "pyyaml"),
}  # fmt: skip
# The first release for Pyodide, which is later than what Numba allows in `constraints.txt`.
_NUMPY = "numpy==2.6.0"
_UNUSED_IN_NUMPY = (
    "**/tests", "_core/include", "_core/lib", "_pyinstaller", "f2py", "polynomial", "random", "testing",
)  # fmt: skip
_LEFT_OUT = (".pyi", ".pyx", ".c", "-linux-gnu.so")
_BUNDLES = ("packages", "numpy")
_PACKAGE = ROOT / "src" / "balafre"
_BROWSER = _PACKAGE / "site" / "browser"
_COMPILER = Path(__file__).with_name("compile_site.mjs")


def _install(folder: str, platform: str, *words: object) -> None:
    target = ("--platform", platform, "--python-version", "3.14", "--only-binary", ":all:")
    # An older pip holds a wheel's least Python against its own, whatever the target.
    options = ("--no-deps", "--no-compile", "--ignore-requires-python", "--target", PARTS / folder)
    run(sys.executable, "-m", "pip", "install", *target, *options, *words)


def _fetch_runtime() -> None:
    """Pyodide and the libraries, compiled. They are kept for as long as their pins are."""
    pins = repr((_VERSION, _LIBRARIES, _NUMPY, _UNUSED_IN_NUMPY))
    recipe = pins.encode() + CONSTRAINTS.read_bytes() + _COMPILER.read_bytes()
    if (stamp := PARTS / hashlib.sha256(recipe).hexdigest()).exists():
        return
    shutil.rmtree(PARTS, ignore_errors=True)
    PARTS.mkdir(parents=True)
    debian(node="nodejs", npm="npm")
    run("npm", "install", "--prefix", PARTS, "--ignore-scripts", "--no-audit", f"pyodide@{_VERSION}")
    for platform, names in _LIBRARIES.items():
        _install("packages", platform, "--constraint", CONSTRAINTS, *names)
    _install("numpy", _PLATFORM, _NUMPY)
    for pattern in _UNUSED_IN_NUMPY:
        for unused in list((PARTS / "numpy" / "numpy").glob(pattern)):
            shutil.rmtree(unused)
    run("node", _COMPILER, PARTS, "runtime")
    stamp.touch()


def _add_balafre() -> None:
    folder = PARTS / "packages"
    shutil.rmtree(folder / "balafre", ignore_errors=True)
    shutil.copytree(_PACKAGE, folder / "balafre", ignore=shutil.ignore_patterns("__pycache__"))
    for unused in ("cli", "lab/simulation/kernel", "site/browser", "web/static"):
        shutil.rmtree(folder / "balafre" / unused)
    run("node", _COMPILER, PARTS, "application")


def _bundle(folder: Path) -> bytes:
    """As `python.js` unpacks it: Python would take a second to do so from a zip."""
    paths = [path for path in sorted(folder.rglob("*")) if not path.name.endswith(_LEFT_OUT)]
    names = [f"/{path.relative_to(folder).as_posix()}" for path in paths]
    contents = [path.read_bytes() if path.is_file() else None for path in paths]
    sizes = [None if each is None else len(each) for each in contents]
    index = json.dumps([("", None), *zip(names, sizes, strict=True)])
    return gzip.compress(f"{index}\n".encode() + b"".join(filter(None, contents)), 6, mtime=0)


def _licences() -> str:
    about = json.loads((PYODIDE / "package.json").read_bytes())
    texts = [
        f"Balafre\n\n{(ROOT / 'LICENSE').read_text('utf-8')}",
        f"Pyodide {_VERSION}, under {about['license']}, holds CPython, under the PSF's licence.\n"
        f"Its source and their licences are at {about['homepage']}\n",
    ]
    packages = distributions(path=[str(PARTS / name) for name in _BUNDLES])
    for package in sorted(packages, key=lambda each: each.name):
        shipped = (path for path in licences_of(package) if path.locate().exists())
        texts += [f"{package.name} {package.version}\n\n{path.read_text()}" for path in shipped]
    return f"\n{'=' * 80}\n".join(texts)


def _describe(path: Path) -> dict[str, object]:
    data = path.read_bytes()
    return {
        "hash": f"sha256-{b64encode(hashlib.sha256(data).digest()).decode()}",
        "size": len(data),
        "type": mimetypes.MimeTypes().guess_type(path)[0] or "application/octet-stream",
    }


def build(downloads: str = "") -> None:
    """`downloads` is the address at which the site says that the installed Balafre can be had."""
    _fetch_runtime()
    shutil.rmtree(SITE, ignore_errors=True)
    for folder in (_PACKAGE / "web" / "static", STATIC):
        shutil.copytree(folder, SITE / "static", dirs_exist_ok=True)
    (SITE / "pyodide").mkdir()
    for path in (PYODIDE / "pyodide.asm.wasm", PYODIDE / "pyodide-lock.json", PARTS / "python_stdlib.zip"):
        shutil.copy(path, SITE / "pyodide")
    shutil.copy(_BROWSER / "manifest.json", SITE)
    _add_balafre()
    for name in _BUNDLES:
        (SITE / f"{name}.bin").write_bytes(_bundle(PARTS / name))
    languages = [Language(code, typeset=True) for code in CODES]
    loading = environment(languages[0], _PACKAGE / "web" / "templates").get_template("site/loading.html")
    (SITE / "index.html").write_text(loading.render(languages=languages), "utf-8")
    (SITE / "licences.txt").write_text(_licences(), "utf-8-sig")

    # The worker keeps those files. The browser keeps the worker's own scripts, and watches them for a change.
    found = sorted(filter(Path.is_file, SITE.rglob("*")))
    constants = {
        "DOWNLOADS": downloads,
        "FILES": {path.relative_to(SITE).as_posix(): _describe(path) for path in found},
        "SENTENCES": {
            say.code: {key: say(f"site.fault.{key}") for key in ("full", "refused")} for say in languages
        },
    }
    shutil.copytree(_BROWSER, SITE, dirs_exist_ok=True)
    # Not every host knows what `.mjs` is.
    for name in ("pyodide", "pyodide.asm"):
        shutil.copy(PYODIDE / f"{name}.mjs", SITE / "pyodide" / f"{name}.js")
    lines = [f"export const {name} = {json.dumps(value)};\n" for name, value in constants.items()]
    (SITE / "build.js").write_text("".join(lines), "ascii")


def compressed_size() -> int:
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in SITE.rglob("*") if path.is_file())


if __name__ == "__main__":
    build(*sys.argv[1:])
    print(f"{SITE.relative_to(ROOT)}: {compressed_size() / 1e6:.1f} MB compressed")
