"""A p-value for each pair, against the hypothesis that the two are not adjacent. It assumes nothing about the rest."""

import numpy as np

from causalrates.confidence.regressions import f_test
from causalrates.confidence.scatters import AllParentSets, Fits, Scatter


def _largest_p_value(without: Fits, with_cause: Fits, allowed: np.ndarray) -> float:
    """Over the t-tests of one cause beside each allowed set. A set that leaves no test gives 1."""
    degrees = with_cause.degrees[allowed]
    if not len(degrees):
        return 0.0
    left = with_cause.left[allowed]
    if (without.degrees[allowed] == degrees).any() or not left.all():
        return 1.0
    # Among tests with the same degrees of freedom, only the weakest can have the largest p-value.
    fewest = degrees.min()
    weakest = np.full(int(degrees.max() - fewest) + 1, np.inf)
    np.minimum.at(weakest, (degrees - fewest).astype(int), without.left[allowed] / left)
    each = fewest + np.arange(len(weakest))
    return float(f_test(Fits(weakest, each + 1), Fits(np.ones(len(each)), each))[1].max())


def adjacency_p_values(pooled: list[Scatter], parents: AllParentSets, allowed: np.ndarray) -> np.ndarray:
    """A symmetric matrix. `allowed` says which parent sets each node may have.

    If two nodes are not adjacent, one is no descendant of the other, and so adds nothing to that one's regression
    on its parents. So the largest p-value over both nodes and all parent sets is valid.
    """
    largest = np.zeros((len(pooled), len(pooled)))
    for effect, scatter in enumerate(pooled):
        fits = parents.regress(scatter, effect)
        for bit, cause in enumerate(np.delete(np.arange(len(pooled)), effect)):
            left, degrees, possible = (table.reshape(-1, 2, 1 << bit) for table in (*fits, allowed[effect]))
            without, with_cause = Fits(left[:, 0], degrees[:, 0]), Fits(left[:, 1], degrees[:, 1])
            largest[cause, effect] = _largest_p_value(without, with_cause, possible[:, 0])
    return np.maximum(largest, largest.T)
