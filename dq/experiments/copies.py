"""Datasets that are copies of one another, which would count twice in every mean and test."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dq.experiments.rows import DatasetRows
from dq.notes.experiments import RunNotes, because


def each_once(datasets: Sequence[DatasetRows], notes: RunNotes) -> list[DatasetRows]:
    """The datasets without their copies, which are named. A copy's project joins its original's."""
    usage = Counter(metric for each in datasets for metric in each.columns)
    projects = {each.name: each.project for each in datasets}
    originals: dict[bytes, str] = {}
    copies = {}
    # The one to keep is that whose metrics go by the names that most datasets use.
    for each in sorted(datasets, key=lambda each: -sum(usage[m] for m in each.columns)):
        original = originals.setdefault(_content(each), each.name)
        if original != each.name:
            copies[each.name] = because("copy", original)
            old, new = projects[each.name], projects[original]
            projects = {name: new if own == old else own for name, own in projects.items()}
    notes.left_out(copies.items())
    return [
        replace(each, project=projects[each.name]) for each in datasets if each.name not in copies
    ]


def _content(modules: DatasetRows) -> bytes:
    """Each metric's values in each class, whatever the order and names of rows and columns."""
    labels = np.sort(modules.defective).tobytes()
    columns = sorted(
        np.hstack([np.sort(v[modules.defective]), np.sort(v[~modules.defective])]).tobytes()
        for v in modules.columns.values()
    )
    return (
        hashlib.sha256(b"".join([labels, *columns])).digest() if columns else modules.name.encode()
    )
