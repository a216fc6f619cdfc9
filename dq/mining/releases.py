"""The releases among a repository's tags, or snapshots if there are none."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise

from dq.mining.git import Commit

SNAPSHOT_DAYS = 182

_TAG = re.compile(
    r"(?P<name>.*?)(?:(?<![a-z\d])v(?=\d)|(?=\d+[._-]\d)(?<![\d]))"
    r"(?P<numbers>\d+(?:[._-]\d+)*)(?P<qualifier>.*)",
    re.IGNORECASE,
)
_FINAL = re.compile(r"[._-]?(|final|ga|release|stable|incubating)", re.IGNORECASE)
_SAYS_NOTHING = {"v", "r", "rel", "release", "releases", "ver", "version", "tags"}
_ENDS_IN_YEAR = re.compile(r"\d\d?\D\d\d?\D(19|20)\d\d")


def version(tag: str) -> str:
    """A tag's version as it is usually spelt, or the tag itself if it has none.

    >>> [version(tag) for tag in ("rel/log4j-2.0", "IO_1_3_RC1", "v3", "R1.2", "main")]
    ['2.0', '1.3_RC1', '3', '1.2', 'main']
    """
    if not (match := _TAG.fullmatch(tag)) or re.fullmatch(r"\d{4}-\d\d-\d\d", tag):
        return tag
    return re.sub(r"\D", ".", match["numbers"]) + match["qualifier"]


def among(tags: Mapping[str, str], project: str) -> dict[str, str]:
    """The final releases of the project itself, each once, with their commits."""
    finals = [
        match
        for match in map(_TAG.fullmatch, sorted(tags))
        if match and _FINAL.fullmatch(match["qualifier"])
        if not _ENDS_IN_YEAR.fullmatch(match["numbers"])
    ]
    names = {match.string: _letters(match["name"].rpartition("/")[2]) for match in finals}
    own = [_letters(project)]
    if not any(name in own[0] for name in names.values()):
        own += [name for name, _ in Counter(names.values()).most_common(1)]
    elif usual := [name for name, n in Counter(names.values()).items() if n > len(names) / 2]:
        own += usual
    found: dict[str, str] = {}
    for match in finals:
        if any(names[match.string] in name for name in own):
            numbers = re.sub(r"(\.0+)+$", "", re.sub(r"\D", ".", match["numbers"]))
            found.setdefault(numbers, match.string)
    return {tag: tags[tag] for tag in found.values()}


def snapshots(commits: Sequence[Commit], head: str) -> dict[str, str]:
    """The main line as it was each half year from its start, by date; if younger, as it is."""
    by_hash = {commit.hash: commit for commit in commits}
    line = [by_hash[head]]
    while line[-1].parents:
        line.append(by_hash[line[-1].parents[0]])
    start, found, passed = line[-1].time, {}, 0
    for commit, following in pairwise(reversed(line)):
        if (intervals := (following.time - start) // (SNAPSHOT_DAYS * 86400)) > passed:
            passed = intervals
            found[f"{datetime.fromtimestamp(commit.time, UTC):%Y-%m-%d}"] = commit.hash
    return found or {"HEAD": head}


def _letters(name: str) -> str:
    words = re.findall(r"[^\W_]+", name.lower())
    return "".join(word for word in words if word not in _SAYS_NOTHING)
