"""Every DAG on up to six variables, grouped into (interventional) Markov classes."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.packing import to_masks
from causalrates.numerics.jit import kernel

MOST_LISTED = 6  # variables


def count_dags(variables: int, edge_weight: float = 1.0) -> float:
    """The log of the sum over DAGs of edge_weight ** edges, by Robinson's recurrence in exact arithmetic."""
    numerator, denominator = float(edge_weight).as_integer_ratio()
    totals = [1]  # each scaled by denominator ** (number of pairs), to stay whole
    for size in range(1, variables + 1):
        totals.append(
            sum(
                (-1) ** (sources + 1)
                * math.comb(size, sources)
                * (numerator + denominator) ** (sources * (size - sources))
                * denominator ** math.comb(sources, 2)
                * totals[size - sources]
                for sources in range(1, size + 1)
            )
        )
    return math.log(totals[-1]) - math.comb(variables, 2) * math.log(denominator)


@kernel
def _fill_dags(dags: np.ndarray) -> None:
    """Depth first: a node may take any parents but the descendants that it has so far."""
    variables = dags.shape[1]
    ancestors = np.zeros((variables + 1, variables), dtype=np.int64)
    parents = np.full(variables, -1)
    node = found = 0
    while node >= 0:
        barred = 1 << node
        for other in range(variables):
            barred |= (ancestors[node, other] >> node & 1) << other
        choice = 0 if parents[node] < 0 else ((parents[node] | barred) + 1) & ~barred
        if choice >> variables:
            parents[node] = -1
            node -= 1
            continue
        parents[node] = choice
        if node == variables - 1:
            for other in range(variables):
                dags[found, other] = parents[other]
            found += 1
            continue
        gained = choice
        for other in range(variables):
            if choice >> other & 1:
                gained |= ancestors[node, other]
        for other in range(variables):
            ancestors[node + 1, other] = ancestors[node, other] | (gained if barred >> other & 1 else 0)
        node += 1


@functools.cache
def all_dags(variables: int) -> np.ndarray:
    """One row of parent masks per DAG, the empty one first.

    >>> len(all_dags(4))
    543
    """
    if not 1 <= variables <= MOST_LISTED:
        raise InputError(f"All DAGs can be listed for 1 to {MOST_LISTED} variables, not for {variables}.")
    dags = np.empty((round(math.exp(count_dags(variables))), variables), dtype=np.uint8)
    _fill_dags(dags)
    dags.flags.writeable = False
    return dags


@kernel
def _class_keys(dags: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The skeleton, and the edges that a collider or an intervention directs (Hauser and Bühlmann 2012)."""
    variables = dags.shape[1]
    keys = np.zeros(len(dags), dtype=np.int64)
    neighbours = np.empty(variables, dtype=np.int64)
    for row in range(len(dags)):
        for node in range(variables):
            neighbours[node] = dags[row, node] | 1 << node
            for other in range(variables):
                neighbours[node] |= (dags[row, other] >> node & 1) << other
        for node in range(variables):
            parents, directed = np.int64(dags[row, node]), 0
            for parent in range(variables):
                if parents & ~neighbours[parent]:
                    directed |= 1 << parent
            for target in targets:
                directed |= ~target if target >> node & 1 else target
            keys[row] = (keys[row] << variables | parents & directed) << node | neighbours[node] & (1 << node) - 1
    return keys


@dataclass(frozen=True)
class Classes:
    of_dag: np.ndarray  # the class of each row of `all_dags`
    first_members: np.ndarray  # the parent masks of one DAG of each class
    sizes: np.ndarray

    @functools.cached_property
    def edges(self) -> np.ndarray:
        """The number that each class has."""
        return np.bitwise_count(self.first_members).sum(axis=1)

    @functools.cached_property
    def members_by_class(self) -> np.ndarray:
        return all_dags(self.first_members.shape[1])[np.argsort(self.of_dag, kind="stable")]


def all_classes(variables: int, targets: np.ndarray | None = None) -> Classes:
    """The classes that data cannot split. `targets` has a boolean row for each condition.

    >>> len(all_classes(4).sizes)
    185
    """
    return _classes(variables, () if targets is None else _target_masks(targets))


def class_keys(dags: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """A number for each row of parent masks, which is the same for the members of a class."""
    dags = dags.view()
    dags.flags.writeable = False  # like `all_dags`, so that one compiled kernel serves both
    return _class_keys(dags, np.array(_target_masks(targets), dtype=np.int64))


def _target_masks(targets: np.ndarray) -> tuple[int, ...]:
    return tuple(sorted(set(to_masks(targets).tolist()) - {0}))


@functools.lru_cache(maxsize=4)
def _classes(variables: int, targets: tuple[int, ...]) -> Classes:
    dags = all_dags(variables)
    keys = _class_keys(dags, np.array(targets, dtype=np.int64))
    _, first, of_dag, sizes = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    return Classes(of_dag.astype(np.int32), dags[first], sizes)
