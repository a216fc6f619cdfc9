"""The tables of names and fingerprints in `data/`."""

import csv
from functools import cache

from dq import bundled


@cache
def rows(name: str) -> list[dict[str, str]]:
    with (bundled.DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
