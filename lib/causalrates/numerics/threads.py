"""Work on threads that Ctrl-C can stop.

Python handles a signal only on the main thread, and only between kernels. So long kernels run on other threads while
the main one waits. When it is interrupted it returns at once, and the others end at their next `checkpoint`.
"""

import contextlib
import functools
import math
import os
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba

from causalrates.numerics.machine import core_quota

Item = TypeVar("Item")
Result = TypeVar("Result")
Tick = Callable[[], None]

_config: Any = numba.config  # its settings are made at run time


class _Abandoned(BaseException):
    """Ends a thread whose result nobody waits for. Like KeyboardInterrupt, it passes `except Exception`."""


class _Thread(threading.local):
    stops: tuple[threading.Event, ...] = ()  # one for each call of `in_parallel` that this thread works under


_this_thread = _Thread()


@functools.cache
def thread_count() -> int:
    """NUMBA_NUM_THREADS if it is set, and otherwise the cores granted to this process."""
    cores = int(_config.NUMBA_NUM_THREADS)
    return cores if "NUMBA_NUM_THREADS" in os.environ else math.ceil(min(cores, core_quota()))


def checkpoint() -> None:
    """End this thread's work if its caller was interrupted, or other work of the same call failed."""
    if any(stop.is_set() for stop in _this_thread.stops):
        raise _Abandoned


def _next_ending(endings: queue.SimpleQueue[BaseException | None], tick: Tick | None) -> BaseException | None:
    while True:
        with contextlib.suppress(queue.Empty):
            return endings.get(timeout=0.25)
        checkpoint()
        if tick is not None:
            tick()


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], worthwhile: bool = True, tick: Tick | None = None
) -> list[Result]:
    """Map over items on threads. Kernels release the interpreter's lock.

    Work that is not `worthwhile` is too short to gain from threads or to delay Ctrl-C, and runs on this one.
    `tick` is called a few times a second while this thread waits.
    """
    if not worthwhile:
        return [work(item) for item in items]
    tasks = list(enumerate(items))
    waiting, stop = iter(tasks), threading.Event()
    stops = (*_this_thread.stops, stop)
    results: list[Any] = [None] * len(tasks)
    endings: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def serve() -> None:
        _this_thread.stops = stops
        try:
            for index, item in waiting:
                checkpoint()
                results[index] = work(item)
            endings.put(None)
        except BaseException as error:
            endings.put(error)

    # Daemons, since a pool's threads would hold up the exit until their kernels end.
    threads = [threading.Thread(target=serve, daemon=True) for _ in tasks[: thread_count()]]
    try:
        for thread in threads:
            thread.start()
        for _ in threads:
            if (error := _next_ending(endings, tick)) is not None:
                raise error
    finally:
        stop.set()
    return results


def interruptibly(work: Callable[[], Result], worthwhile: bool = True, tick: Tick | None = None) -> Result:
    """Run one long call, such as a kernel, so that Ctrl-C need not wait for its end."""
    return in_parallel(lambda run: run(), [work], worthwhile, tick)[0]


def read_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, each made on another thread while the caller works on the one before."""
    if thread_count() == 1:
        yield from items
        return
    singly, pool = ([item] for item in items), ThreadPoolExecutor(1)
    try:
        coming = pool.submit(next, singly, None)
        while made := coming.result():
            coming = pool.submit(next, singly, None)
            yield made.pop()
    finally:
        pool.shutdown(wait=False)
