"""The data file inside a gzip or zip archive."""

import gzip
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from dq.readers import limits
from dq.readers.faults import Fault, shown

MDP_METRICS = re.compile(r"(\w+?)_product_module_metrics(?:_\d+)?\.csv", re.IGNORECASE)
"""The name of the module metrics in an archive of the NASA MDP, starting with the project code."""

CHUNK = 1 << 20


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def data_name(path: Path, suffixes: tuple[str, ...]) -> str:
    """The name of the data file, once it is unpacked."""
    if is_zip(path):
        return _data_member(path, suffixes)
    return path.stem if path.suffix.lower() == ".gz" else path.name


def unpacked(path: Path, name: str, target: Path) -> Path:
    """Where the bytes of the data file `name` are: at `target` if `path` is an archive."""
    if is_zip(path):
        _unzip(path, name, target)
    elif name != path.name:
        _gunzip(path, target)
    else:
        return path
    return target


def _gunzip(path: Path, target: Path) -> None:
    with (
        _undamaged(),
        path.open("rb") as packed,
        gzip.open(packed) as file,
        target.open("wb") as copy,
    ):
        while chunk := file.read(CHUNK):
            copy.write(chunk)
            limits.check_unpacked(copy.tell(), packed.tell())


def _unzip(path: Path, name: str, target: Path) -> None:
    with opened(path) as archive:
        check_members(path, [archive.getinfo(name)])
        with archive.open(name) as file, target.open("wb") as copy:
            shutil.copyfileobj(file, copy, CHUNK)


def _data_member(path: Path, suffixes: tuple[str, ...]) -> str:
    """The member of a zip archive to read: the MDP's module metrics, or its one data file."""
    with opened(path) as archive:
        names = [
            name
            for name in archive.namelist()
            # macOS adds a hidden twin of each file.
            if name.lower().endswith(suffixes) and not PurePosixPath(name).name.startswith(".")
        ]
    names = [name for name in names if MDP_METRICS.fullmatch(PurePosixPath(name).name)] or names
    if not names:
        raise Fault(f"it holds no file that ends in {', '.join(suffixes)}.")
    if len(names) > 1:
        raise Fault(
            f"it holds {len(names)} data files, such as {shown(names[0])} and {shown(names[1])}. "
            "Unpack it, and ingest the folder or the file that you want."
        )
    return names[0]


def check_members(path: Path, members: list[zipfile.ZipInfo]) -> None:
    """Refuse members that are not safe to unpack. `zipfile` holds each to its declared size."""
    for member in members:
        is_encrypted = member.flag_bits & 1
        # Python unpacks the other methods with no bound on memory.
        if is_encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Fault("it is encrypted, or packed by an unusual method. Unpack it yourself.")
    limits.check_unpacked(sum(member.file_size for member in members), path.stat().st_size)


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with _undamaged(), zipfile.ZipFile(path) as archive:
        yield archive


@contextmanager
def _undamaged() -> Iterator[None]:
    damage = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError)
    try:
        yield
    except (*damage, NotImplementedError, ValueError) as error:
        raise Fault(
            f"it is damaged, or not what its name says ({error}). Download or save it again."
        ) from error
