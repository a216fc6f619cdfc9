"""The decorators that turn the learners' loops into machine code."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Protocol, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

from dq import bundled, progress

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "error_model": "numpy",
    # A fused multiply-add is the only liberty taken with floating point.
    "fastmath": {"contract"},
}
_VERSION = bundled.code_version("measures.py", "learners/**/*.py")


class _Decorator(Protocol):
    def __call__(self, function: F, /) -> F: ...


step: _Decorator = register_jitable(**_OPTIONS)
"""Lets kernels call a function. Called from Python, it stays plain Python."""

inline_step: _Decorator = register_jitable(**_OPTIONS, forceinline=True)
"""A step that is merged into its caller, whose loop can then use vector instructions."""

exact_step: _Decorator = register_jitable(**_OPTIONS | {"fastmath": False})
"""A step that rounds after each operation, and so breaks ties alike on every processor."""


def kernel(function: F) -> F:
    """Compile a function that Python may call. It releases the GIL, and is kept on disk."""
    # numba would miss a change in a file that the function calls, but names its files by this.
    function.__qualname__ += f"_{_VERSION}"
    try:
        return cast(F, njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:
        _say("Compiled code cannot be kept. Set NUMBA_CACHE_DIR to a folder that you can write to.")
        return cast(F, njit(nogil=True, **_OPTIONS)(function))


def look_up(steps: Iterable[Callable[..., float]], kind: _Decorator) -> Callable[..., float]:
    """A step `(number, *arguments)` that calls `steps[number]`, as compiled code cannot."""
    first, *rest = steps

    def only(number: int, *arguments: Any) -> float:
        return first(*arguments)

    def either(number: int, *arguments: Any) -> float:
        return first(*arguments) if number == 0 else later(number - 1, *arguments)

    later = look_up(rest, kind) if rest else first
    chooser = either if rest else only
    # Machine code is linked by name, so no two of these may share one.
    chooser.__qualname__ += "_".join(function.__name__ for function in (first, *rest))
    return kind(chooser)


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
