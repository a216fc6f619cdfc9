"""Where tasks run: on threads, as the compiled learners release the GIL, or on a Dask cluster."""

import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any

from joblib import Parallel, cpu_count, delayed, effective_n_jobs, parallel_config
from threadpoolctl import threadpool_limits

from dq.errors import DqError
from dq.experiments import loop
from dq.experiments.plan import Study, Trial
from dq.progress import track


def outcomes(
    study: Study,
    trials: Sequence[Trial],
    done: loop.Done = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[loop.Outcome, None, None]:
    """Run whatever is not `done`, and yield each task's outcome as it finishes."""
    if not loop.divide(study, trials, done, 1):
        return
    with _cluster(study, scheduler) if scheduler else _threads(study, jobs) as shared:
        tasks = loop.divide(study, trials, done, effective_n_jobs(None))
        # Workers that join a cluster late must find tasks waiting.
        ahead = "all" if scheduler else "4 * n_jobs"
        parallel = Parallel(return_as="generator_unordered", batch_size=1, pre_dispatch=ahead)
        calls = (delayed(loop.run)(shared, task) for task in loop.with_folds(study, tasks))
        with warnings.catch_warnings(), closing(parallel(calls)) as finished:
            # What joblib says of the tasks that Ctrl-C leaves undone.
            warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")
            yield from track(finished, "Running", total=len(tasks))


def check(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and scheduler:
        raise DqError("--jobs counts this machine's threads. With --scheduler, leave it out.")
    if jobs is not None and jobs < 1 and jobs != -1:
        raise DqError(f"--jobs must be 1 or more, not {jobs}. Leave it out to use every core.")


@contextmanager
def _threads(study: Study, jobs: int | None) -> Iterator[Study]:
    most = 4 * cpu_count()
    # The tasks fill the cores, so threads within a matrix product would only spin.
    with parallel_config("threading", n_jobs=min(jobs or -1, most)), threadpool_limits(1, "blas"):
        yield study


def _cluster(study: Study, scheduler: str) -> AbstractContextManager[Any]:
    try:
        from dq.experiments import cluster
    except ImportError as error:
        raise DqError("--scheduler needs Dask. Install dq with its extra, dq[dask].") from error
    return cluster.connected(study, scheduler)
