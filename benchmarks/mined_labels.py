"""Mined labels, and the ranking of `dq predict REPO`, against two public sets of better labels.

Usage: mined_labels.py FOLDER [DATABASE]. The folder holds clones named as in `YATISH`, and those of
Commons Compress, IO, Lang and Math. DQ_DATA must hold `jira/` and `validated_labels.csv`.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from sklearn.metrics import roc_auc_score

import dq
from dq.prediction.repository import risk_factors

YATISH = {
    "activemq": {f"activemq-5.{n}.0": f"activemq-5.{n}.0" for n in (0, 1, 2, 3, 8)},
    "groovy": {f"GROOVY_{v}": f"groovy-{v}" for v in ("1_5_7", "1_6_BETA_1", "1_6_BETA_2")},
    "wicket": {
        f"wicket-{v}": f"wicket-{v}" for v in ("1.3.0-incubating-beta-1", "1.3.0-beta2", "1.5.3")
    },
    "jruby": {v: f"jruby-{v}" for v in ("1.1", "1.4.0", "1.5.0", "1.7.0.preview1")},
}
# The control: any commit changes the file within 6 months.
CHANGED = """
    select distinct files.path
    from git_changes join git_commits using (project, commit_number)
    join git_release_files as files using (project, file)
    join git_releases as releases using (project, tag)
    where project = '{}' and tag = '{}' and len(parents) < 2
        and time > released and time <= released + interval 6 month
"""


def better_labels() -> Iterator[tuple[str, str, dict[str, pl.DataFrame]]]:
    """Each project's set and name, with the `path` and `truth` of the files of each tag."""
    data = Path(os.environ["DQ_DATA"])
    herbold = pl.read_csv(data / "validated_labels.csv", schema_overrides={"tag": pl.String})
    for (name,), rows in herbold.group_by("repository", maintain_order=True):
        rows = rows.select("tag", path="file", truth=pl.col("bugs") > 0)
        tags = {tag: files for (tag,), files in rows.group_by("tag")}
        yield "Herbold", name.removeprefix("apache/"), tags
    for name, files in YATISH.items():
        read = {t: pl.scan_csv(data / "jira" / f"{file}.csv") for t, file in files.items()}
        truth = {"path": pl.col("File"), "truth": pl.col("RealBugCount") > 0}
        tags = {tag: rows.select(**truth).collect() for tag, rows in read.items()}
        yield "Yatish, JRuby" if name == "jruby" else "Yatish", name, tags


def scores(rows: pl.DataFrame) -> dict[str, float]:
    truth, mined, lines = rows["truth"], rows["bugs"] > 0, rows["loc_total"]
    found = (truth & mined).sum()
    return {
        "precision": found / max(mined.sum(), 1),
        "recall": found / truth.sum(),
        "f1": 2 * found / (truth.sum() + mined.sum()),
        "control_f1": 2 * (truth & rows["changed"]).sum() / (truth.sum() + rows["changed"].sum()),
        "auc": roc_auc_score(truth, risk_factors(rows).prod(axis=1)),
        "lines_auc": roc_auc_score(truth, lines),
    }


def main(folder: str, db: str = "mined_labels.duckdb") -> None:
    results = []
    for source, name, tags in better_labels():
        made = dq.mine(Path(folder, name), tag=tags, db=db)
        for dataset, tag in made.select("dataset", "tag").rows():
            changed = dq.sql(CHANGED.format(name.replace("-", "_"), tag), db=db)["path"]
            rows = dq.load(dataset, "raw", db=db).join(tags[tag], "path")
            rows = rows.with_columns(changed=pl.col("path").is_in(changed.to_list()))
            results.append({"set": source, "releases": 1, "files": len(rows), **scores(rows)})
    each = pl.DataFrame(results)
    counts = ("releases", "files")
    means = each.group_by("set", maintain_order=True).agg(
        pl.col(*counts).sum(), pl.exclude(*counts).mean()
    )
    print(means.write_csv(float_precision=3))


if __name__ == "__main__":
    main(*sys.argv[1:])
