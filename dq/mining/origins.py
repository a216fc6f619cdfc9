"""Replaying diffs, parents first, to know each file through renames and where each line is from.

This gives what `git blame` would, for every commit at once.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from dq.mining.diffs import FileDiff

LINE_BITS = 24
"""A line is known by the number of the commit that wrote it, and below that, its number then."""


class FileState(NamedTuple):
    file: int
    """The same through renames."""
    blob: str
    lines: "array[int]"


Tree = dict[str, FileState]
Step = tuple[FileDiff, FileState | None, int]
"""A diff, the file before it, and the file's number."""


def replay(
    parents: Sequence[Sequence[int]],
    diffs: Iterable[list[FileDiff]],
    compare: Callable[[str, str], list[int]],
) -> Iterator[tuple[list[Step], Tree]]:
    """Each commit's steps, and its tree, which lasts until the next is taken.

    Commits are numbered from 0. `compare` gives the hunks between two blobs. It is asked only for
    a file that a merge took from no one parent, and its answer becomes a step.
    """
    children = Counter(parent for each in parents for parent in each)
    trees: dict[int, Tree] = {}
    files = _FileNumbers()
    for number, (own, changes) in enumerate(zip(parents, diffs, strict=True)):
        children.subtract(own)
        first, *others = [trees[parent] for parent in own] or [{}]
        tree = dict(first) if own and children[own[0]] else first
        known = {(diff.path, diff.parent): diff.hunks for diff in changes if diff.parent > 1}
        firsts = [diff for diff in changes if diff.parent == 1]
        olds = [tree.pop(diff.old_path or "", None) for diff in firsts]
        steps: list[Step] = []
        # New files come last, as one may take the path of a file that moves.
        for diff, old in sorted(zip(firsts, olds, strict=True), key=lambda pair: not pair[1]):
            file = files.of(diff, old, tree, others)
            steps.append((diff, old, file))
            if not (diff.path and (blob := diff.blob)):
                continue
            sides = [_in(other, diff.path, file) for other in others]
            if whole := next((side for side in sides if side and side.blob == blob), None):
                tree[diff.path] = whole._replace(file=file)
            else:
                lines = _patched(old.lines if old else array("q"), diff.hunks, number)
                for parent, side in enumerate(sides if diff.hunks else (), start=2):
                    if side:
                        hunks = known.get((diff.path, parent)) or compare(side.blob, blob)
                        steps.append((diff._replace(hunks=hunks, parent=parent), side, file))
                        lines = _merged(lines, _patched(side.lines, hunks, number), number)
                tree[diff.path] = FileState(file, blob, lines)
        yield steps, tree
        for parent in own:
            if not children[parent]:
                trees.pop(parent, None)
        if children[number]:
            trees[number] = tree


class _FileNumbers:
    """A file is known by its first path, so one that two branches both add is one file."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str | None, int], int] = {}
        self._moved: set[int] = set()

    def of(self, diff: FileDiff, old: FileState | None, tree: Tree, others: list[Tree]) -> int:
        if old:
            if diff.path != diff.old_path:
                self._moved.add(old.file)
            return old.file
        merged = [other[diff.path].file for other in others if diff.path in other]
        numbers = (self._numbers.setdefault((diff.path, n), len(self._numbers)) for n in count())
        return next(
            file
            for file in chain(merged, numbers)
            if file not in self._moved or all(state.file != file for state in tree.values())
        )


def _in(tree: Tree, path: str, file: int) -> FileState | None:
    return tree.get(path) or next((state for state in tree.values() if state.file == file), None)


def _patched(old: "array[int]", hunks: list[int], commit: int) -> "array[int]":
    new, taken = array("q"), 0
    for before, deleted, added in zip(hunks[::3], hunks[1::3], hunks[2::3], strict=True):
        new += old[taken:before]
        first = (commit << LINE_BITS) + len(new) + 1
        new.extend(range(first, first + added))
        taken = len(old) if deleted < 0 else before + deleted
    return new + old[taken:]


def _merged(ours: "array[int]", theirs: "array[int]", merge: int) -> "array[int]":
    """A line that is new to the earlier parents is from this one, if it has it."""
    if len(ours) != len(theirs):  # One side was binary.
        return ours
    first = merge << LINE_BITS
    return array("q", [a if a < first else b for a, b in zip(ours, theirs, strict=True)])
