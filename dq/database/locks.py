"""Sharing the file within one process. Between processes, DuckDB's own lock does that."""

import os
import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

_turns: dict[Path, AbstractContextManager[bool]] = {}

if sys.platform != "win32":
    import fcntl

    os.register_at_fork(after_in_child=_turns.clear)


def turn(path: Path) -> AbstractContextManager[bool]:
    """Held by one thread at a time."""
    return _turns.setdefault(path.resolve(), threading.RLock())


@contextmanager
def keeping_read_lock(path: Path) -> Iterator[None]:
    """The block may close `path`, and another reader of it in this process keeps its lock.

    POSIX drops all of a process's locks on a file when any descriptor of that file is closed.
    """
    if sys.platform == "win32" or len(before := _descriptors(path)) < 2:
        yield
        return
    for descriptor in before:
        _lock_descriptor(descriptor, fcntl.F_RDLCK)
    try:
        yield
    finally:
        for descriptor in _descriptors(path):
            with suppress(OSError):
                fcntl.lockf(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            _lock_descriptor(descriptor, fcntl.F_UNLCK)


def _lock_descriptor(descriptor: int, kind: int) -> None:
    """Linux has a lock that other closings leave alone, so no writer slips in meanwhile."""
    if sys.platform == "linux":
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", kind, 0, 0, 0, 0))


def _descriptors(path: Path) -> list[int]:
    """Those of this process that are open on `path`."""
    found = []
    with suppress(OSError):
        file = path.stat()
        for descriptor in [int(entry.name) for entry in Path("/dev/fd").iterdir()]:
            with suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), file):
                    found.append(descriptor)
    return found
