"""joblib's Dask back end, set up so that lost workers neither change a result nor hang the run."""

import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker
from joblib import parallel_config
from joblib._dask import DaskDistributedBackend

from dq.errors import DqError
from dq.experiments.plan import Study
from dq.experiments.version import method_version
from dq.progress import log

_SECONDS_TO_CONNECT = 10
_RESUME = "What has finished is stored, and the same command resumes."


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    def effective_n_jobs(self, n_jobs: int) -> int:
        """At least two: with one, joblib would run the tasks in this process."""
        return max(2, sum(self.client.nthreads().values()))

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Future[Any]:
        """joblib does not hear of a task that Dask gives up on, and would wait for it forever."""

        def pass_on_error(done: Future[Any]) -> None:
            if error := done.exception():
                callback(error)

        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(pass_on_error)
        return future


@contextmanager
def connected(study: Study, scheduler: str) -> Iterator[Any]:
    """Send joblib's tasks to a scheduler. Yields a future of the study, for workers to fetch."""
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DqError(f"Could not reach a Dask scheduler at {scheduler}: {error}") from error
    try:
        with client, parallel_config(_Backend(client=client), n_jobs=-1):
            yield _share(client, study)
    except KilledWorker as error:
        raise DqError(
            f"One task killed each worker that tried it. They may need more memory. {_RESUME}"
        ) from error
    except CancelledError as error:
        raise DqError(f"The scheduler at {scheduler} went away. {_RESUME}") from error


def _share(client: Any, study: Study) -> Any:
    if not client.nthreads():
        log.warning("Waiting for a worker to join the scheduler.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # Not scattered: the scheduler can run this again if the workers that hold it die.
        shared = client.submit(_unpack, cloudpickle.dumps(study), method_version(), pure=False)
    if failure := shared.exception():
        raise DqError(f"A worker cannot run the experiment: {failure}")
    return shared


def _unpack(study: bytes, version: str) -> Any:
    if version != method_version():
        raise DqError("its dq is another version. Install the same one everywhere.")
    return pickle.loads(study)
