"""The decorators that turn the learners' loops into machine code."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from numba import njit
from numba.core import caching, event, runtime
from numba.extending import register_jitable

from dq import measures, progress

F = TypeVar("F", bound=Callable[..., Any])

# A fused multiply-add is the only liberty taken with floating point.
_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}
_SOURCES = [Path(measures.__file__), *sorted(Path(__file__).parent.rglob("*.py"))]
_VERSION = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


class _Decorator(Protocol):
    def __call__(self, function: F, /) -> F: ...


step: _Decorator = register_jitable(**_OPTIONS, _nrt=True)
"""Lets kernels call a function. Called from Python, it stays plain Python."""

lean_step: _Decorator = register_jitable(**_OPTIONS, _nrt=False)
"""A step that makes no array, and so need not count references to those that it uses."""

inline_step: _Decorator = register_jitable(**_OPTIONS, _nrt=False, forceinline=True)
"""A lean step that is merged into its caller, whose loop can then use vector instructions."""


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is kept on disk."""
    # numba would miss a change in a file that the function calls, but names its files by this.
    function.__qualname__ += f"_{_VERSION}"
    compiled = njit(nogil=True, **_OPTIONS)(function)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:
        _say("Compiled code cannot be kept. Set NUMBA_CACHE_DIR to a folder that you can write to.")
    return cast(F, compiled)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """What `cache=True` gives, without the quarter second that it takes to ready the compiler."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        runtime.rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait when a kernel is not found on disk."""

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__qualname__.endswith(_VERSION):
            _say("Compiling the learners for this machine. This run takes some seconds longer.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


@cache
def _say(note: str) -> None:
    progress.log.info(note)
