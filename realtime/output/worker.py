"""Slow writing, moved off the painting thread."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

BACKLOG = 4


@contextmanager
def worker(threads: int = 1) -> Iterator[Callable[[Callable[[], object]], None]]:
    """Yield a function that queues a job. It waits while the queue is full, and raises what
    earlier jobs raised. One thread keeps the jobs in order.
    """
    pending: deque[Future[None]] = deque()
    has_failed = False

    def run(job: Callable[[], object]) -> None:
        """Unless one has failed, since FFmpeg crashes if it is given more after that."""
        nonlocal has_failed
        try:
            if not has_failed:
                job()
        except BaseException:
            has_failed = True
            raise

    with ThreadPoolExecutor(threads) as pool:

        def submit(job: Callable[[], object]) -> None:
            if len(pending) >= BACKLOG:
                pending.popleft().result()
            pending.append(pool.submit(run, job))

        yield submit
        for future in pending:
            future.result()
