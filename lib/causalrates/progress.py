"""How long work reports on itself without knowing who listens."""

import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

Progress = Callable[[str, float | None], None]
"""Called with the name of a stage and the share of it that is done, if that is known. Any thread may call it."""


def silent(stage: str, done: float | None) -> None:
    """Report nothing."""


def duration(seconds: float) -> str:
    """No more exactly than an estimate deserves.

    >>> duration(0.2), duration(47), duration(200), duration(9000)
    ('1 s', '45 s', '3 min', '2.5 h')
    """
    if seconds < 90:
        return f"{max(round(seconds), 1) if seconds < 20 else 5 * round(seconds / 5)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class _Stage(NamedTuple):
    name: str
    began: float  # when it first reported
    first: float  # the share that was done then
    done: float


class Printer:
    """Prints progress and the time left to standard error. Work of under two seconds prints nothing.

    A stage that ends in a full stop is an announcement, and is printed at once.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began = self._printed = clock()
        self._stages: dict[int, _Stage] = {}  # by thread, since two sums may run side by side

    def __call__(self, stage: str, done: float | None) -> None:
        if stage.endswith("."):
            print(stage, file=sys.stderr, flush=True)
            return
        now, share, thread = self._clock(), done or 0.0, threading.get_ident()
        known = self._stages.get(thread)
        if known is None or known.name != stage or share < known.done:
            known = _Stage(stage, now, share, share)
        self._stages[thread] = known._replace(done=share)
        # Long work reports less often, so that a log stays readable.
        if now - self._printed < min(max((now - self._began) / 10, 2), 10):
            return
        self._printed, elapsed = now, now - known.began
        if done is None:
            line = f"{stage}: {duration(elapsed)} so far" if elapsed >= 1 else stage
        elif known.first + 0.02 <= done < 1 and elapsed >= 1:  # the first steps also touch fresh memory, and mislead
            line = f"{stage}: {done:.0%}, about {duration(elapsed * (1 - done) / (done - known.first))} left"
        else:
            line = f"{stage}: {done:.0%}"
        print(line, file=sys.stderr, flush=True)
