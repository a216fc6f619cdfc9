"""The version of the methods, taken from their source so that nobody can forget to raise it."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_SOURCES = ("measures.py", "leakage/folds.py", "learners/**/*.py", "experiments/*.py")


@cache
def method_version() -> str:
    files = (file for pattern in _SOURCES for file in sorted(_PACKAGE.glob(pattern)))
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    return hashlib.sha256(source.encode()).hexdigest()[:12]
