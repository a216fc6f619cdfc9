"""What was mined, how far its labels can be trusted, and why a file is ranked high."""

from collections.abc import Mapping, Sequence

import polars as pl

from dq.phrases import counted, some
from dq.progress import closing_log, log
from dq.spelling import option

# docs/mining.md has these measurements.
_LABELS = (
    "Mined labels are noisy: in 52 releases of 8 Java projects, 44% of the files that they call "
    "defective were so by better labels, and they found 59% of those that were."
)
_RANKING = "In 52 releases of 8 Java projects, that gave a mean AUC of 0.84, and lines alone 0.82."


def no_releases(snapshots: Sequence[str]) -> None:
    taken = "HEAD" if snapshots == ["HEAD"] else "a snapshot every half year"
    log.warning(f"No tag reads as a release, so dq takes {taken}. Name any with {option('tag')}.")


def history_read(new: int, commits: int) -> None:
    if new:
        log.info("Read %s%s.", counted(new, "commit"), f" more, of {commits:,}" * (new < commits))


def nothing_in(tags: Sequence[str], level: str) -> None:
    if tags:
        log.warning("No dataset for %s, which has no %s that dq mines.", some(tags), level)


def labels(
    made: pl.DataFrame, level: str, commits: int, fixes: int, listed_bugs: int, window: str
) -> None:
    """`listed_bugs` is 0 if fixes are known by their messages."""
    if edited := made.filter(status="edited")["dataset"].to_list():
        closing_log.warning(
            f"You have edited {some(edited)}, so dq leaves that as it is. "
            f"{option('replace', True)} discards the edits."
        )
    recent = made.filter(pl.col("defective").is_null())["dataset"].to_list()
    if recent or level == "change":
        closing_log.warning(
            f"A label needs {window} of later history, so there is none yet for "
            f"{some(recent) if recent else 'the latest changes'}. Mine again later."
        )
    if len(recent) == len(made):
        return
    how = f"name one of {counted(listed_bugs, 'listed bug')}" if listed_bugs else "read as fixes"
    if not fixes:
        closing_log.warning(
            f"None of {counted(commits, 'commit')} seem to {how}, so every row is labelled clean. "
            f"Give {option('bugs')} a list of bugs that the commits name."
        )
        return
    trust = f"{_LABELS} {option('bugs')} takes an issue tracker's list instead."
    if listed_bugs:
        trust = "The labels are as good as the list, and miss each fix that does not name its bug."
    if level != "file":
        trust += f" Labels of {level}s were not measured."
    closing_log.warning(f"{fixes:,} of {counted(commits, 'commit')} {how}. {trust}")


def ranked_by_history(commit: str) -> None:
    log.info(f"Ranked the files of {commit[:10]} by lines, recent commits and fixes. {_RANKING}")


def reasons(file: Mapping[str, int]) -> list[str]:
    """A file's size, activity and fixes, in words.

    >>> reasons({"loc_total": 1200, "commits": 9, "recent_commits": 0, "past_fixes": 1})
    ['1,200 lines', '9 commits (0 recent)', '1 fix']
    """
    return [
        counted(file["loc_total"], "line"),
        f"{counted(file['commits'], 'commit')} ({file['recent_commits']:,} recent)",
        f"{file['past_fixes']:,} fix{'es' * (file['past_fixes'] != 1)}",
    ]
