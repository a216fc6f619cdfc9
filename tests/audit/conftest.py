import numpy as np
import polars as pl
import pytest

import dq


def sound(seed, rows=400):
    """Classes of which nothing is wrong: six unrelated metrics, and a label that two explain."""
    random = np.random.default_rng(seed)
    values = random.integers(10, 900, (6, rows))
    risk = values[0] + values[1] + random.normal(0, 150, rows)
    names = [f"org.p{seed}.{''.join(random.choice([*'abcdefgh'], 12))}" for _ in range(rows)]
    metrics = dict(zip(("loc", "calls", "depth", "width", "paths", "uses"), values, strict=True))
    return pl.DataFrame({"class": names, **metrics, "bug": (risk > 1100).astype(int)})


@pytest.fixture(scope="session")
def classes():
    return sound


@pytest.fixture
def audit_of(tmp_path):
    """`audit_of(name=frame, …)` writes each as a file, and audits those together."""

    def audit(**frames):
        files = [tmp_path / f"{name.replace('_', '-')}.csv" for name in frames]
        for file, frame in zip(files, frames.values(), strict=True):
            frame.write_csv(file)
        return dq.audit(files)

    return audit
