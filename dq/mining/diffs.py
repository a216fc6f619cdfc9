"""What commits changed, from one stream of git's patches."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import compress, islice
from typing import IO, NamedTuple

from dq.code_metrics.measuring import is_text
from dq.mining import git, source_files
from dq.mining.git import Commit, Repository

_DIFFS = ("diff-tree", "--stdin", "--root", "--always", "--format=%x01", "-r")
_PATCH = ("-p", "-U0", "--no-ext-diff", "--no-textconv")
# No line of a file's content can start so, as git puts a sign before each.
_BOUNDARY = re.compile(rb"\n(?=diff --git |\x01)")
_LISTED = re.compile(rb"^:(\d+) (\d+) \w+ (\w+) (\w)\d*\t([^\t\n]+)\t?(.*)", re.MULTILINE)
_RANGES = re.compile(rb"(\d+)(?:,(\d+))? \+\d+(?:,(\d+))?")
# A line of a patch, without its white space, that holds no code: a comment, a bracket, an import.
_NO_CODE = re.compile(
    rb".(?:[{}()\[\];,]*$|//|/\*|\*(?![\w(*]+[^ ]*[;{]$)|#(?!if|el|def|undef|pragma|\[)|--(?!\w+;)"
    rb"|import[\w.*,]+;?$|package[\w.]+;?$|from[\w.]+import)"
)
_SPACE = b" \t\r\f\v"


class FileDiff(NamedTuple):
    old_path: str | None
    """None if the file is new."""
    path: str | None
    """None if the file is deleted."""
    blob: str | None
    hunks: list[int]
    """For each hunk: the old lines before it, the lines deleted (-1 for all), the lines added."""
    changed_code: list[int]
    """The old lines of code that are gone or changed, beyond their white space."""
    added_after: list[int]
    """The old lines after which code was inserted, with none deleted."""
    parent: int = 1
    """Which parent it is against. Only a merge has more than one."""


def of_commits(
    repository: Repository,
    commits: Sequence[Commit],
    included: Collection[str],
    *,
    with_lines: bool,
) -> Iterator[list[FileDiff]]:
    """Each commit's changes against its first parent. Without lines, there are no hunks."""
    mined_path = cache(partial(_mined_path, source_files.path_filter(included)))
    relevant, pathspecs = _survey(repository, commits, included)
    # git compares no lines of a file over this size.
    size = f"core.bigFileThreshold={source_files.MOST_BYTES}"
    command = ["-c", size, *_DIFFS, "-M", "--raw", *_PATCH * with_lines, "--", *pathspecs]
    with repository.stream(*command, given=_pairs(compress(commits, relevant))) as output:
        pieces = _pieces(output)
        for is_relevant in relevant:
            found = []
            listing = next(pieces, b"") if is_relevant else b""
            for old_mode, mode, blob, status, old, new in _LISTED.findall(listing):
                # A file that becomes a link has two patches: one deletes, and one adds.
                patches = [*islice(pieces, with_lines * (1 + (status == b"T")))]
                old_path = mined_path(old, old_mode)
                path = mined_path(new or old, mode)
                if path and with_lines:
                    patch = b"".join(patches) if old_path or status == b"A" else b""
                    lines = _lines(repository, patch, blob.decode())
                    found.append(FileDiff(old_path, path, blob.decode(), *lines))
                elif path:
                    found.append(FileDiff(old_path, path, blob.decode(), [], [], []))
                elif old_path:
                    found.append(FileDiff(old_path, None, None, [0, -1, 0], [], []))
            yield found


def between(repository: Repository, old_blob: str, blob: str) -> list[int]:
    """The hunks from one version of a file to another."""
    return _hunks(repository.output("diff", *_PATCH, old_blob, blob))[0]


def _survey(
    repository: Repository, commits: Sequence[Commit], included: Collection[str]
) -> tuple[list[bool], list[str]]:
    """Whether each commit changes a mined file, and the patterns of the source files that occur.

    git tries each pattern on each entry of each tree. With one for every known ending it takes
    five times as long as this extra pass, which has none.
    """
    is_mined = source_files.path_filter(included)
    pathspecs = set()

    @cache
    def is_relevant(line: bytes) -> bool:
        path = _path(line.partition(b"\t")[2])
        if not (path and (pathspec := source_files.pathspec(path, included))):
            return False
        pathspecs.add(pathspec)
        return is_mined(path)

    with repository.stream(*_DIFFS, "--name-status", given=_pairs(commits)) as output:
        # Not `any`, which would stop before it has seen every ending.
        relevant = [max(map(is_relevant, lines.split(b"\n"))) for lines in _pieces(output)]
    return relevant, sorted(pathspecs - {"*"})


def _pairs(commits: Iterable[Commit]) -> Iterator[str]:
    return (" ".join([commit.hash, *commit.parents[:1]]) for commit in commits)


def _pieces(output: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := output.read(2**18):
        *whole, rest = _BOUNDARY.split(rest + chunk)
        yield from whole
    yield rest


def _mined_path(is_mined: Callable[[str], bool], path: bytes, mode: bytes) -> str | None:
    """None for a link, a submodule, a file that is absent, and one that is left out."""
    name = _path(path)
    return name if mode.startswith(b"100") and is_mined(name) else None


def _path(written: bytes) -> str:
    if written.startswith(b'"'):  # git writes an unusual path as a string of C.
        written = written[1:-1].decode("unicode_escape").encode("latin-1")
    return git.text(written)


def _lines(
    repository: Repository, patch: bytes, blob: str
) -> tuple[list[int], list[int], list[int]]:
    if patch and b"\nBinary files " not in patch:
        return _hunks(patch)
    # It may be only the old version that is binary, huge or unknown.
    [content] = repository.blobs([blob], source_files.MOST_BYTES)
    content = content if content and is_text(content) else b""
    return [0, -1, content.count(b"\n") + (content[-1:] not in b"\n")], [], []


def _hunks(patch: bytes) -> tuple[list[int], list[int], list[int]]:
    hunks: list[int] = []
    changed: list[int] = []
    added_after: list[int] = []
    for hunk in patch.split(b"\n@@ -")[1:]:
        ranges = _RANGES.match(hunk)
        assert ranges
        start, deleted, added = int(ranges[1]), int(ranges[2] or 1), int(ranges[3] or 1)
        hunks += (start - bool(deleted), deleted, added)
        if not start:
            continue
        # `# if so` is a comment, and must not come to look like `#if`.
        lines = hunk.replace(b"# ", b"##").translate(None, _SPACE).split(b"\n")[1:]
        before = len(changed)
        if deleted:
            kept = {b"-" + line[1:] for line in lines[deleted:]}
            changed += [
                number
                for number, line in enumerate(lines[:deleted], start)
                if line not in kept and not _NO_CODE.match(line)
            ]
        if len(changed) == before:
            gone = {b"+" + line[1:] for line in lines[:deleted]}
            new = (line for line in lines[deleted:] if line[:1] == b"+" and line not in gone)
            if not all(map(_NO_CODE.match, new)):
                added_after.append(start)
    return hunks, changed, added_after
