"""Tasks on a Dask cluster, where lost workers neither change a result nor hang the run."""

import pickle
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker, as_completed

from dq.analysis.stored import method_version
from dq.errors import DqError
from dq.experiments import tasks
from dq.experiments.plan import Trial
from dq.experiments.studies import Study
from dq.notes import experiments as notes
from dq.progress import track

_SECONDS_TO_CONNECT = 10
_RESUME = "What has finished is stored, and the same command resumes."


def outcomes(
    study: Study, trials: Sequence[Trial], done: tasks.Done, scheduler: str
) -> Iterator[tasks.Outcome]:
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DqError(f"Could not reach a Dask scheduler at {scheduler}: {error}") from error
    try:
        with client, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = _share(client, study)
            waiting = tasks.divide(study, trials, done, max(1, sum(client.nthreads().values())))
            # All at once, so that workers that join late find tasks waiting.
            futures = [
                client.submit(tasks.run, shared, task, pure=False)
                for task in tasks.with_shuffles(study, waiting)
            ]
            finished = as_completed(futures, loop=client.loop)
            yield from (future.result() for future in track(finished, "Running", len(futures)))
    except KilledWorker as error:
        raise DqError(
            f"One task killed each worker that tried it. They may need more memory. {_RESUME}"
        ) from error
    except CancelledError as error:
        raise DqError(f"The scheduler at {scheduler} went away. {_RESUME}") from error


def _share(client: Any, study: Study) -> Any:
    """A future of the study, which each worker fetches once."""
    if not client.nthreads():
        notes.no_worker_yet()
    # Not scattered: the scheduler can run this again if the workers that hold it die.
    shared = client.submit(_unpack, cloudpickle.dumps(study), method_version(), pure=False)
    if failure := shared.exception():
        raise DqError(f"A worker cannot run the experiment: {failure}")
    return shared


def _unpack(study: bytes, version: str) -> Any:
    if version != method_version():
        raise DqError("its dq is another version. Install the same one everywhere.")
    return pickle.loads(study)
