"""The library's calls, and plain baselines. Each returns seconds, and runs in a fresh process."""

import itertools
import statistics
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import causalrates as cr
from harness import best_time

PAIR = "S1", 0.8, [1.3, 0.7], 1.5
# Per kind of data: the share of pairs that are edges, and the range of their weights.
KINDS = {"weak": (0.2, 0.05, 0.2), "strong": (0.2, 0.5, 1.5), "dense": (0.8, 0.2, 0.6)}


def model(d: int, kind: str, seed: int = 0) -> Any:
    rng, (density, low, high) = np.random.default_rng([seed, d]), KINDS[kind]
    present = np.triu(rng.random((d, d)) < density, 1) | np.eye(d, k=1, dtype=bool) & (np.arange(d) < 3)
    weights = present * rng.uniform(low, high, (d, d)) * rng.choice([-1, 1], (d, d))
    return cr.LinearModel(tuple(f"v{node:02}" for node in range(d)), weights, np.ones(d))


def plain_rows(truth: Any, n: int, rng: np.random.Generator, target: str = "", value: float = 2.0) -> np.ndarray:
    law = truth.law(cr.Intervention({target: value} if target else {}))
    return law.mean + rng.standard_normal((n, law.loading.shape[1])) @ law.loading.T


def frame(d: int, kind: str, n: int, conditions: int = 1, seed: int = 0) -> pd.DataFrame:
    truth, rng = model(d, kind, seed), np.random.default_rng(seed)
    targets = ["", *truth.names][:conditions]
    table = pd.DataFrame(np.vstack([plain_rows(truth, n, rng, target) for target in targets]), columns=truth.names)
    return table.assign(target=np.repeat(targets, n)) if conditions > 1 else table


def write_table(path: Path, *arguments: Any) -> None:
    import pyarrow as pa
    import pyarrow.csv

    table = frame(*arguments).round(6)
    if path.suffix == ".csv":
        pyarrow.csv.write_csv(pa.Table.from_pandas(table), path)
    else:
        (table.to_parquet if path.suffix == ".parquet" else table.to_excel)(path, index=False)


def write_batches(path: Path, conditions: int, rows: int) -> None:
    """Ten variables, with each of them or none as the target of a condition in turn."""
    truth, rng = model(10, "strong"), np.random.default_rng(0)
    targets = np.resize(["", *truth.names], conditions)
    table = pd.DataFrame(np.vstack([plain_rows(truth, rows, rng, each) for each in targets]), columns=truth.names)
    table.assign(target=targets.repeat(rows), batch=np.arange(conditions).repeat(rows)).to_parquet(path)


def replicate(size: int, count: int) -> tuple[float, float]:
    """Per replicate: simulated and evaluated, and the five draws alone, from the same kind of generator."""
    rng, n, m = np.random.Generator(np.random.SFC64(0)), size // 2, size - size // 2

    def draws() -> Any:
        return [rng.standard_gamma(n / 2, count) for _ in range(3)], [rng.standard_normal(count) for _ in range(2)]

    def ours() -> Any:
        return cr.bivariate.log_posterior(*cr.bivariate.simulate(*PAIR, n, m, count, 0), n, m)

    return best_time(ours, 9) / count, best_time(draws, 9) / count


def replicate_by_others(size: int) -> tuple[float, float]:
    """Per replicate, the observational statistics alone: from plain rows, and from SciPy."""
    from scipy.stats import wishart

    rng, law = np.random.default_rng(0), cr.LinearModel.from_edges("ab", [("b", "a", 0.8)]).law()

    def from_rows() -> Any:
        table = rng.standard_normal((100, size, 2)) @ law.loading.T
        return table.transpose(0, 2, 1) @ table

    return best_time(from_rows) / 100, best_time(partial(wishart.rvs, size, law.covariance, 100_000, rng)) / 100_000


