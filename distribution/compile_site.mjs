// Bytecode is particular to a version of Python, so Pyodide makes its own: `node compile_site.mjs PARTS STEP`.

import { pathToFileURL } from "node:url";

const STEPS = {
  runtime: `
import zipfile

with zipfile.ZipFile("/lib/python314.zip") as source:
    source.extractall("/stdlib")
compile_all("/stdlib")
with zipfile.ZipFile("/parts/python_stdlib.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    for path in sorted(Path("/stdlib").rglob("*")):
        if path.is_file():
            archive.writestr(zipfile.ZipInfo(str(path.relative_to("/stdlib"))), path.read_bytes(), zipfile.ZIP_DEFLATED)
compile_all("/packages")
compile_all("/parts/numpy")
`,
  application: `
compile_all("/packages/balafre", optimize=0)
from balafre.site.templates import compile_templates

compile_templates()
`,
};
const COMMON = `
import compileall, py_compile
from pathlib import Path

def compile_all(folder, optimize=2):
    """Each module gives way to its bytecode, by default without docstrings."""
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    assert compileall.compile_dir(folder, legacy=True, quiet=1, optimize=optimize, invalidation_mode=unchecked)
    for source in Path(folder).rglob("*.py"):
        source.unlink()
`;

const [parts, step] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${parts}/node_modules/pyodide/pyodide.mjs`));
const stdLibURL = step === "runtime" ? undefined : `${parts}/python_stdlib.zip`;
const pyodide = await loadPyodide({ stdLibURL, env: { PYTHONPATH: "/packages", PYTHONDONTWRITEBYTECODE: "1" } });
pyodide.mountNodeFS("/parts", parts);
pyodide.mountNodeFS("/packages", `${parts}/packages`);
try {
  pyodide.runPython(`import importlib; importlib.invalidate_caches()\n${COMMON}${STEPS[step]}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
