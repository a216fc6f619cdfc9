"""An experiment's folder as a replication package: script, sources, versions and predictions."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from pprint import pformat
from string import Template
from typing import Any

import polars as pl

from dq.database import Connection, catalog, scripts
from dq.ingestion.recording import FORMAT
from dq.phrases import listed
from dq.presentation import paper_files
from dq.presentation.paper_files import SavedTable

_SCRIPT = Path(__file__).parents[1] / "templates/replicate.py.in"
_CHECKED = ("f1", "mcc", "auc", "popt")
_OBSTACLES: dict[str, Callable[[dict[str, Any]], object]] = {
    "came from a frame or a repository, and not from a file": lambda origin: not origin["sha256"],
    "had been edited in the database": lambda origin: origin["is_edited"],
    "was read through a view made by hand, and not by a recipe": lambda origin: origin["own_views"],
    "was read by a layout file that was gone": lambda origin: origin["own_layout"] == "",
}

Origins = dict[str, dict[str, Any]]
"""The `provenance` of each dataset."""


@dataclass(frozen=True)
class Package:
    files: dict[str, str]
    """What each file that was written holds, by its name."""
    limits: list[str]
    """What cannot be run again, and why."""
    sources: SavedTable | None = None
    versions: SavedTable | None = None


def write(
    con: Connection, folder: Path, experiment: dict[str, Any], medians: pl.DataFrame
) -> Package:
    if not experiment["versions"]:
        return Package(
            {}, ["An earlier dq ran this, and kept no sources, versions or predictions."]
        )
    number = experiment["experiment"]
    query = "from main.experiment_datasets where experiment = ? order by dataset"
    used = scripts.frame(con, query, number)
    origins = {name: json.loads(text) for name, text in used.select("dataset", "provenance").rows()}
    versions = json.loads(experiment["versions"])

    files, limits = {}, [*_obstacles(origins)]
    if not limits:
        files["replicate.py"] = "Runs the experiment again, and checks its scores against these"
        script = _script(experiment, origins, versions, medians)
        (folder / "replicate.py").write_text(script, encoding="utf-8")
        limits = [*_caveats(experiment, origins)]
    files["predictions.parquet"] = "The score and flag of each tested row, by method and repeat"
    predictions = con.sql(scripts.text("report/predictions.sql"), params=[number])
    predictions.write_parquet(str(folder / "predictions.parquet"), compression="zstd")

    sources = pl.DataFrame(
        [
            (name, each["source"], _whence(each), _options(each), each["sha256"])
            for name, each in origins.items()
        ],
        dict.fromkeys(("dataset", "file", "from", "options", "sha256"), pl.String),
        orient="row",
    )
    libraries = pl.DataFrame({"program": [*versions], "version": [*versions.values()]})
    return Package(
        files,
        limits,
        paper_files.save_table(folder, "sources", sources, kinds=["CSV"]),
        paper_files.save_table(folder, "versions", libraries, kinds=["CSV"]),
    )


def _obstacles(origins: Origins) -> Iterator[str]:
    """Why there can be no script."""
    for fact, applies in _OBSTACLES.items():
        if names := [name for name, each in origins.items() if applies(each)]:
            yield f"No script can run this again: the data of {listed(names, most=5)} {fact}."


def _caveats(experiment: dict[str, Any], origins: Origins) -> Iterator[str]:
    if own := json.loads(experiment["estimators"] or "{}"):
        yield f"The script leaves out {listed([*own])}: dq has no code of a user's own estimator."
    if old := [name for name, each in origins.items() if each["ingested_format"] < FORMAT]:
        yield (
            f"An earlier dq ingested {listed(old, most=5)}. The script may give the columns other "
            "roles, and lacks any edit that was made then."
        )
    if own_files := sorted({each["source"] for each in origins.values() if _is_users(each)}):
        yield f"The package holds no data. The script needs {listed(own_files, most=5)} beside it."


def _script(
    experiment: dict[str, Any], origins: Origins, versions: dict[str, str], medians: pl.DataFrame
) -> str:
    """Every value goes in as a Python literal, so that no user's text becomes code."""
    files = {
        each["ingested_as"]: {
            "file": (_member(each) or {}).get("file", each["source"]),
            "sha256": each["sha256"],
            "url": (_member(each) or {}).get("url"),
            "options": each["options"],
            "layout": each["own_layout"],
        }
        for each in origins.values()
    }
    names = _names_again(experiment)
    scored = medians.filter(pl.col("method").is_in(names)).select("dataset", "method", *_CHECKED)
    values = {
        "versions": versions,
        "files": files,
        "datasets": {
            name: {fact: each[fact] for fact in ("project", "release_name", "recipes")}
            for name, each in origins.items()
        },
        "experiment": _arguments(experiment, [*origins], [*names]),
        "left_out": [method for method in experiment["methods"] if method not in names],
        "measures": _CHECKED,
        "scores": {
            (dataset, names[method]): [score and round(score, 8) for score in scores]
            for dataset, method, *scores in scored.rows()
        },
    }
    literals = {k: pformat(v, width=100, compact=True, sort_dicts=False) for k, v in values.items()}
    template = Template(_SCRIPT.read_text(encoding="utf-8"))
    return template.substitute(literals, number=experiment["experiment"])


def _names_again(experiment: dict[str, Any]) -> dict[str, str]:
    """The methods that a script can run, and their names there. One learner adds none to them."""
    own = json.loads(experiment["estimators"] or "{}")
    methods = [method for method in experiment["methods"] if method not in own]
    has_several = len(_learners(methods)) > 1
    return {method: method if has_several else method.partition("+")[0] for method in methods}


def _learners(methods: list[str]) -> list[str]:
    return [*dict.fromkeys(method.partition("+")[2] for method in methods if "+" in method)]


def _arguments(
    experiment: dict[str, Any], datasets: list[str], methods: list[str]
) -> dict[str, Any]:
    """The keywords of `dq.experiment`."""
    options: dict[str, Any] = json.loads(experiment["options"])
    sides = {
        side: [name for name in options[side] if name in datasets]
        for side in ("train", "test")
        if side in options
    }
    learners = _learners(methods) or [experiment["learner"]]
    own = json.loads(experiment["estimators"] or "{}").values()
    settings = json.loads(experiment["settings"])
    arguments = {
        **({} if sides else {"datasets": datasets}),
        "method": [*dict.fromkeys(method.partition("+")[0] for method in methods)],
        "learner": [learner for learner in learners if learner not in own],
        "metrics": experiment["metrics"],
        **{name: experiment[name] for name in ("allow_overlap", "repeats", "folds", "seed")},
        "settings": {m.partition("+")[0]: settings[m] for m in methods if m in settings},
    }
    return {k: v for k, v in arguments.items() if v not in (None, [], {})} | options | sides


def _member(origin: dict[str, Any]) -> dict[str, str] | None:
    return next((row for row in catalog.collections() if row["sha256"] == origin["sha256"]), None)


def _is_users(origin: dict[str, Any]) -> bool:
    return not (origin["is_synthetic"] or _member(origin))


def _whence(origin: dict[str, Any]) -> str:
    if member := _member(origin):
        return f"the collection {member['collections'].split()[0]}"
    return "the synthetic sample" if origin["is_synthetic"] else "the author"


def _options(origin: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in origin["options"].items())
