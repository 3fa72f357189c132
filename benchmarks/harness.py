"""Timing, peak memory, and the peers' environment. Each measurement runs in a process of its own."""

import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # users do not compile the source at every start

HERE = Path(__file__).resolve().parent
BIN = Path(sys.executable).parent
PEERS = HERE / ".peers"


class Measured(NamedTuple):
    seconds: float
    megabytes: float = float("nan")


class Row(NamedTuple):
    work: str
    through: str
    ours: Measured
    beside: str = ""
    other: float = float("nan")

    def __str__(self) -> str:
        ratio = self.other / self.ours.seconds
        verdict = "" if ratio != ratio else f"{ratio:,.3g}× faster" if ratio >= 1 else f"{1 / ratio:.3g}× its time"
        verdict = f"{ratio:,.0f}× faster" if ratio >= 1000 else verdict
        memory = "" if self.ours.megabytes != self.ours.megabytes else f"{self.ours.megabytes:,.0f}"
        cells = self.work, self.through, duration(self.ours.seconds), memory, self.beside, duration(self.other), verdict
        return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size:
            return f"{float(f'{seconds / size:.3g}'):,g} {unit}"
    return ""


def best_time(work: Callable[[], Any], repeats: int = 5) -> float:
    """The least of several runs, after one that loads the kernels. With no repeats, that one."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times[1:] or times)


def _with_peak(function: Callable[..., Any], arguments: Sequence[Any]) -> tuple[Any, float]:
    result = function(*arguments)
    return result, int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def isolated(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """A function's result, and the peak megabytes of a fresh process that calls it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, arguments).result()


def command(*words: Any, cwd: Path, repeats: int = 1, **environment: str) -> Measured:
    """The least wall time of a program from this environment, and the peak memory of its largest process."""
    runs = []
    for _ in range(repeats):
        with (cwd / "command.log").open("w") as log:
            start = time.perf_counter()
            program = [str(BIN / words[0]), *map(str, words[1:])]
            process = subprocess.Popen(program, cwd=cwd, stdout=log, stderr=log, env=os.environ | environment)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit((cwd / "command.log").read_text())
        runs.append(Measured(time.perf_counter() - start, usage.ru_maxrss / 1000))
    return min(runs)


def peer(task: str, *arguments: Any) -> Any:
    """Run a task of peers.py. The peers need NumPy 1, so they live in their own environment."""
    if not (PEERS / "ready").exists():
        shutil.rmtree(PEERS, ignore_errors=True)
        subprocess.run([BIN / "uv", "venv", "--quiet", "--python", sys.executable, PEERS], check=True)
        install: list[Any] = [BIN / "uv", "pip", "install", "--quiet", "--python", PEERS, "numpy<2"]
        subprocess.run([*install, "Cython", "wheel", "setuptools", "gies==0.0.3", "causal-learn==0.1.4.8"], check=True)
        subprocess.run([*install, "--no-build-isolation", "sumu==0.1.2"], check=True)
        (PEERS / "ready").touch()
    program: list[Any] = [PEERS / "bin" / "python", "-W", "ignore", HERE / "peers.py", task, *map(str, arguments)]
    return json.loads(subprocess.run(program, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])
