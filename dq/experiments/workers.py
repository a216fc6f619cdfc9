"""Where tasks run: on threads, as the compiled learners release the GIL, or on a Dask cluster."""

import pickle
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from joblib import Parallel, cpu_count, delayed, effective_n_jobs, parallel_config

from dq.errors import DqError
from dq.experiments import loop
from dq.experiments.plan import Study, Trial
from dq.experiments.version import method_version
from dq.progress import log, track

_SECONDS_TO_CONNECT = 10


def outcomes(
    study: Study,
    trials: Sequence[Trial],
    done: loop.Done = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[loop.Outcome]:
    """Run whatever is not `done`, and yield each task's outcome as it finishes."""
    if not loop.divide(study, trials, done, 1):
        return
    with _cluster(study, scheduler) if scheduler else _threads(study, jobs) as shared:
        tasks = loop.divide(study, trials, done, effective_n_jobs(None))
        parallel = Parallel(return_as="generator_unordered", batch_size=1, pre_dispatch="4*n_jobs")
        with closing(loop.with_folds(study, tasks)) as ready, warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")
            with closing(parallel(delayed(loop.run)(shared, task) for task in ready)) as finished:
                yield from track(finished, "Running", total=len(tasks))


def check(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and scheduler:
        raise DqError("--jobs counts this machine's threads. With --scheduler, leave it out.")
    if jobs is not None and jobs < 1 and jobs != -1:
        raise DqError(f"--jobs must be 1 or more, not {jobs}. Leave it out to use every core.")


@contextmanager
def _threads(study: Study, jobs: int | None) -> Iterator[Study]:
    most = 4 * cpu_count()
    with parallel_config("threading", n_jobs=min(jobs or -1, most)):
        yield study


@contextmanager
def _cluster(study: Study, scheduler: str) -> Iterator[Any]:
    """Yield a future of the study, which each worker fetches once."""
    try:
        import cloudpickle
        from distributed import Client
    except ImportError as error:
        raise DqError("--scheduler needs Dask. Install dq with its extra, dq[dask].") from error
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DqError(f"Could not reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        if not client.nthreads():
            log.warning("Waiting for a worker to join %s.", scheduler)
            client.wait_for_workers(1)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Not scattered: the scheduler can run this again if the workers that hold it die.
            shared = client.submit(_unpack, cloudpickle.dumps(study), method_version(), pure=False)
        if failure := shared.exception():
            raise DqError(f"A worker cannot run the experiment: {failure}")
        with parallel_config("dask", client=client, n_jobs=-1):
            yield shared


def _unpack(study: bytes, version: str) -> Any:
    if version != method_version():
        raise DqError("its dq is another version. Install the same one everywhere.")
    return pickle.loads(study)
