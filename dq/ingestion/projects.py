"""The project of a dataset. Releases of one project must never meet in a cross-project pool."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import dropwhile, takewhile

from dq.database import catalog
from dq.ingestion import tables
from dq.ingestion.columns import Column

_RELEASE = re.compile(
    r"(v|r|rc|rel|ver|version|release)?\d.*|version|release|init|initial|final|alpha|beta|old|new"
    r"|train|training|test|testing|clean|cleaned|copy"
)
# A number after one of these tells projects apart, not releases.
_NUMBERED = re.compile(r"(project|proj|system|dataset|data|set|repo|app|[a-z]{1,2})_?\d+(?![.\d])")
_SAYS_NOTHING = re.compile(r"class(es)?|data(set)?|metrics|train(ing)?|test(ing)?|r_data_frame")


def named_in(columns: Sequence[Column]) -> list[str]:
    """The value of each column such as `project` or `name` that is the same in every row."""
    return [
        column.text.example
        for column in columns
        if column.hint == "project" and column.text and column.text.different == 1
    ]


def project(stated: Sequence[str], titles: Sequence[str]) -> str:
    """The project that a file's content states, or else that its titles suggest.

    >>> [project([], [t]) for t in ("shop-1.7", "shop_v2", "shop3", "promise_CM1", "ab1", "ab2")]
    ['shop', 'shop', 'shop', 'cm1', 'ab1', 'ab2']
    >>> project(["ArcPlatform"], ["export"]), project([], ["train", "shop-2.0"])
    ('arc', 'shop')
    """
    for title in (*stated, *titles):
        if known := _known(title):
            return known
    # A title with a release number is surely the project's.
    ranked = sorted(
        titles,
        key=lambda title: (
            bool(_SAYS_NOTHING.fullmatch(_without_release(title))),
            _without_release(title) == "_".join(_words(title)),
        ),
    )
    return _without_release([*stated, *ranked][0])


def _known(title: str) -> str | None:
    words = "_".join(_words(title))
    return next((name for name, pattern in _known_projects() if pattern.search(words)), None)


@cache
def _known_projects() -> list[tuple[str, re.Pattern[str]]]:
    patterns = []
    for row in tables.rows("project_names.csv"):
        spellings = "|".join(filter(None, [row["project"].replace("_", "_?"), row["also"]]))
        ending = r"(_|$)" if row["project"][-1].isdigit() else r"(v?\d|_|$)"
        patterns.append((row["project"], re.compile(rf"(^|_)({spellings}){ending}")))
    return patterns


def _without_release(title: str) -> str:
    if numbered := _NUMBERED.match(title.lower()):
        return numbered[0]
    first, *rest = [*dropwhile(str.isdigit, _words(title))] or [""]
    name = "_".join([first, *takewhile(lambda word: not _RELEASE.fullmatch(word), rest)])
    return re.sub(r"(?<=\D)\d+$", "", name) or catalog.dataset_name(title)


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", title.lower())
