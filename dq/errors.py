"""The one exception that dq raises when it cannot do what was asked."""

from collections.abc import Collection

from dq.phrases import did_you_mean, listed


class DqError(Exception):
    """What is wrong, where, and what to do next. The command line prints it and exits with 2."""


def unknown(kind: str, name: str, choices: Collection[str]) -> DqError:
    """An error for a name that is not among `choices`, which it lists.

    >>> print(unknown("suite", "ml_redy", ["ml_ready", "shepperd"]))
    There is no suite named 'ml_redy'. Did you mean ml_ready? Choose from ml_ready and shepperd.
    """
    guess = did_you_mean(name, choices)
    return DqError(f"There is no {kind} named {name!r}.{guess} Choose from {listed([*choices])}.")
