"""The files of a collection: from the data folder, or downloaded into it and checked."""

import os
from collections.abc import Mapping
from pathlib import Path

from dq.errors import DqError
from dq.outputs import sha256

_TIMEOUT_SECONDS = 30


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
    import pooch

    pooch.get_logger().setLevel("WARNING")
    new_folders = [folder for folder in path.parents if not folder.exists()]
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=1 << 16)
    try:
        pooch.retrieve(url, f"sha256:{digest}", path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        for folder in filter(Path.exists, new_folders):
            folder.rmdir()
        raise DqError(
            f"Could not download {path.name}: {_cause(error)}. Fetch it by hand from\n  {url}\n"
            f"and save it as\n  {path}\nor set DQ_DATA to a folder that has it."
        ) from error


def _cause(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code}"
    if isinstance(error, ValueError):
        return "what arrived has the wrong SHA-256"
    if isinstance(error, PermissionError) or getattr(error, "filename", None):
        return "the folder cannot be written to"
    return "the connection failed or was cut short"
