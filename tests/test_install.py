"""dq installed outside its checkout, with the SQL, suites and sample inside the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def pip(*arguments):
    offline = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index")
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *offline], check=True)


def test_the_demo_runs_from_a_wheel_and_from_a_git_url(needs, tmp_path):
    needs((CHECKOUT / ".git").exists(), "needs a git checkout")
    pip("wheel", CHECKOUT, "--wheel-dir", "wheels")
    [wheel] = Path("wheels").glob("dq_toolkit-*.whl")
    installed = tmp_path / "installed"
    environment = os.environ | {
        "PYTHONPATH": str(installed),
        "DQ_DATA": "nowhere",
        "NUMBA_CACHE_DIR": str(tmp_path / "compiled"),
    }
    # Both go to one path, so that the second demo need not compile the same code again.
    for out, source in (("of_wheel", wheel), ("of_git", f"git+{CHECKOUT.as_uri()}")):
        pip("install", source, "--target", installed, "--no-compile")
        assert not list(installed.rglob("*.duckdb"))

        code = "import dq; print(dq.__file__)"
        found = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        assert found.startswith(str(installed))
        command = shutil.which("dq", path=installed / "bin")
        subprocess.run([command, "demo", "--out", out], env=environment, check=True)
        assert list(Path(out).rglob("index.html"))
        shutil.rmtree(installed)
