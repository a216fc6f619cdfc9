"""dq installed outside its checkout, with the SQL, suites and sample inside the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
FOLDERS = ("dq", "sql", "expectations", "data")
ELM = "dq/_bundled/data/sample/synth_elm.csv"


def pip(*arguments):
    offline = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index")
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *offline], check=True)


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_installed_dq_has_all_its_files_and_runs_on_them(needs, tmp_path, source):
    needs((CHECKOUT / ".git").exists(), "needs a git checkout")
    installed, given = tmp_path / "installed", f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        pip("wheel", CHECKOUT, "--wheel-dir", "wheels")
        [given] = Path("wheels").glob("dq_toolkit-*.whl")
    pip("install", given, "--target", installed, "--no-compile")

    listing = ["ls-files"] if source == "wheel" else ["ls-tree", "-r", "--name-only", "HEAD"]
    tracked = subprocess.check_output(["git", *listing, *FOLDERS], cwd=CHECKOUT, text=True).split()
    places = (file if file.startswith("dq/") else f"dq/_bundled/{file}" for file in tracked)
    assert [place for place in places if not (installed / place).is_file()] == []
    assert not list(installed.rglob("*.duckdb"))

    environment = os.environ | {"PYTHONPATH": str(installed), "DQ_DATA": "nowhere"}
    code = "import dq.bundled as b; print(b.SQL)"
    found = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert found.startswith(str(installed))
    command = shutil.which("dq", path=installed / "bin")
    for line in (["ingest", installed / ELM], ["validate", "--suite", "ck_integrity"]):
        subprocess.run([command, *line], env=environment, check=True)
