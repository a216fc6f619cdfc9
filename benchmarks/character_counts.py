"""How many repeated functions do character counts tell apart? Give a folder for each project."""

import sys
from pathlib import Path

import polars as pl

from dq.code_metrics.characters import CHARACTER_METRICS
from dq.code_metrics.languages import language_of
from dq.code_metrics.measuring import FUNCTION_METRICS, measure_functions

MDP_METRICS = [name for name in FUNCTION_METRICS if name not in CHARACTER_METRICS]


def functions(folder: Path) -> pl.DataFrame:
    rows = []
    for file in sorted(folder.rglob("*")):
        if file.is_file() and language_of(file.name):
            source = file.read_bytes()
            lines = source.split(b"\n")
            for row in measure_functions(file.name, source):
                text = b"\n".join(lines[row["first_line"] - 1 : row["last_line"]])
                rows.append(row | {"text": text.strip()})
    return pl.DataFrame(rows)


print("| Project | Functions | Repeated | With character counts | Removed | Copies |")
print("|---" * 6 + "|")
for folder in sys.argv[1:]:
    rows = functions(Path(folder))
    before, after, copies = (
        len(rows) - rows.n_unique(columns)
        for columns in (MDP_METRICS, FUNCTION_METRICS, [*FUNCTION_METRICS, "text"])
    )
    shares = [f"{count:,} ({100 * count / len(rows):.1f} %)" for count in (before, after)]
    removed = f"{100 * (1 - after / before):.0f} %" if before else ""
    print("|", " | ".join([folder, f"{len(rows):,}", *shares, removed, f"{copies:,}"]), "|")
