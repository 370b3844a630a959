"""Run tasks in this process or on several, and never outlive the run that asked for them."""

import os
import signal
from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

from verify.kernel.errors import InputError, VerifyError

T = TypeVar("T")
R = TypeVar("R")

_MOST_BY_DEFAULT = 8  # each worker keeps its own table of terms


def processors() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, _MOST_BY_DEFAULT)


def completed(work: Callable[[T], R], tasks: list[T], jobs: int) -> closing[Generator[tuple[T, R]]]:
    """A context that yields each task with its result. The caller may append to `tasks` meanwhile."""
    if jobs < 1:
        raise InputError("the number of jobs must be at least 1")
    return closing(_on_processes(work, tasks, jobs) if jobs > 1 else ((task, work(task)) for task in tasks))


def _on_processes(work: Callable[[T], R], tasks: list[T], jobs: int) -> Generator[tuple[T, R]]:
    from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
    from multiprocessing import active_children

    others = set(active_children())
    running: dict[Future[R], T] = {}
    started = 0
    with ProcessPoolExecutor(max(1, min(jobs, 2 * processors())), initializer=_start_worker) as pool:
        try:
            while running or started < len(tasks):
                for task in tasks[started : started + 2 * jobs - len(running)]:
                    running[pool.submit(work, task)] = task
                    started += 1
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenExecutor:
            raise VerifyError("a worker process died, perhaps out of memory; try fewer --jobs") from None
        finally:
            if running:
                for worker in set(active_children()) - others:
                    worker.kill()


def _start_worker() -> None:
    from multiprocessing import parent_process
    from threading import Thread

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    Thread(target=follow_parent, daemon=True).start()
