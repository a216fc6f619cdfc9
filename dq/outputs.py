"""Files and folders that dq writes: whole or not at all, and never over a user's own."""

import hashlib
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from dq import scratch_folders
from dq.errors import DqError
from dq.spelling import option

MANIFEST = ".dq-files.json"

FORMULA_START = r"^[=+\-@\t\r]"
"""Text that a spreadsheet would evaluate. A leading apostrophe makes it text again."""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def free_file(
    given: str | os.PathLike[str], suffixes: Collection[str] = (), *, replace: bool, db: Path
) -> Path:
    """The path of a file to write, checked before the work of filling it. It is never `db`."""
    path = Path(given).expanduser()
    if suffixes and path.suffix.lower() not in suffixes:
        raise DqError(f"dq cannot write {path}. End its name in one of: {', '.join(suffixes)}.")
    if path.resolve() == db.resolve():
        raise DqError(f"{path} is the database itself. Choose another name.")
    _check_free(path, replace)
    return path


def _check_free(path: Path, replace: bool) -> None:
    if path.is_dir():
        raise DqError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not replace:
        raise DqError(f"{path} exists. Choose another name, or add {option('replace', True)}.")


@contextmanager
def new_file(path: Path, *, replace: bool) -> Iterator[Path]:
    """Yield a draft to write, which becomes `path` only if the block succeeds."""
    _check_free(path, replace)
    with _drafts(path.parent, path) as drafts:
        yield drafts / path.name
        (drafts / path.name).replace(path)


@contextmanager
def new_folder(path: Path, command: str, main_file: str = "index.html") -> Iterator[Path]:
    """Yield an empty folder to fill, whose files move into `path` only if the block succeeds.

    A manifest records what `command` wrote there. Those files, if unchanged, are replaced or
    removed; any other file stays, and one that is in the way stops the whole move. `main_file`
    is sure to be written, so it is checked before the work.
    """
    if path.exists() and not path.is_dir():
        raise DqError(f"{path} is a file. Give the name of a folder.")
    _check_not_in_the_way(path, {main_file} - _unchanged_outputs(path, command).keys())
    with _drafts(path, path) as drafts:
        yield drafts
        new = {
            file.relative_to(drafts).as_posix(): sha256(file)
            for file in drafts.rglob("*")
            if file.is_file()
        }
        ours = _unchanged_outputs(path, command)
        _check_not_in_the_way(path, new.keys() - ours.keys())

        # Stopped half way, the folder holds old and new files, so the manifest must know both.
        _write_manifest(path, drafts, command, {*ours.items(), *new.items()})
        for name in new:
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (drafts / name).replace(path / name)
        for name in ours.keys() - new.keys():
            (path / name).unlink()
        _write_manifest(path, drafts, command, set(new.items()))


@contextmanager
def _drafts(folder: Path, goal: Path) -> Iterator[Path]:
    """A scratch folder inside `folder`, so that moving a file out of it is atomic."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folders.reserved(folder, "draft") as drafts:
            drafts.mkdir(mode=0o700)
            yield drafts
    except OSError as error:
        raise DqError(f"Could not write {goal}: {error.strerror or error}.") from error


def _unchanged_outputs(folder: Path, command: str) -> dict[str, str]:
    if not (folder / MANIFEST).exists():
        return {}
    try:
        writer, written = json.loads((folder / MANIFEST).read_bytes()).values()
    except (ValueError, AttributeError) as error:
        raise DqError(
            f"{folder / MANIFEST} is damaged. Give {option('out')} another folder."
        ) from error
    if writer != command:
        raise DqError(f"{folder} holds the output of `{writer}`. Give {option('out')} another.")
    return {
        name: digest
        for name, digest in written
        if (folder / name).resolve().is_relative_to(folder.resolve())
        and (folder / name).is_file()
        and sha256(folder / name) == digest
    }


def _check_not_in_the_way(folder: Path, names: set[str]) -> None:
    for name in map(Path, sorted(names)):
        blocking = [folder / parent for parent in name.parents if (folder / parent).is_file()]
        if blocking or (folder / name).exists():
            raise DqError(
                f"{blocking[0] if blocking else folder / name} is in the way, and is not as dq "
                f"wrote it. Move it, or give {option('out')} another folder."
            )


def _write_manifest(folder: Path, drafts: Path, command: str, files: set[tuple[str, str]]) -> None:
    manifest = json.dumps({"command": command, "files": sorted(files)})
    (drafts / MANIFEST).write_text(manifest, encoding="utf-8")
    (drafts / MANIFEST).replace(folder / MANIFEST)
