"""The decorators that turn the learners' loops into machine code."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

from dq import measures, progress

F = TypeVar("F", bound=Callable[..., Any])

# A fused multiply-add is the only liberty taken with floating point, unless a step asks for more.
_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}
_SOURCES = [Path(measures.__file__), *sorted(Path(__file__).parent.rglob("*.py"))]
_VERSION = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is kept on disk if it can be."""
    # numba names its cache files after the function, and would miss a change in a file that it calls.
    function.__qualname__ += f"_{_VERSION}"
    try:
        return cast(F, njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:
        _say("Compiled code cannot be kept. Set NUMBA_CACHE_DIR to a folder that you can write to.")
        return cast(F, njit(nogil=True, **_OPTIONS)(function))


def step(function: F, **options: Any) -> F:
    """Let kernels call a function. Called from Python, it stays plain Python."""
    return cast(F, register_jitable(**_OPTIONS | options)(function))


def summing_step(function: F) -> F:
    """A step whose sums may be taken in any order, as vector instructions need."""
    return step(function, fastmath={"contract", "reassoc"})


@cache
def _say(note: str) -> None:
    progress.log.info(note)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait when a kernel is not found on disk."""

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__qualname__.endswith(_VERSION):
            _say("Compiling the learners for this machine. The first run takes some seconds more.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
