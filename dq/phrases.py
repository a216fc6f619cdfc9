"""Pieces of the sentences in notes and errors."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath

_HEADINGS = {
    "auc": "AUC",
    "bugs_at_20": "Bugs at 20 %",
    "cliffs_delta": "Cliff's delta",
    "cohens_d": "Cohen's d",
    "f1": "F1",
    "g_measure": "G-measure",
    "gmean": "GMean",
    "loc": "LOC",
    "mcc": "MCC",
    "leak_free": "Leak-free",
    "leak_free_bayes_percent": "Leak-free: Bayes %",
    "leak_free_forest_percent": "Leak-free: forest %",
    "named": "Names",
    "p_holm": "Holm's p",
    "p_value": "p",
    "popt_bugs": "Popt by bugs",
    "recall_at_20": "Recall at 20 %",
    "row_count": "Rows",
    "scott_knott": "Scott-Knott",
    "sha256": "SHA-256",
    "W/T/L": "W/T/L",
}


def heading(column: str) -> str:
    """The name of a column or measure, for a reader.

    >>> [heading(name) for name in ("seen_percent", "f1", "published_f1", "difference_f1")]
    ['Seen %', 'F1', 'paper', 'diff.']
    """
    if column.startswith("published_"):
        return "paper"
    if column.startswith("difference_"):
        return "diff."
    return _HEADINGS.get(column) or column.replace("percent", "%").replace("_", " ").capitalize()


def printable(text: str) -> str:
    r"""`text` with control characters, which could steer a terminal, spelt out.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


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


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A question to follow a sentence, if one of the `choices` is close."""
    from difflib import get_close_matches

    return "".join(f" Did you mean {close}?" for close in get_close_matches(name, choices, n=1))


def in_order(names: Iterable[str]) -> list[str]:
    """Sorted as a reader would, with a run of digits as a number.

    >>> in_order(["io_2_19_0", "io_2_2", "io"])
    ['io', 'io_2_2', 'io_2_19_0']
    """
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name), name))


def synthetic(datasets: Sequence[str]) -> str:
    return f"Synthetic data ({some(datasets, 2)}): no result on it says anything of real software."


def file_name(source: str) -> str:
    r"""Without its folders, which can name a person, whichever system wrote them.

    >>> file_name("/home/ada/shop.csv"), file_name(r"C:\Users\ada\shop.csv")
    ('shop.csv', 'shop.csv')
    """
    return PureWindowsPath(source).name
