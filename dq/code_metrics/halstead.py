"""Halstead's measures (1977), to two decimals, as NASA's MDP recorded them."""

from collections.abc import Sequence
from math import floor, log2

COUNTS = (
    "num_operators",
    "num_operands",
    "num_unique_operators",
    "num_unique_operands",
    "halstead_length",
)
DERIVED = (
    "halstead_volume",
    "halstead_difficulty",
    "halstead_level",
    "halstead_content",
    "halstead_effort",
    "halstead_prog_time",
    "halstead_error_est",
)


def measures(operators: Sequence[object], operands: Sequence[object]) -> tuple[float, ...]:
    """The values of `COUNTS` and `DERIVED`. One that is undefined is 0.

    >>> measures(["=", "+"], ["x", "x", "1"])
    (2, 3, 2, 2, 5, 10.0, 1.5, 0.67, 6.67, 15.0, 0.83, 0.0)
    """
    length, n1, n2 = len(operators) + len(operands), len(set(operators)), len(set(operands))
    volume = _rounded(length * log2(n1 + n2)) if length else 0.0
    difficulty = level = content = 0.0
    if n1 and n2:
        difficulty = _rounded((n1 / 2) * (len(operands) / n2))
        level = _rounded((2 / n1) * (n2 / len(operands)))
        content = _rounded(volume / difficulty)
    effort = _rounded(volume * difficulty)
    return (
        *(len(operators), len(operands), n1, n2, length),
        *(volume, difficulty, level, content, effort),
        *(_rounded(effort / 18), _rounded(volume / 3000)),
    )


def _rounded(value: float) -> float:
    return floor(value * 100 + 0.5) / 100
