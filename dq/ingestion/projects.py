"""The project of a dataset. Releases of one project must never meet in a cross-project pool."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile
from string import digits

from dq import bundled

_RELEASE = re.compile(
    r"(v|r|rc|rel|ver|version|release)?\d.*|version|release|init|initial|final|alpha|beta|old|new"
    r"|(train(ing)?|test(ing)?|valid(ation)?|holdout)(set|data)?\d*|[0-9a-f]{7,40}"
    r"|clean|cleaned|copy|full|weka"
    r"|class(es)?|files?|methods?|packages?|metrics|total"
)
# A number after one of these tells projects apart, not releases.
_NUMBERED = re.compile(
    r"((project|proj|system|dataset|set|repo|app)_?|(?![vr]\d)[a-z]{1,2})\d+(?![.\d])"
)
_DOTTED = re.compile(r"\d+[._]\d.*")
_SAYS_NOTHING = re.compile(r"|data(set)?|r_data_frame")


def of_value(value: str, otherwise: str) -> str:
    """The project that a value in a file names, if it says anything.

    >>> [of_value(value, "shop") for value in ("apache/kafka", "Web Shop", "1.2", "train")]
    ['kafka', 'web_shop', 'shop', 'shop']
    """
    name = value.rstrip("/").rpartition("/")[2].removesuffix(".git")
    return otherwise if is_release(name) else project([name])


def is_release(title: str) -> bool:
    """Whether a title names no project, but at most a release or a part of one."""
    return not _without_release(title)


def plain_relation(relation: str) -> str:
    """An ARFF title without the folders and filters that Weka adds to it."""
    return re.split(r"[/\\]", relation.partition("-weka.")[0])[-1]


def release_name(titles: Sequence[str], project: str, version: str | None, is_part: bool) -> str:
    """The release as it is spelt, by a title or by the `version` that the rows state.

    A spreadsheet turns 1.10 into 1.1, so a title's number stands unless the version adds to it.

    >>> [release_name([title], "shop", version, False) for title, version in
    ...  [("shop-1.10", "1.1"), ("shop-2.0", "2.0RC1"), ("export-3", "2.0"), ("Shop_v2", None)]]
    ['shop-1.10', 'shop-2.0RC1', 'shop-2.0', 'Shop_v2']
    """
    title = min(titles, key=lambda t: (not _DOTTED.search(t), not re.search(r"\d", t)))
    numbered = None if is_part else _DOTTED.search(title)
    if not version or (numbered and not re.match(rf"v?{re.escape(numbered[0])}\D", version)):
        return title
    return version if version.lower().startswith(project) else f"{project}-{version}"


def project(titles: Sequence[str], folder: str = "") -> str:
    """The project that a dataset's titles suggest, or if they say nothing, its folder.

    >>> [project([t]) for t in ("shop-1.7", "shop_v2", "shop3", "promise_CM1", "ab1", "ab2")]
    ['shop', 'shop', 'shop', 'cm1', 'ab1', 'ab2']
    >>> project(["ArcPlatform"]), project(["export", "shop-2.0"]), project(["v1.2"], "shop")
    ('arc', 'shop', 'shop')
    """
    telling = [title for title in titles if not _SAYS_NOTHING.fullmatch(_without_release(title))]
    for title in telling or [folder]:
        if known := _known(title):
            return known
    # A title with a release number is surely the project's.
    title = min(telling or [folder], key=lambda title: not re.search(r"\d", title))
    return _without_release(title) or "unnamed"


def _known(title: str) -> str | None:
    words = "_".join(_words(title))
    for row in bundled.rows("project_names.csv"):
        ending = r"(_|$)" if row["project"][-1].isdigit() else r"(v?\d|_|$)"
        for spelling in filter(None, (row["project"], row["also"])):
            is_there = spelling.replace("_", "") in words.replace("_", "")
            if is_there and re.search(rf"(^|_){spelling.replace('_', '_?')}{ending}", words):
                return row["project"]
    return None


def _without_release(title: str) -> str:
    if numbered := _NUMBERED.match(title.lower()):
        return numbered[0]
    words = dropwhile(_RELEASE.fullmatch, _words(title))
    return "_".join(takewhile(lambda word: not _RELEASE.fullmatch(word), words)).rstrip(digits)


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", title.lower())
