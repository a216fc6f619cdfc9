"""Folders for the length of one run. The next run clears any that a killed run left behind.

Beside each is a file that its run keeps locked. The system frees a lock however its owner ends, and
unlike a process number, a lock means the same in another container or on another host.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

if sys.platform != "win32":
    import fcntl


@contextmanager
def reserved(parent: Path, kind: str) -> Iterator[Path]:
    """Yield the path of a hidden folder in `parent`, for the caller to make if it needs one."""
    for left in parent.glob(f".dq-{kind}-*.lock"):
        with suppress(OSError):
            _clear_if_abandoned(left)
    lock, file = _new_lock(parent, kind)
    try:
        yield lock.with_suffix("")
    finally:
        shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
        file.close()
        with suppress(OSError):
            lock.unlink()


def _new_lock(parent: Path, kind: str) -> tuple[Path, IO[bytes]]:
    while True:
        lock = parent / f".dq-{kind}-{os.urandom(8).hex()}.lock"
        file = lock.open("xb")
        if sys.platform != "win32":
            with suppress(OSError):  # Where files cannot be locked, none is cleared either.
                fcntl.flock(file, fcntl.LOCK_EX)
        if lock.exists():  # Until it was locked, another run could take it for abandoned.
            return lock, file
        file.close()


def _clear_if_abandoned(lock: Path) -> None:
    """Raises OSError while the owner lives."""
    if sys.platform == "win32":
        lock.unlink()  # Windows deletes no file that is open.
        shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
        return
    with lock.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
        lock.unlink()