def edges(d: int, kind: str, n: int, conditions: int, scores_file: Path | None) -> tuple[float, np.ndarray]:
    from causalrates.inference.exact.weights import weighed

    table, target = frame(d, kind, n, conditions), "target" if conditions > 1 else None
    results: list[Any] = []
    cr.posterior(frame(3, kind, n)).edges.sum()

    def infer() -> None:
        results.clear()
        results.append(cr.posterior(table, target))
        results[0].edges.sum()  # nothing is summed until it is asked for

    seconds = best_time(infer, 3 if d <= 20 else 0)
    if scores_file:
        np.save(scores_file, weighed(results[0].score.table(), results[0].graphs.prior))
    return seconds, results[0].edges.to_numpy()


def best_dag(kind: str, table_file: Path) -> float:
    np.save(table_file, table := frame(14, kind, 1000))
    return best_time(lambda: cr.posterior(table).best_dag)


def effects(d: int) -> float:
    """Each call has a seed of its own, since a result keeps its last draws."""
    result, seeds = cr.posterior(frame(d, "weak", 200)), itertools.count()
    return best_time(lambda: result.effects(seed=next(seeds)), 2)


def confidence(d: int, kind: str, folder: Path) -> tuple[float, float, int]:
    """Medians over fresh data sets of different sizes: the set, the set with its table, and the DAGs retained."""
    from causalrates.graphs.enumeration import all_dags

    tables = [frame(d, kind, 200 + seed, seed=seed) for seed in range(15 if d < 6 else 1)]
    if d < 6:  # six variables are timed from cold, enumeration included
        np.save(folder / "dags.npy", all_dags(d))
        np.save(folder / "table.npy", tables[0])
    len(cr.confidence_set(frame(min(d, 5), kind, 50)).table)
    times, sizes = [], []
    for table in tables:
        found: list[Any] = []
        first = best_time(lambda: found.append(cr.confidence_set(table)), 0)  # noqa: B023
        times.append((first, first + best_time(lambda: found[0].table, 0)))  # noqa: B023
        sizes.append(len(found[0]))
    alone, with_table = np.median(times, axis=0)
    return alone, with_table, int(statistics.median(sizes))


def menu(truth: Any) -> list[dict[str, Any]]:
    return [{"cost": 1}, *({"target": name, "value": 2, "cost": 5} for name in truth.names)]


def plan_spec(d: int) -> dict[str, Any]:
    truth = model(d, "strong")
    links = [
        {"cause": truth.names[a], "effect": truth.names[b], "weight": float(truth.weights[a, b])}
        for a, b in np.argwhere(truth.weights)
    ]
    return {"variables": list(truth.names), "edges": links, "experiments": menu(truth)}


def plan(d: int) -> tuple[float, float]:
    """A plan, and what its simulated replicates would take as a loop over plain rows through `posterior`."""
    from causalrates.planning.simulation import Simulation

    truth, rng, results, simulated = model(d, "strong"), np.random.default_rng(0), [], []
    cr.plan(model(2, "strong"), menu(model(2, "strong")), replicates=500)
    probabilities = Simulation.probabilities

    def counted(self: Simulation, counts: tuple[int, ...], start: int = 0, stop: float = np.inf) -> np.ndarray:
        found = probabilities(self, counts, start, stop)
        simulated.append(len(found))
        return found

    Simulation.probabilities = counted  # type: ignore[method-assign]
    seconds = best_time(lambda: results.append(cr.plan(truth, menu(truth))), 0)
    used = results[0].table.query("samples > 0")

    def one() -> Any:
        parts = [plain_rows(truth, row.samples, rng, row.target) for row in used.itertuples()]
        table = pd.DataFrame(np.vstack(parts), columns=truth.names).assign(
            target=np.repeat(used["target"].to_numpy(), used["samples"])
        )
        return cr.posterior(table, "target").edges

    return seconds, best_time(one, 100) * sum(simulated)


def allocation(d: int) -> float:
    truth = model(d, "dense")
    interventions = [cr.Intervention.from_spec(each) for each in menu(truth)]
    return best_time(lambda: cr.best_allocation(truth, interventions, [1] + [5] * d), 1)
