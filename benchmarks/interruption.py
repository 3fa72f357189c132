"""How soon Ctrl-C ends an analysis of 24 variables, and the longest wait for a line of progress."""

import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from harness import BIN, Measured, Row, command

VARIABLES = 24
MOMENTS = (5, 15, 45)  # seconds after the start, so that different steps are interrupted
OPTIONS = ["--model", "textbook", "--out", "out"]
IN_PYTHON = """
import pandas as pd
from causalrates import posterior
from causalrates.progress import Printer
posterior(pd.read_csv("noise.csv"), model="textbook", progress=Printer()).edges
"""


def interrupted(program: Sequence[str], folder: Path, moment: float) -> tuple[float, float]:
    """The seconds from Ctrl-C to the exit, and the longest silence before it."""
    heard = [time.perf_counter()]
    with subprocess.Popen(program, cwd=folder, stderr=subprocess.PIPE) as process:
        listener = threading.Thread(target=lambda: heard.extend(time.perf_counter() for _ in process.stderr or ()))
        listener.start()
        time.sleep(moment)
        pressed = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() != -signal.SIGINT:
            sys.exit(f"{program[0]} ended with the status {process.returncode}, and not by Ctrl-C.")
        ended = time.perf_counter()
        listener.join()
    return ended - pressed, float(np.diff([*(when for when in heard if when < pressed), pressed]).max())


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on that it is ignored
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Noise rules out no subset, so its sum is the longest.
        noise = pd.DataFrame(np.random.default_rng(1).normal(size=(200, VARIABLES))).add_prefix("x")
        noise.to_csv(folder / "noise.csv", index=False)
        command("causalrates", "analyse", "noise.csv", "--columns", "x0,x1,x2", *OPTIONS, cwd=folder)  # compiles
        programs = {
            "`causalrates analyse`": [str(BIN / "causalrates"), "analyse", "noise.csv", *OPTIONS],
            "`posterior`": [sys.executable, "-c", IN_PYTHON],
        }
        for through, program in programs.items():
            stop, silence = np.max([interrupted(program, folder, moment) for moment in MOMENTS], axis=0)
            print(Row(f"From Ctrl-C to the exit, {VARIABLES} variables", through, Measured(stop)))
            print(Row("The longest wait for progress", through, Measured(silence)))


if __name__ == "__main__":
    main()
