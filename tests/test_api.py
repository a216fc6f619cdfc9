"""What holds for every function of the Python API."""

import re
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import polars as pl
import pytest

import dq

CHECKOUT = Path(dq.__file__).parents[1]

CALLS = {
    "audit": lambda name: dq.audit(name),
    "datasets": lambda name: dq.datasets(name),
    "clean": lambda name: dq.clean(name),
    "validate": lambda name: dq.validate(name, suite="nasa_integrity"),
    "folds": lambda name: dq.folds(name),
    "overlap": lambda name: dq.overlap(name, repeats=1),
    "experiment": lambda name: dq.experiment(name, method="cla"),
    "predict": lambda name: dq.predict(dq.load(name, "raw").drop("row_id")),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_results_schema_does_not_depend_on_the_data(sample, call):
    # It has no size, no repeats and no metric that a rule names.
    plain = pl.DataFrame(
        {
            "a": [x * x % 29 for x in range(20)],
            "b": [x * x % 7 / 2 for x in range(20)],
            "bug": [0, 1] * 10,
        }
    )
    dq.ingest(plain, name="plain")
    schema = call("plain").schema
    assert schema == call("synth_rover").schema
    assert pl.Null not in schema.dtypes()


def test_help_names_the_type_that_is_returned():
    functions = [name for name in dq.__all__ if name.islower() and name not in ("demo", "report")]
    assert {get_type_hints(getattr(dq, name))["return"] for name in functions} == {pl.DataFrame}


def test_only_none_means_all_datasets(sample):
    everything = dq.datasets()["dataset"]
    assert dq.remove(name for name in []).is_empty()
    assert dq.remove(everything.head(0)).is_empty()
    with pytest.raises(dq.DqError, match="selection of datasets is empty"):
        dq.validate([], suite="ml_ready")
    with pytest.raises(dq.DqError, match="no collection named ''"):
        dq.clean(collection="")
    assert dq.datasets()["dataset"].equals(everything)


def test_a_series_or_a_generator_of_names_selects_them(sample):
    names = dq.datasets()["dataset"].head(2)
    assert dq.clean(names)["dataset"].equals(names)
    assert dq.remove(name for name in names)["removed"].to_list() == names.to_list()


def test_a_type_checker_knows_the_names_and_their_arguments(needs, tmp_path):
    needs(Path(sys.executable).with_name("mypy").exists(), "needs mypy")
    lines = [
        "import dq",
        "dq.validate(suite='ml_ready').filter(status='fail')",
        "dq.experiment(method=['gis', ('mine', dq.NaiveBayes())], learner='random_forest')",
        "dq.valdiate()",
        "dq.experiment(learner=4.5)",
        "dq.ingest('a.csv', lable='bug')",
    ]
    (tmp_path / "study.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", tmp_path / "study.py"]
    found = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    wrong = re.findall(r":(\d+): error: ", found.stdout)
    assert wrong == ["4", "5", "6"], found.stdout
