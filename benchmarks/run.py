"""Run the benchmarks, or those named, and print their tables. `make bench` calls this.

Each section that is run whole also replaces its table in docs/benchmarks.md.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

import against_peers
import alone
from measuring import Row, Run

PAGE = Path(__file__).resolve().parents[1] / "docs/benchmarks.md"
SECTIONS = {
    "peers": against_peers.JOBS,
    "commands": (alone.commands, alone.interfaces),
    "growth": (alone.growth, alone.long_history),
}
HEADERS = {
    "peers": ("Job", "dq", "Peer", "Peer's time", "Peer / dq", "Goal"),
    "commands": ("Job", "dq"),
    "growth": ("Job", "dq", "On a tenth of the input", "Time grows by"),
}


def spelt(run: Run) -> str:
    seconds = f"{run.seconds:.2f}" if run.seconds < 10 else f"{run.seconds:.0f}"
    return f"{seconds} s, {run.megabytes:,.0f} MB"


def cells(section: str, row: Row) -> list[str]:
    found = [row.job, spelt(row.dq)]
    if row.peer and section == "growth":
        found += [spelt(row.peer), f"{row.dq.seconds / row.peer.seconds:.1f}x"]
    elif row.peer:
        ratio = row.peer.seconds / row.dq.seconds
        goal = (
            f"{row.goal:.3g}x, {'met' if ratio >= row.goal else '**missed**'}" if row.goal else ""
        )
        found += [row.peer_name, spelt(row.peer), f"{ratio:.{0 if ratio >= 20 else 2}f}x", goal]
    return found + [""] * (len(HEADERS[section]) - len(found))


def line(texts: list[str] | tuple[str, ...]) -> str:
    return f"| {' | '.join(texts)} |\n"


def main(wanted: list[str]) -> None:
    for section, jobs in SECTIONS.items():
        is_whole = not wanted or section in wanted
        table = line(HEADERS[section]) + line(["---"] * len(HEADERS[section]))
        for job in (job for job in jobs if is_whole or job.__name__ in wanted):
            for row in job():
                table += line(cells(section, row))
                print(line(cells(section, row)), end="", flush=True)
        if is_whole:
            old = rf"(<!-- {section} -->\n)(\|.*\n)*"
            PAGE.write_text(re.sub(old, rf"\g<1>{table}", PAGE.read_text()))


if __name__ == "__main__":
    if "DQ_DATA" in os.environ:
        os.environ["DQ_DATA"] = str(Path(os.environ["DQ_DATA"]).resolve())
    with tempfile.TemporaryDirectory(prefix="dq-bench-") as folder:
        os.chdir(folder)
        main(sys.argv[1:])
