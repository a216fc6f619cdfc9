"""Running one workflow as a step of another."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from dq.progress import log


@contextmanager
def only_warnings() -> Iterator[None]:
    """Within the block, workflows do not say what they did."""
    level = log.level
    log.setLevel(logging.WARNING)
    try:
        yield
    finally:
        log.setLevel(level)
