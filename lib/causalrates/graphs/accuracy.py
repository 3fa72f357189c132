"""How near a matrix of edge probabilities is to the true DAG. In both, the row is the cause.

A method that gives one graph writes 1 for a directed edge, and ½ each way for an undirected one.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from causalrates.defaults import SURE
from causalrates.graphs.consensus import TIE
from causalrates.graphs.equivalence import essential_graph

BIN_EDGES = (0.0, 0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, SURE, 1.0)  # of the calibration curve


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


def class_shd(edges: ArrayLike, truth: ArrayLike, targets: np.ndarray | None = None) -> int:
    """The pairs on which the essential graphs of the point estimate and of the truth differ.

    Args:
        edges, truth: as in `shd`.
        targets: a boolean row for each condition. Without them the classes are those of observation.

    >>> class_shd([[0, 0], [1, 0]], [[0, 1], [0, 0]])
    0
    """
    differ = essential_graph(point_estimate(edges) > 0, targets) != essential_graph(np.asarray(truth) != 0, targets)
    return int(np.triu(differ | differ.T).sum())


def precision_and_recall(estimate: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The shares of the estimate's edges that are true, and of the true ones that it has; NaN where there are none.

    >>> precision_and_recall(np.array([[0, 0.5], [0.5, 0]]), np.array([[False, True], [False, False]]))
    (0.5, 0.5)
    """
    right, claimed, real = float(estimate[truth].sum()), float(estimate.sum()), int(truth.sum())
    return right / claimed if claimed else math.nan, right / real if real else math.nan


def _ordered_pairs(edges: ArrayLike, truth: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Each ordered pair's probability, rounded so that ties stay ties, and whether it is an edge."""
    chances = np.asarray(edges, dtype=float)
    pairs = ~np.eye(len(chances), dtype=bool)
    return chances[pairs].round(10), np.asarray(truth)[pairs] != 0


def average_precision(edges: ArrayLike, truth: ArrayLike) -> float:
    """The mean, over true edges, of the precision among the ordered pairs that are at least as probable.

    >>> average_precision([[0, 0.3], [0.7, 0]], [[0, 1], [0, 0]])
    0.5
    """
    chances, real = _ordered_pairs(edges, truth)
    if not real.any():
        return math.nan
    ranked, ranked_real = np.sort(chances), np.sort(chances[real])
    as_probable = len(ranked) - np.searchsorted(ranked, ranked_real)
    right = len(ranked_real) - np.searchsorted(ranked_real, ranked_real)
    return float(np.mean(right / as_probable))


def brier_score(edges: ArrayLike, truth: ArrayLike) -> float:
    """The mean squared error of the probabilities, over ordered pairs.

    >>> brier_score([[0, 0.5], [0.5, 0]], [[0, 1], [0, 0]])
    0.25
    """
    chances, real = _ordered_pairs(edges, truth)
    return float(np.mean((chances - real) ** 2))


def calibration_counts(edges: ArrayLike, truth: ArrayLike) -> np.ndarray:
    """For each bin of `BIN_EDGES`, a column: its ordered pairs, the sum of their probabilities, and the true edges.

    >>> calibration_counts([[0, 0.5], [0.5, 0]], [[0, 1], [0, 0]])[:, 5].tolist()
    [2.0, 1.0, 1.0]
    """
    chances, real = _ordered_pairs(edges, truth)
    bins = np.digitize(chances, BIN_EDGES[1:-1])
    return np.array([np.bincount(bins, counted, len(BIN_EDGES) - 1) for counted in (None, chances, real)])
