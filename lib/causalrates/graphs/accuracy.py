"""How near a matrix of edge probabilities is to the true DAG. In both, the row is the cause.

A method that gives one graph writes 1 for a directed edge, and ½ each way for an undirected one.
"""

import numpy as np
from numpy.typing import ArrayLike

from causalrates.graphs.consensus import TIE

SURE = 0.95


def point_estimate(edges: ArrayLike) -> np.ndarray:
    """Join the pairs that are more likely joined than not, the likelier way round, or by ½ each way in a tie.

    >>> point_estimate([[0, 0.4, 0.3], [0.2, 0, 0.1], [0.3, 0.1, 0]]).tolist()
    [[0.0, 1.0, 0.5], [0.0, 0.0, 0.0], [0.5, 0.0, 0.0]]
    """
    chances = np.asarray(edges, dtype=float)
    lead = chances - chances.T
    direction = np.where(np.abs(lead) <= TIE, 0.5, lead > 0)
    return direction * (chances + chances.T > 0.5 + TIE)


def shd(edges: ArrayLike, truth: ArrayLike) -> float:
    """Structural Hamming distance: missed, reversed and false edges, with a tie in direction as half.

    Args:
        edges: the probability of each edge.
        truth: the true DAG, or its weights.

    >>> shd([[0, 0.5, 1], [0.5, 0, 0], [0, 0, 0]], [[0, 1, 0], [0, 0, 1], [0, 0, 0]])
    2.5
    """
    estimate, dag = point_estimate(edges), np.asarray(truth) != 0
    missed_or_reversed = (1 - estimate[dag]).sum()
    false = estimate[~(dag | dag.T)].sum()
    return float(missed_or_reversed + false)


def sure_edges(edges: ArrayLike, truth: ArrayLike, level: float = SURE) -> tuple[int, int]:
    """How many edges have a probability of at least `level`, and how many of those are false or reversed.

    >>> sure_edges([[0, 0.99, 0], [0, 0, 0], [0.96, 0.9, 0]], [[0, 1, 1], [0, 0, 0], [0, 0, 0]])
    (2, 1)
    """
    sure = np.asarray(edges) >= level
    return int(sure.sum()), int((sure & (np.asarray(truth) == 0)).sum())
