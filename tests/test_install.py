"""dq installed outside its checkout, with the SQL, suites and sample inside the package."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


def pip(*arguments):
    offline = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index")
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *offline], check=True)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_package(origin, needs, tmp_path):
    if origin == "wheel":
        pip("wheel", CHECKOUT, "--wheel-dir", "wheels")
        source = next(Path("wheels").glob("*.whl"))
    else:
        needs((CHECKOUT / ".git").exists(), "needs a git checkout")
        source = f"git+{CHECKOUT.as_uri()}"
    pip("install", source, "--target", "installed")
    assert not list(Path("installed").rglob("*.duckdb"))

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "DQ_DATA": "nowhere"}
    code = "import dq; print(dq.__file__)"
    found = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert found.startswith(str(tmp_path))
    subprocess.run(["installed/bin/dq", "demo", "--out", "demo"], env=environment, check=True)
    assert list(Path("demo").rglob("index.html"))
