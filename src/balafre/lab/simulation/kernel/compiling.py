"""How the kernel's functions are compiled and cached."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing. Counting references to shared arrays would make threads wait on each other.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}


@intrinsic
def _plain_loops(typing: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("noimplicitfloat")
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    return types.none(), lower


# A function calls this to keep LLVM from vectorising and unrolling its loops. They run a few times each, so
# that only slows them down, and the compilation too.
plain_loops = cast(Callable[[], None], _plain_loops)


def inlined(function: F) -> F:
    """A step that only other compiled functions call."""
    return cast(F, njit(**_INLINED)(function))


def entry(function: F) -> F:
    """Called from Python, without the GIL. Numba caches it beside the source, else in the user's folder."""
    try:
        return cast(F, njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:
        # Neither place can be written to.
        return cast(F, njit(nogil=True, **_OPTIONS)(function))


def source_digest() -> int:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return int.from_bytes(sha256(b"".join(file.read_bytes() for file in files)).digest()[:7])
