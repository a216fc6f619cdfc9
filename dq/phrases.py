"""Pieces of the sentences in notes and errors."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some(words: Sequence[str], most: int = 6) -> str:
    """The first few words, and how many more there are.

    >>> some(list("abcdefgh"))
    'a, b, c, d, e, f and 2 more'
    """
    more = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def listed(names: Sequence[str], most: int = 20) -> str:
    """Names in a sentence.

    >>> listed(["a"]), listed(["a", "b", "c"]), listed(["a", "b", "c"], most=1)
    ('a', 'a, b and c', 'a and 2 more')
    """
    if len(names) > most + 1:
        return some(names, most)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
