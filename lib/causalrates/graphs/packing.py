"""Compact forms of DAGs, for kernels and for lists of millions. Everything else passes boolean matrices."""

import numpy as np

MOST_IN_A_MASK = 63


def to_masks(sets: np.ndarray) -> np.ndarray:
    """Each boolean row (the last axis) as one whole number, whose bit i is entry i.

    >>> to_masks(np.array([[True, False, True]])).tolist()
    [5]
    """
    if sets.shape[-1] > MOST_IN_A_MASK:
        raise OverflowError(f"A bit mask holds {MOST_IN_A_MASK} variables, not {sets.shape[-1]}.")
    return sets @ (1 << np.arange(sets.shape[-1]))


def parent_masks(dags: np.ndarray) -> np.ndarray:
    """For one DAG or a stack, a bit mask of parents for each node."""
    return to_masks(np.swapaxes(dags, -1, -2))


def from_parent_masks(masks: np.ndarray) -> np.ndarray:
    """The inverse of `parent_masks`."""
    causes = np.arange(masks.shape[-1], dtype=masks.dtype)
    return (masks[..., None, :] >> causes[:, None] & 1).astype(bool)


def packed(dags: np.ndarray) -> np.ndarray:
    """DAGs of any size at a bit for each pair: shape (DAGs, nodes, bytes). A node's first byte is its parent mask."""
    return np.packbits(np.swapaxes(dags, -1, -2), axis=-1, bitorder="little")


def unpacked(dags: np.ndarray) -> np.ndarray:
    """The inverse of `packed`."""
    parents = np.unpackbits(dags, axis=-1, count=dags.shape[-2], bitorder="little")
    return np.ascontiguousarray(np.swapaxes(parents, -1, -2)).view(bool)


def parents_in(dags: np.ndarray, node: int) -> np.ndarray:
    """A boolean row of the node's parents for each of a stack of `packed` DAGs."""
    return np.unpackbits(dags[:, node], axis=-1, count=dags.shape[1], bitorder="little").view(bool)
