"""Sums over the directed paths of many sparse DAGs."""

from typing import NamedTuple

import numpy as np

from causalrates.numerics.jit import kernel


class SortedEdges(NamedTuple):
    """The edges of many DAGs, DAG by DAG. Within each, every edge into a node comes before every edge out of it."""

    dags: np.ndarray
    causes: np.ndarray
    effects: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, dags: np.ndarray, causes: np.ndarray, effects: np.ndarray, weights: np.ndarray) -> "SortedEdges":
        """From arrays with an entry for each edge, in any order."""
        depths = np.zeros((dags.max(initial=0) + 1, effects.max(initial=0) + causes.max(initial=0) + 1), dtype=np.int64)
        _fill_depths(dags, causes, effects, depths)
        order = np.argsort(dags * depths.shape[1] + depths[dags, causes], kind="stable")
        dags, causes, effects = (part[order].astype(np.int32) for part in (dags, causes, effects))
        return cls(dags, causes, effects, weights[order])

    def path_sums(self, cause: int, count: int, variables: int) -> np.ndarray:
        """For each DAG (row) and node: the sum, over the paths from `cause`, of the product of their weights."""
        sums = np.zeros((count, variables))
        sums[:, cause] = 1.0
        _propagate(self, sums)
        sums[:, cause] = 0.0
        return sums


@kernel
def _fill_depths(dags: np.ndarray, causes: np.ndarray, effects: np.ndarray, depths: np.ndarray) -> None:
    """The length of the longest path into each node."""
    changed = True
    while changed:
        changed = False
        for edge in range(len(dags)):
            if depths[dags[edge], effects[edge]] <= depths[dags[edge], causes[edge]]:
                depths[dags[edge], effects[edge]], changed = depths[dags[edge], causes[edge]] + 1, True


@kernel
def _propagate(edges: SortedEdges, sums: np.ndarray) -> None:
    dags, causes, effects, weights = edges
    for edge in range(len(dags)):
        reached = sums[dags[edge], causes[edge]]
        if reached != 0:
            sums[dags[edge], effects[edge]] += reached * weights[edge]
