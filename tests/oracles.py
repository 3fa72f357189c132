"""Slow, plain versions of what the library computes. They share no code with it."""

import functools
import itertools
from pathlib import Path

import mpmath as mp
import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "tests" / "reference"
PUBLISHED = ROOT.parent / "shared" / "data"
mp.mp.dps = 50


def letters(d):
    return list("abcdefghijklmnopqrstuvwxyz"[:d])


def random_weights(rng, d, density=0.5, low=0.4, high=1.2):
    """Upper triangular, with at least one edge."""
    present = np.triu(rng.random((d, d)) < density, 1)
    present[0, d - 1] |= not present.any()
    return present * rng.uniform(low, high, (d, d)) * rng.choice([-1, 1], (d, d))


def rows(rng, weights, n, variances=1.0, set_to=None, spread=0.0, intercepts=0.0, replicates=()):
    """Row by row, through the structural equations. `set_to` maps a column to its value."""
    d = len(weights)
    noise = rng.normal(size=(*replicates, n, d)) * np.sqrt(variances) + intercepts
    weights = weights.copy()
    for node, value in (set_to or {}).items():
        weights[:, node] = 0
        noise[..., node] = value + spread * rng.normal(size=noise.shape[:-1])
    table = noise
    for _ in range(d - 1):
        table = noise + table @ weights
    return table


def frame_of(rng, weights, conditions, **options):
    """`conditions` lists (n, set_to). The frame has a `target` column."""
    names = letters(len(weights))
    table = np.vstack([rows(rng, weights, n, set_to=set_to, **options) for n, set_to in conditions])
    targets = [label for n, set_to in conditions for label in ["+".join(names[node] for node in set_to)] * n]
    return pd.DataFrame(table, columns=names).assign(target=targets)


@functools.cache
def dags(d):
    """Adjacency matrices of all DAGs: the nilpotent ones among all ways to direct or drop each pair."""
    states = np.array(list(itertools.product(range(3), repeat=d * (d - 1) // 2)))
    graphs = np.zeros((len(states), d, d), dtype=np.int64)
    a, b = np.triu_indices(d, 1)
    graphs[:, a, b], graphs[:, b, a] = states == 1, states == 2
    return graphs[~np.linalg.matrix_power(graphs, d).any(axis=(1, 2))].astype(bool)


def masks(graphs):
    return (1 << np.arange(graphs.shape[-1])) @ graphs


def written(graph, names=None):
    names = names or letters(len(graph))
    parents = [":".join(names[i] for i in np.flatnonzero(column)) for column in graph.T]
    return "".join(f"[{name}|{listed}]" if listed else f"[{name}]" for name, listed in zip(names, parents, strict=True))


def local_scores(frame, per_condition):
    """The default score of every node and parent mask, from the rows, in 50 digits."""
    names = [name for name in frame if name != "target"]
    labels = frame["target"] if "target" in frame else pd.Series("", frame.index)
    free = {name: ~labels.isin([label for label in set(labels) if name in label.split("+")]) for name in names}
    scaled = pd.DataFrame(
        {name: (frame[name] - frame[name][ok].mean()) / frame[name][ok].std() for name, ok in free.items()}
    )
    d, half, scores = len(names), mp.mpf(1) / 2, {}
    for node, name in enumerate(names):
        own = scaled[free[name]]
        groups = [part for _, part in own.groupby(labels[free[name]])] if per_condition else [own]
        matrix = np.eye(d) / 2
        for group in groups:
            size, mean = len(group), group.mean().to_numpy()
            matrix += (group - mean).to_numpy().T @ (group - mean).to_numpy() + size / (size + 1) * np.outer(mean, mean)

        def log_det(index, matrix=matrix):
            return mp.log(mp.det(mp.matrix(matrix[np.ix_(index, index)].tolist()))) if index else 0

        n = len(own)
        for mask in range(1 << d):
            if not mask >> node & 1:
                parents = [other for other in range(d) if mask >> other & 1]
                k = len(parents)
                a = k + 3
                score = -half * n * mp.log(mp.pi) - half * sum(mp.log(len(group) + 1) for group in groups)
                score += mp.loggamma(half * (a + n)) - mp.loggamma(half * a) + half * (a + k) * mp.log(half)
                scores[node, mask] = (
                    score - half * (a + n) * log_det([*parents, node]) + half * (a + n - 1) * log_det(parents)
                )
    return scores


def enumerate_posterior(scores, d, allowed=None, edge_odds=1.0):
    """The DAGs, their probabilities and the log evidence."""
    graphs = dags(d) if allowed is None else dags(d)[allowed]
    totals = [sum(scores[node, mask] for node, mask in enumerate(row)) for row in masks(graphs).tolist()]
    top, prior = max(totals), edge_odds ** graphs.sum(axis=(1, 2))
    weights = np.exp([float(total - top) for total in totals]) * prior
    return graphs, weights / weights.sum(), float(top + np.log(weights.sum() / prior.sum()))


def edge_by_recursion(scores, d, cause, effect):
    """One edge's probability, as a ratio of two plain high-precision sums over sinks."""

    def total(forbidden):
        @functools.cache
        def inside(node, subset):
            subset &= ~(forbidden << cause) if node == effect else subset
            return mp.fsum(weights[node, mask] for mask in range(subset + 1) if not mask & ~subset)

        @functools.cache
        def head(subset):
            terms = []
            for sinks in range(1, subset + 1):
                if not sinks & ~subset:
                    factors = [-inside(node, subset & ~sinks) for node in range(d) if sinks >> node & 1]
                    terms.append(-head(subset & ~sinks) * mp.fprod(factors))
            return mp.fsum(terms) if subset else mp.mpf(1)

        return head((1 << d) - 1)

    weights = {key: mp.exp(score) for key, score in scores.items()}
    return float(1 - total(1) / total(0))


def likelihood_ratio(table, graph):
    """Λ with estimated means, for a stack of observational tables."""
    centred = table - table.mean(axis=-2, keepdims=True)
    scatter = np.swapaxes(centred, -1, -2) @ centred

    def log_det(index):
        return np.linalg.slogdet(scatter[..., index, :][..., index])[1]

    families = [(list(np.flatnonzero(graph[:, node])), node) for node in range(len(graph))]
    fitted = sum(log_det([*parents, node]) - log_det(parents) for parents, node in families)
    return table.shape[-2] * (fitted - log_det(list(range(len(graph)))))


def reference_table(case):
    frame = pd.read_csv(REFERENCE / ("int_d4_n60.csv" if case.startswith("int") else "obs_d4_n60.csv"))
    if case.startswith("int"):
        return frame.assign(target=frame["target"].map({0: "", 2: "X2", 3: "X3"}))
    return (frame - frame.mean() if case.endswith("xbar") else frame).assign(target="")


def reference_dag(name):
    graph = np.zeros((4, 4), bool)
    for edge in pd.read_csv(REFERENCE / "dags.csv", index_col=0).fillna("").loc[name, "edges"].split():
        graph[int(edge[0]) - 1, int(edge[2]) - 1] = True
    return written(graph, ["X1", "X2", "X3", "X4"])
