"""Templates compiled when the site is built: compiling the GM's would double each start."""

from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache

from balafre.text.language import CODES
from balafre.web.pages import templates

_COMPILED = Path(__file__).parent / "compiled"


def precompiled(code: str) -> Environment:
    """Each language has its own, since Jinja works constant words out as it compiles."""
    environment = templates(code)
    environment.bytecode_cache = FileSystemBytecodeCache(str(_COMPILED), f"{code}-%s")
    return environment


def compile_templates() -> None:
    _COMPILED.mkdir()
    for environment in map(precompiled, CODES):
        for name in environment.list_templates():
            environment.get_template(name)
