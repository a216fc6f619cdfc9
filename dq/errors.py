"""The one exception that dq raises when it cannot do what was asked."""

from collections.abc import Collection


class DqError(Exception):
    """What is wrong, where, and what to do next. The command line prints it and exits with 2."""


def unknown(kind: str, name: str, choices: Collection[str]) -> DqError:
    """An error for a name that is not among `choices`, which it lists, the likeliest first.

    >>> print(unknown("suite", "nasa", ["ml_ready", "nasa_integrity"]))
    There is no suite named 'nasa'. Choose from: nasa_integrity, ml_ready.
    """
    from difflib import get_close_matches

    likeliest = get_close_matches(name, list(choices), n=20, cutoff=0)
    more = f" and {len(choices) - len(likeliest)} more" if len(choices) > len(likeliest) else ""
    return DqError(f"There is no {kind} named {name!r}. Choose from: {', '.join(likeliest)}{more}.")
