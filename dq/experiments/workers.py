"""Where tasks run: on threads, as the compiled learners release the GIL, or on a Dask cluster."""

import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from dq.errors import DqError
from dq.experiments import tasks
from dq.experiments.plan import Trial
from dq.experiments.studies import Study
from dq.progress import track
from dq.spelling import option


def outcomes(
    study: Study,
    trials: Sequence[Trial],
    done: tasks.Done = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[tasks.Outcome, None, None]:
    """Run whatever is not `done`, and yield each task's outcome as it finishes."""
    if not tasks.divide(study, trials, done, 1):
        return
    if not scheduler:
        threads = min(jobs, 4 * cpu_count()) if jobs and jobs > 0 else cpu_count()
        yield from _on_threads(study, tasks.divide(study, trials, done, threads), threads)
        return
    try:
        from dq.experiments import cluster
    except ImportError as error:
        raise DqError(
            f"{option('scheduler')} needs Dask. In dq's folder, run: pip install '.[dask]'"
        ) from error
    yield from cluster.outcomes(study, trials, done, scheduler)


def check(jobs: int | None, scheduler: str | None) -> None:
    name = option("jobs")
    if jobs is not None and scheduler:
        raise DqError(f"{name} counts this machine's threads. With a scheduler, leave it out.")
    if jobs is not None and jobs < 1 and jobs != -1:
        raise DqError(f"{name} must be 1 or more, not {jobs}. Leave it out to use every core.")


def _on_threads(study: Study, waiting: list[tasks.Task], threads: int) -> Iterator[tasks.Outcome]:
    parallel = Parallel(
        threads,
        "threading",
        return_as="generator_unordered",
        batch_size=1,
        pre_dispatch=4 * threads,
    )
    calls = (delayed(tasks.run)(study, task) for task in tasks.with_shuffles(study, waiting))
    # The tasks fill the cores, so threads within a matrix product would only spin.
    with threadpool_limits(1, "blas"), warnings.catch_warnings(), closing(parallel(calls)) as done:
        # What joblib says of the tasks that Ctrl-C leaves undone.
        warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")
        # What a splitter says of the groups that each inner search is offered.
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        yield from track(done, "Running", total=len(waiting))
