"""What the command writes where the system's code page is not UTF-8, and how it exits."""

import csv
import os
import subprocess
import sys

import pytest

NAMES = ["订单服务.java", "Заказ.java", "Größe.java"]


@pytest.fixture
def on_windows(run):
    return lambda *words, **more: run(
        *words, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, **more
    )


@pytest.mark.parametrize("format", ["table", "csv", "json", "markdown", "latex"])
def test_piped_output_keeps_every_letter(on_windows, ingest_csv, format):
    ingest_csv("shop", "\n".join(["file,loc", *(f"{name},1" for name in NAMES)]))
    done = on_windows("sql", "select file from shop.raw order by row_id", "--format", format)
    if format == "json":
        assert [row["file"] for row in done.json] == NAMES
    elif format == "csv":
        assert [row["file"] for row in csv.DictReader(done.stdout.splitlines())] == NAMES
    else:
        assert [name for name in NAMES if name in done.stdout] == NAMES


def test_piped_notes_and_errors_keep_every_letter(on_windows, tmp_path):
    (tmp_path / "shop.csv").write_text("订单\n\nloc,wmc,bug\n1,2,0\n3,4,1\n", encoding="utf-8")
    assert "above the header: '订单'" in on_windows("ingest", "shop.csv").stderr
    assert "Заказ.csv does not exist" in on_windows("ingest", "Заказ.csv", status=2).stderr


@pytest.mark.parametrize(
    ("error", "status"),
    [("KeyError", 2), ("EOFError", 2), ("BaseException", 2), ("BrokenPipeError", 141)],
)
def test_no_crash_exits_as_if_the_data_had_failed(error, status):
    code = f"""
import dq.cli
@dq.cli.app.command()
def crash():
    raise {error}(32, "the cause")
dq.cli.main()
"""
    done = subprocess.run([sys.executable, "-c", code, "crash"], capture_output=True, check=False)
    assert done.returncode == status
    assert (b"the cause" in done.stderr) == (status == 2)
