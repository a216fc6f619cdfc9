"""A job for each of many datasets, on all cores.

DuckDB plans a query on one thread, and on a small dataset that is most of the query's time.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from logging import LogRecord
from typing import TypeVar

from dq.database.connection import Connection, second_connection
from dq.progress import log, silenced, track

T = TypeVar("T")
R = TypeVar("R")


def cores(con: Connection) -> int:
    [(threads,)] = con.execute("select current_setting('threads')").fetchall()
    return int(threads)


@contextmanager
def connections(con: Connection, jobs: int) -> Iterator[list[Connection]]:
    """`con` and others, one for each core or job. The others see what has been committed."""
    with ExitStack() as stack:
        others = range(min(cores(con), jobs) - 1)
        yield [con, *(stack.enter_context(second_connection(con)) for _ in others)]


def each(
    connections: Sequence[Connection],
    work: Callable[[Connection, T], R],
    jobs: Sequence[T],
    description: str,
) -> list[R]:
    """`work(connection, job)` for each job. Results and notes come in the order of the jobs.

    Each connection has a thread, and takes a run of jobs that follow one another: the first
    connection the first run.
    """
    if len(connections) == 1:
        return [work(connections[0], job) for job in track(jobs, description)]

    def run(con: Connection, job: T) -> tuple[R, list[LogRecord]]:
        with silenced() as notes:
            return work(con, job), notes

    threads = [ThreadPoolExecutor(1) for _ in connections]
    places = (number * len(threads) // len(jobs) for number in range(len(jobs)))
    try:
        futures = [
            threads[place].submit(run, connections[place], job)
            for place, job in zip(places, jobs, strict=True)
        ]
        for future in track(as_completed(futures), description, len(jobs)):
            future.result()
    finally:
        for wait in (False, True):
            for thread in threads:
                thread.shutdown(wait, cancel_futures=True)
    for note in (note for future in futures for note in future.result()[1]):
        log.handle(note)
    return [future.result()[0] for future in futures]
