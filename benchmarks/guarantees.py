"""Measures the figures of docs/confidence.md: coverage, false claims, how much is stated, and faults named.

    python benchmarks/guarantees.py [coverage] [claims] [shares] [faults]

Each part takes a few minutes on one core.
"""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import causalrates as cr
from causalrates.analysis.fit import check_fit
from causalrates.graphs.dags import ancestry
from causalrates.models.worlds import RandomGraph, World, simulate

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from faulty import KINDS, names_the_place, planted

SEED = 20270104
PLANTED = (*KINDS, None)
COLUMNS: dict[str, Any] = {"target": "target", "condition": "condition"}
MESSY = World(interventions="shift", shift_share=0.5, failed=0.3, batch=1.0)
TESTS: dict[str, dict[str, Any]] = {
    "default": {},
    "default, shared means": {"means": "shared"},
    "textbook": {"model": "textbook"},
}


def show(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


WORLDS = {  # with the rows of each condition, and the replicates
    "Ideal, 12 rows a condition": (World(), 12, 2000),
    "Ideal": (World(), 200, 2000),
    "Intercepts move by 0.1 sd": (World(batch=0.1), 200, 2000),
    "Intercepts move by 30 sd": (World(batch=30), 200, 2000),
    "Targets are shifted, and 30% fail": (World(interventions="shift", failed=0.3), 200, 2000),
    "t₅ noise": (World(degrees_of_freedom=5), 200, 2000),
    "t₅ noise, 2,000 rows a condition": (World(degrees_of_freedom=5), 2000, 600),
}


def coverage_in(name: str) -> None:
    """Six variables, three targets. The tests that are not the default get a quarter of the replicates."""
    (world, rows, replicates), covered = WORLDS[name], []
    rng = np.random.default_rng([SEED, list(WORLDS).index(name)])
    for replicate in range(replicates):
        frame, weights = simulate(world, rng, RandomGraph(6), 3, rows)
        truth, tests = np.asarray(weights) != 0, list(TESTS.values())[: None if replicate < replicates // 4 else 1]
        covered.append([len(cr.confidence_set(frame, dags=truth, **COLUMNS, **test)) for test in tests])
    show(name, *pd.DataFrame(covered).mean())


def coverage() -> None:
    show("World", *TESTS)
    for name in WORLDS:
        coverage_in(name)


def holds(table: pd.DataFrame, truth: np.ndarray, names: list[str]) -> np.ndarray:
    has = {"adjacent": truth | truth.T, "edge": truth, "ancestor": ancestry(truth)}
    rows = zip(table["kind"], table["cause"], table["effect"], strict=True)
    return np.array([has[kind][names.index(a), names.index(b)] for kind, a, b in rows], dtype=bool)


def claims(replicates: int = 1000) -> None:
    """Eight variables, 200 rows a condition. Any statement counts that the true number of edges would allow."""
    show("Data", "model", "any false statement", "any false adjacency by Holm")
    cases = [("Observational", "adaptive", World(), 0), ("4 targets", "adaptive", World(), 4)]
    cases += [("4 targets", "textbook", World(), 4), ("4 targets: shifts, failures, batches", "adaptive", MESSY, 4)]
    for index, (name, model, world, targets) in enumerate(cases):
        rng, false = np.random.default_rng([SEED, 1, index]), np.zeros(2)
        for _ in range(replicates):
            frame, weights = simulate(world, rng, RandomGraph(8), targets, 200)
            found, truth, names = cr.statements(frame, model=model, **COLUMNS), np.asarray(weights) != 0, list(frame)
            refuted = found.fewest_edges is None or found.fewest_edges > truth.sum()
            joined = found.adjacencies.query("adjusted_p_value < 0.05").rename(columns={"a": "cause", "b": "effect"})
            false[0] += refuted or not holds(found.given(truth.sum()), truth, names).all()
            false[1] += not holds(joined.assign(kind="adjacent"), truth, names).all()
        show(name, model, *false / replicates)


def twelve_variables(rng: np.random.Generator, targets: int) -> tuple[pd.DataFrame, np.ndarray]:
    """18 edges of ±0.3 to 0.9. 1,000 observational rows, or 500 and 100 for each target, which is set to N(2, 1)."""
    weights, pairs = np.zeros((12, 12)), rng.permutation(np.argwhere(np.tri(12, k=-1).T))[:18]
    weights[tuple(pairs.T)], parts = rng.uniform(0.3, 0.9, 18) * rng.choice([-1, 1], 18), []
    for target, rows in [(-1, 500 if targets else 1000), *((node, 100) for node in rng.permutation(12)[:targets])]:
        is_set = np.arange(12) == target
        values = (rng.normal(size=(rows, 12)) + 2 * is_set) @ np.linalg.inv(np.eye(12) - weights * ~is_set)
        parts.append(pd.DataFrame(values).add_prefix("x").assign(target=f"x{target}" if is_set.any() else ""))
    return pd.concat(parts, ignore_index=True), weights != 0


def shares(replicates: int = 100) -> None:
    """Of the 18 true edges."""
    show("Targets", "test", "joined by Holm", "certainly joined", "certainly directed", "directed, given 18 edges")
    for targets in (0, 4, 12):
        for name, test in list(TESTS.items())[: None if targets else 1]:
            rng, counts = np.random.default_rng([SEED, 2, targets]), np.zeros(4)
            for _ in range(replicates):
                frame, truth = twelve_variables(rng, targets)
                found = cr.statements(frame, "target", **test)
                certain, given = (rows[holds(rows, truth, list(frame))] for rows in (found.certain, found.given(18)))
                counts[0] += (found.adjacencies["adjusted_p_value"] < 0.05).sum()
                counts[1:] += [
                    (rows["kind"] == kind).sum()
                    for rows, kind in ((certain, "adjacent"), (certain, "edge"), (given, "edge"))
                ]
            show(targets, name, *counts / replicates / 18)


def faults(kinds: tuple[str | None, ...] = PLANTED, replicates: int = 200) -> None:
    """The share in which the first fault is the planted one; with none planted, the share with any complaint."""
    show("Planted", "test", "analyse")
    for kind in kinds:
        rng, counts = np.random.default_rng([SEED, 3, PLANTED.index(kind)]), np.zeros(2)
        for _ in range(replicates):
            frame, dag, place, forbidden = planted(rng, kind)
            result = cr.posterior(frame, forbidden=forbidden, **COLUMNS)
            fit = check_fit(result, result.best_graph[None], np.nan, 0.95)  # the part of `analyse` that is measured
            results: list[Any] = [cr.check_dag(frame, dag, **COLUMNS), fit]
            for column, found in enumerate(results):
                counts[column] += names_the_place(found.faults, kind, place) if kind else "rejected" in found.status
        show(kind, *counts / replicates)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*wild row")
    for part in (coverage, claims, shares, faults):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
