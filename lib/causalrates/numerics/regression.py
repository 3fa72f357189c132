"""Regressions of a node on its parents, from scatter matrices, for whole batches at once."""

import numpy as np

from causalrates.numerics.jit import kernel

# A variable with less than this share of its variance left is a linear function of the others.
COLLINEAR = 1e-12


@kernel
def residuals(scatters: np.ndarray, nodes: np.ndarray, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each family (a node, and a boolean row of parents) and each matrix: the residual sum of squares.

    Also the rank of the parents. A parent that the earlier ones determine adds nothing to either.
    """
    left = np.empty((len(nodes), len(scatters)))
    ranks = np.zeros((len(nodes), len(scatters)), dtype=np.int32)
    for family in range(len(nodes)):
        index = np.append(np.flatnonzero(parents[family]), nodes[family])
        size = len(index)
        work = np.empty((size, size))
        for batch in range(len(scatters)):
            for a in range(size):
                for b in range(a, size):
                    work[a, b] = scatters[batch, index[a], index[b]]
            for pivot in range(size - 1):
                if work[pivot, pivot] > COLLINEAR * scatters[batch, index[pivot], index[pivot]]:
                    ranks[family, batch] += 1
                    for a in range(pivot + 1, size):
                        ratio = work[pivot, a] / work[pivot, pivot]
                        for b in range(a, size):
                            work[a, b] -= ratio * work[pivot, b]
            left[family, batch] = work[size - 1, size - 1]
    return left, ranks


def chain_residuals(scatters: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`residuals` of each variable in `order` on those before it. Their product is the determinant."""
    parents = np.zeros((len(order), scatters.shape[-1]), dtype=bool)
    parents[:, order] = np.tri(len(order), k=-1, dtype=bool)
    return residuals(scatters, order, parents)
