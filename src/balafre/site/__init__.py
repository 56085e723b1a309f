"""The table in a browser: the same application, run by Pyodide in a service worker."""

import sys
from types import ModuleType

if sys.platform == "emscripten":
    # AnyIO imports it unasked, and it needs subinterpreters, which Pyodide leaves out.
    sys.modules["anyio.to_interpreter"] = ModuleType("anyio.to_interpreter")
