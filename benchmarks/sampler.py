"""The sampler beside the exact engine and beside FLOP: sampler.py [FOLDER]

FOLDER holds ecoli70 and magic-niab of the Bayesian Network Repository, as NAME.nodes.csv and NAME.edges.csv.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import HERE, isolated

ROWS = 1000
SEEDS = {"ecoli70": 5, "magic-niab": 5, "100": 2, "200": 1, "500": 1}
FLOP = """
import sys, time, flopsearch, numpy
table, start = numpy.load(sys.argv[1]), time.perf_counter()
graph = flopsearch.flop(table, 2.0, restarts=20)
print(time.perf_counter() - start)
numpy.save(sys.argv[1], numpy.where(graph == 2, 0.5, graph))
"""


def table_and_weights(name: str, seed: int, folder: str) -> tuple[Any, Any]:
    import numpy as np
    import pandas as pd

    from causalrates import LinearModel
    from causalrates.models.worlds import RandomGraph, World, simulate
    from causalrates.numerics.streams import stream

    rng = stream(seed, "sampler benchmark", name)
    if name.isdigit():
        frame, weights = simulate(World(), rng, graph=RandomGraph(int(name), 2), targets=0, rows=ROWS)
        return frame.drop(columns=["target", "condition"]), np.asarray(weights)
    nodes, edges = (pd.read_csv(Path(folder, f"{name}.{part}.csv")) for part in ("nodes", "edges"))
    model = LinearModel.from_edges(
        nodes["node"], edges.to_numpy().tolist(), nodes.set_index("node")["variance"].to_dict()
    )
    return pd.DataFrame(rng.normal(size=(ROWS, len(nodes))) @ model.law().loading.T, columns=model.names), model.weights


def timed(frame: Any, engine: str) -> tuple[float, Any]:
    """After a small run has loaded the kernels."""
    from causalrates import posterior

    posterior(frame.iloc[:, :4], engine=engine).edges.sum()
    start = time.perf_counter()
    result = posterior(frame, engine=engine)
    result.edges.sum()
    return time.perf_counter() - start, result


def beside_exact(seed: int) -> tuple[float, float, float]:
    frame = table_and_weights("20", seed, "")[0]
    (ours, sampled), (other, exact) = (timed(frame, engine) for engine in ("sampler", "exact"))
    return ours, other, float(abs(sampled.edges - exact.edges).to_numpy().max())


def beside_flop(name: str, seed: int, folder: str) -> list[float]:
    """Our seconds, whether we converged, SHD, sure edges and wrong ones; then FLOP's seconds and SHD."""
    import numpy as np

    from causalrates.graphs.accuracy import shd, sure_edges
    from causalrates.studies.kinds.recovery.methods.environments import peer_python

    frame, weights = table_and_weights(name, seed, folder)
    seconds, result = timed(frame, "sampler")
    with tempfile.TemporaryDirectory() as scratch:
        np.save(path := Path(scratch, "table.npy"), np.ascontiguousarray((frame - frame.mean()) / frame.std()))
        python = peer_python(HERE.parent / "envs" / "peers" / "flop.lock")
        other = float(subprocess.run([python, "-c", FLOP, str(path)], check=True, stdout=subprocess.PIPE).stdout)
        theirs = shd(np.load(path), weights)
    return [seconds, result.converged, shd(result.edges, weights), *sure_edges(result.edges, weights), other, theirs]


def on_cores(cores: int) -> float:
    os.environ["NUMBA_NUM_THREADS"] = str(cores)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    return timed(table_and_weights("200", 1, "")[0], "sampler")[0]


def main(folder: str = "") -> None:
    runs = [isolated(beside_exact, seed)[0] for seed in range(3)]
    ours, other = (statistics.mean(run[part] for run in runs) for part in (0, 1))
    print(f"d = 20: {ours:.2g} s against the exact engine's {other:.2g} s, within {max(run[2] for run in runs):.3f}.\n")
    one, two = (isolated(on_cores, cores)[0] for cores in (1, 2))
    print(f"d = 200: {one:.3g} s on one core and {two:.3g} s on two, which is {one / two:.2f} times as fast.\n")
    print("| Graph | Data sets | Converged | Time | FLOP's | Ratio | Peak MB | SHD | FLOP's | Wrong of sure |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for name, count in SEEDS.items():
        if folder or name.isdigit():
            found, peaks = zip(*(isolated(beside_flop, name, seed, folder) for seed in range(count)), strict=True)
            seconds, converged, errors, sure, wrong, other, theirs = map(sum, zip(*found, strict=True))
            times = f"{seconds / count:.3g} s | {other / count:.2g} s | {seconds / other:.2g} | {max(peaks):.0f}"
            accuracy = f"{errors / count:.1f} | {theirs / count:.1f} | {wrong}/{sure}"
            print(f"| {name} | {count} | {converged} | {times} | {accuracy} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
