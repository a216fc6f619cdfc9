"""The files of a collection: from the data folder, or downloaded into it and checked."""

import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from dq.errors import DqError
from dq.outputs import sha256

_TIMEOUT_SECONDS = 30
_PASSING_ANSWERS = (408, 429, 500, 502, 503, 504)
PAUSES_SECONDS = (1, 4)
"""Before each further try, after an error that may pass."""


def data_folder() -> Path:
    """`$DQ_DATA`, or else a folder in the user's cache."""
    if folder := os.environ.get("DQ_DATA"):
        return Path(folder).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("dq")


def fetch(member: Mapping[str, str]) -> Path:
    """The path of one file of `data/collections.csv`, which has its pinned SHA-256."""
    path = data_folder() / member["file"]
    if not os.path.lexists(path):
        _download(member["url"], member["sha256"], path)
    elif not path.is_file() or sha256(path) != member["sha256"]:
        raise DqError(
            f"{path} is not the collection's file: its SHA-256 should be {member['sha256']}. "
            "dq leaves it as it is. Move it away to have the right one downloaded, or ingest it "
            "by its path."
        )
    return path


def _download(url: str, digest: str, path: Path) -> None:
    new_folders = [folder for folder in path.parents if not folder.exists()]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".dq-", dir=path.parent) as draft:
            # pooch's file is for its owner alone. A copy is as readable as the umask allows.
            private = _retrieve(url, digest, Path(draft))
            shutil.copyfile(private, Path(draft, "copy")).replace(path)
    except (OSError, ValueError) as error:
        for folder in filter(Path.exists, new_folders):
            folder.rmdir()
        raise DqError(
            f"Could not download {path.name}: {_cause(error)}. Fetch it by hand from\n  {url}\n"
            f"and save it as\n  {path}\nor set DQ_DATA to a folder that has it."
        ) from error


def _retrieve(url: str, digest: str, folder: Path) -> str:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=1 << 16)
    pauses = list(PAUSES_SECONDS)
    while True:
        try:
            return str(
                pooch.retrieve(url, f"sha256:{digest}", "fetched", folder, downloader=downloader)
            )
        except OSError as error:
            response = getattr(error, "response", None)
            is_final = response is not None and response.status_code not in _PASSING_ANSWERS
            if is_final or error.filename or not pauses:
                raise
            time.sleep(pauses.pop(0))


def _cause(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code}"
    if isinstance(error, ValueError):
        return "what arrived has the wrong SHA-256"
    if isinstance(error, PermissionError) or getattr(error, "filename", None):
        return "the folder cannot be written to"
    return "the connection failed or was cut short"
