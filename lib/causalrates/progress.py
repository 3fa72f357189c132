"""How long work reports on itself without knowing who listens."""

import sys
import time
from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Called with the name of a stage and the share of it that is done, if that is known."""


def silent(stage: str, done: float | None) -> None:
    """Report nothing."""


class Printer:
    """Prints progress to standard error, at most every two seconds, so that short work prints nothing.

    A stage that ends in a full stop is an announcement, and is printed at once.
    """

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, stage: str, done: float | None) -> None:
        if stage.endswith("."):
            print(stage, file=sys.stderr, flush=True)
        elif time.monotonic() - self._last >= 2:
            self._last = time.monotonic()
            print(stage if done is None else f"{stage}: {done:.0%}", file=sys.stderr, flush=True)
