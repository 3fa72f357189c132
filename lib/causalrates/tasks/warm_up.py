"""On the first analysis, a second process compiles the kernels of the test of fit while this one compiles the others.

Numba compiles one kernel at a time, whatever the threads. The two processes meet in the cache.
"""

import contextlib
import subprocess
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalrates.confidence.null_law import tail_probabilities
from causalrates.confidence.sets import confidence_set
from causalrates.confidence.statements import MOST_STATED, statements
from causalrates.numerics.kernel_cache import awaits_compiling
from causalrates.numerics.threads import thread_count

COMMAND = (sys.executable, "-P", "-m", __name__)  # -P keeps the user's folder off the path


@contextlib.contextmanager
def warming_up(variables: int) -> Iterator[None]:
    if thread_count() == 1 or variables > MOST_STATED or not awaits_compiling(tail_probabilities):
        yield
        return
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(COMMAND, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        try:
            yield
        finally:
            process.kill()


if __name__ == "__main__":
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)), columns=["a", "b", "c"])
    confidence_set(frame).minimal_classes.to_csv()
    statements(frame)
