"""The Python faces of the experiment commands."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from dq.api import as_frame
from dq.experiments import leak_cost as leaks
from dq.experiments import prediction, study, summary
from dq.progress import log
from dq.table import Table

P = ParamSpec("P")


def _with_verdict(workflow: Callable[P, Table]) -> Callable[P, Table]:
    @wraps(workflow)
    def run(*args: P.args, **kwargs: P.kwargs) -> Table:
        medians = workflow(*args, **kwargs)
        for sentence in summary.verdict(medians):
            log.warning("%s", sentence)
        return medians

    return run


experiment = as_frame(_with_verdict(study.experiment))
compare = as_frame(summary.compare)
leak_cost = as_frame(leaks.leak_cost)
predict = as_frame(prediction.predict)
