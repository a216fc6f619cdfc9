"""Which edition of a NASA set a dataset is, by its content alone."""

from collections.abc import Collection
from dataclasses import dataclass

from dq import bundled
from dq.database import Connection, scripts

NOTES = {
    "MDP original": "As NASA published it, with its repeated and inconsistent rows.",
    "Shepperd's original": "The MDP original with its repeated and inconsistent rows, but some "
    "ratios, such as essential_density, have lost their fractions.",
    "Shepperd's D'": "Rows with a gap or a failed check are gone, though loc_total = 0 was not "
    "checked as the paper says. Repeated rows remain.",
    "Shepperd's D''": "Repeated and inconsistent rows are gone, and those with a gap or a failed "
    "check, though loc_total = 0 was not checked as the paper says.",
    "other D'": "Not the D' of Shepperd's 18 checks: only Gray's three were applied, and rows with "
    "a gap removed. Repeated rows remain.",
    "other D''": "Not the D'' of Shepperd's 18 checks: only Gray's three were applied, and rows "
    "with conflicting labels were made defective, not removed.",
    "PROMISE": "It opens with two junk rows, one of 1.1s and one of 1s, and has repeated rows.",
}


@dataclass(frozen=True)
class Edition:
    name: str
    note: str
    """What is known to be wrong with it."""
    project: str | None


def fingerprint(con: Connection) -> str:
    """A digest of the values and labels of `prepared` in the current schema."""
    [(digest,)] = scripts.rows(con, "ingestion/fingerprint.sql")
    return str(digest)


def recognise(con: Connection, rows: int, metrics: Collection[str]) -> Edition | None:
    """The edition that `prepared` in the current schema is, if `data/editions.csv` knows it."""
    alike = [
        known
        for known in bundled.rows("editions.csv")
        if (int(known["rows"]), int(known["metrics"])) == (rows, len(metrics))
    ]
    digest = fingerprint(con) if alike else None
    for known in alike:
        if known["fingerprint"] == digest:
            note = f"{NOTES[known['edition']]} {known['note']}".strip()
            return Edition(known["edition"], note, known["project"])

    has_columns = "loc_total" in metrics and "cyclomatic_complexity" in metrics
    if has_columns and scripts.rows(con, "ingestion/promise_junk_row.sql"):
        note = "It has the junk row of 1.1s that opens PROMISE's files, before another of 1s."
        return Edition("derived from PROMISE", note, None)
    return None
