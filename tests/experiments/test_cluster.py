import os
import shutil
import signal
import socket

import distributed
import pytest
from sklearn.naive_bayes import GaussianNB

import dq
from dq.experiments import cluster, recording

STUDY = {"method": "gis,within_project,recommended", "repeats": 12, "metrics": "ck_loc"}
RESULTS = "from experiment_results order by all"


def on_loopback(workers, **options):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        **options,
    )


@pytest.fixture(scope="module")
def client():
    with on_loopback(2) as started, distributed.Client(started, set_as_default=False) as client:
        yield client


@pytest.fixture
def on_one_thread(sample, built_once):
    built_once(
        "on_one_thread", lambda db: dq.experiment(**STUDY, jobs=1, db=shutil.copy2(sample, db))
    )
    results = dq.sql(RESULTS)
    dq.sql("delete from experiment_results")
    return results


def test_two_workers_each_get_the_arrays_once_and_give_one_threads_results(client, on_one_thread):
    def count(dask_worker, events):
        log = dask_worker.state.log
        return [
            sum(str(entry[0]).startswith(key) and entry[1] == "put-in-memory" for entry in log)
            for key in events
        ]

    dq.experiment(**STUDY, scheduler=client.scheduler.address)
    assert dq.sql(RESULTS).equals(on_one_thread)
    for copies, tasks in client.run(count, events=["_unpack", "run-"]).values():
        assert (copies, tasks > 1) == (1, True)


@pytest.mark.posix
def test_killing_a_worker_on_the_way_changes_no_result(client, on_one_thread, monkeypatch):
    pids, killed, add = list(client.run(os.getpid).values()), [], recording.Recording.add

    def kill_one(self, results):
        if not killed:
            killed.append(pids[0])
            os.kill(pids[0], signal.SIGKILL)
        add(self, results)

    monkeypatch.setattr(recording.Recording, "add", kill_one)
    dq.experiment(**STUDY, scheduler=client.scheduler.address)
    assert killed
    assert dq.sql(RESULTS).equals(on_one_thread)


def test_workers_with_another_version_of_dq_are_refused(client, sample, monkeypatch):
    monkeypatch.setattr(cluster, "method_version", lambda: "another")
    with pytest.raises(dq.DqError, match="another version"):
        dq.experiment(**STUDY, scheduler=client.scheduler.address)


def test_a_scheduler_that_does_not_answer_is_an_error(sample, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(dq.DqError, match="Could not reach a Dask scheduler"):
            dq.experiment(method="cla", scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_task_that_kills_every_worker_is_an_error_and_not_a_hang(add, modules):
    parent = os.getpid()

    class Fatal(GaussianNB):
        def fit(self, X, y):
            assert os.getpid() != parent
            os._exit(1)

    add(shop=modules(1), mill=modules(2))
    with (
        on_loopback(1, scheduler_kwargs={"allowed_failures": 0}) as started,
        pytest.raises(dq.DqError, match="killed each worker"),
    ):
        dq.experiment(method=Fatal(), scheduler=started.scheduler_address)
