"""The project of a dataset. Releases of one project must never meet in a cross-project pool."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import dropwhile, takewhile
from string import digits

from dq import bundled
from dq.ingestion.raw_columns import RawColumn

_RELEASE = re.compile(
    r"(v|r|rc|rel|ver|version|release)?\d.*|version|release|init|initial|final|alpha|beta|old|new"
    r"|train|training|test|testing|clean|cleaned|copy|weka"
    r"|class(es)?|files?|methods?|packages?|metrics|total"
)
# A number after one of these tells projects apart, not releases.
_NUMBERED = re.compile(
    r"((project|proj|system|dataset|set|repo|app)_?|(?![vr]\d)[a-z]{1,2})\d+(?![.\d])"
)
_SAYS_NOTHING = re.compile(r"|data(set)?|r_data_frame")


def stated_in(columns: Sequence[RawColumn]) -> str | None:
    """The value of a column such as `project` or `name`, if it is the same in every row."""
    texts = (column.text for column in columns if column.hint == "project" and column.text)
    return next((text.example for text in texts if text.different == 1 < text.filled), None)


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
    return next((name for name, pattern in _known_projects() if pattern.search(words)), None)


@cache
def _known_projects() -> list[tuple[str, re.Pattern[str]]]:
    patterns = []
    for row in bundled.rows("project_names.csv"):
        spellings = "|".join(filter(None, [row["project"].replace("_", "_?"), row["also"]]))
        ending = r"(_|$)" if row["project"][-1].isdigit() else r"(v?\d|_|$)"
        patterns.append((row["project"], re.compile(rf"(^|_)({spellings}){ending}")))
    return patterns


def _without_release(title: str) -> str:
    if numbered := _NUMBERED.match(title.lower()):
        return numbered[0]
    words = dropwhile(_RELEASE.fullmatch, _words(title))
    return "_".join(takewhile(lambda word: not _RELEASE.fullmatch(word), words)).rstrip(digits)


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", title.lower())
