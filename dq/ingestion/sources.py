"""What to ingest: files, folders, a collection, the sample or a frame, each under its name."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from dq import bundled, readers
from dq.database import catalog
from dq.errors import DqError
from dq.ingestion import downloads
from dq.notes import ingestion as notes
from dq.outputs import sha256
from dq.progress import track
from dq.readers.archives import MDP_METRICS
from dq.spelling import option

_OTHER_MDP_TABLES = ("product", "defect", "static", "dynamic", "requirement", "odc")


@dataclass(frozen=True)
class Source:
    """A file or frame, and the name of the dataset that it becomes."""

    name: str
    content: Any
    """A `Path`, or a Polars, pandas or Arrow frame."""
    sha256: str | None = None
    title: str | None = None
    """The name that the user gave it, as they spelt it."""
    is_named_alone: bool = False
    """Whether it is all that the call names, and not one of a folder or several."""

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    @property
    def origin(self) -> str:
        if self.path:
            return str(self.path)
        return f"a {type(self.content).__module__.partition('.')[0]} frame"


def gather(paths: Any, collection: str | None, name: str | None) -> list[Source]:
    """Each source once, under the name that it asks for."""
    named = []
    if _is_frame(paths):
        if not name:
            raise DqError("A frame needs a name for its dataset: dq.ingest(frame, name='shop').")
        found = [Source(name, paths, is_named_alone=True)]
    else:
        named = _paths(paths, collection)
        found = [_of_file(file) for path in named for file in _files(path)]
    if len(named) == 1 and named[0].is_file() and not collection:
        found = [replace(found[0], is_named_alone=True)]
    for member in track(catalog.members(collection), "Fetching") if collection else ():
        found.append(Source(member["dataset"], downloads.fetch(member), member["sha256"]))

    if name is not None:
        if len(found) > 1:
            raise DqError(f"{option('name')} names one dataset, but there are {len(found)} files.")
        found = [replace(found[0], name=catalog.dataset_name(name), title=name)]
    distinct: dict[tuple[str, str | None], Source] = {}
    for source in found:
        distinct.setdefault((source.name, source.sha256), source)
    return list(distinct.values())


def single(file: Any, name: str) -> Source:
    """One file or frame."""
    if _is_frame(file):
        return Source(name, file)
    path = Path(str(file)).expanduser()
    if not path.is_file():
        what = "is not a file" if path.exists() else "does not exist"
        raise DqError(f"{file} {what}. Give the path of one file of metrics, such as class.csv.")
    return replace(_of_file(path), name=name)


def is_sample(source: Source) -> bool:
    """Whether it is a file of the bundled sample, under any name."""
    return source.sha256 in _sample_hashes()


def collection_project(source: Source) -> str | None:
    """The project of a collection's file whose name does not tell it, wherever the file is."""
    members = (row for row in catalog.collections() if row["sha256"] == source.sha256)
    return next((row.get("project") for row in members), None)


@cache
def _sample_hashes() -> frozenset[str]:
    """With either ending of lines, as git and editors change them."""
    contents = (
        ending.join(file.read_bytes().splitlines()) + ending
        for file in (bundled.DATA / "sample").rglob("*.csv")
        for ending in (b"\n", b"\r\n")
    )
    return frozenset(hashlib.sha256(content).hexdigest() for content in contents)


def _is_frame(given: Any) -> bool:
    return any(hasattr(type(given), method) for method in ("__arrow_c_stream__", "collect"))


def _paths(given: Any, collection: str | None) -> list[Path]:
    if given is None and not collection:
        notes.loading_sample()
        return [bundled.DATA / "sample"]
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    paths = list(given) if is_several else [] if given is None else [given]
    if not (paths or collection) or not all(isinstance(p, str | os.PathLike) for p in paths):
        raise DqError("Give one or more paths, or one Polars, pandas or Arrow frame.")
    return [Path(path).expanduser() for path in paths]


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        what = "is not a regular file" if path.exists() else "does not exist"
        raise DqError(
            f"{path} {what}. Give a file, a folder, or {option('collection')} with its name."
        )
    files = sorted(
        file
        for file in path.iterdir()
        # Hidden files, and the lock files of Excel.
        if file.name.lower().endswith(readers.SUFFIXES) and not file.name.startswith((".", "~$"))
        if file.is_file()
    )
    if not files:
        raise DqError(
            f"{path} holds no data file ({', '.join(readers.SUFFIXES)}). Folders inside it are "
            "not searched: name them."
        )
    # An unpacked MDP archive has tables of requirements and defect reports beside its metrics.
    codes = {match[1].lower() for file in files if (match := MDP_METRICS.fullmatch(file.name))}
    others = tuple(f"{code}_{table}_" for code in codes for table in _OTHER_MDP_TABLES)
    return [
        file
        for file in files
        if MDP_METRICS.fullmatch(file.name) or not file.name.lower().startswith(others)
    ]


def _of_file(path: Path) -> Source:
    try:
        return Source(catalog.dataset_name(readers.stem(path)), path, sha256(path))
    except OSError as error:
        raise DqError(f"Could not read {path}: {error.strerror}.") from error
