"""The regression of one variable on every subset of the others, in about four operations a subset."""

import numpy as np

from causalrates.numerics.jit import helper


@helper
def subset_workspace(variables: int) -> np.ndarray:
    return np.empty(4 << (variables - 1))


@helper
def _start(row: int, column: int, size: int) -> np.uint64:
    """Entry (row, column) of the upper triangle has a value for each subset of the variables before `row`."""
    earlier_rows = (size - row + 2) * (1 << row) - size - 2
    return np.uint64(earlier_rows + ((column - row) << row))


@helper
def residuals_by_subset(matrix: np.ndarray, node: int, work: np.ndarray) -> np.ndarray:
    """The node's residual sum of squares for each parent set, in the order of a table of scores.

    Conditioning on one more variable doubles the subsets, and each new one is a Schur complement of an old one.
    The result is a part of `work`.
    """
    size, last = len(matrix), len(matrix) - 1
    for row in range(size):
        first = node if row == last else row + (row >= node)
        for column in range(row, size):
            second = node if column == last else column + (column >= node)
            work[_start(row, column, size)] = matrix[first, second]
    for pivot in range(last):
        subsets, pivots = np.uint64(1 << pivot), _start(pivot, pivot, size)
        for subset in range(subsets):
            work[pivots + subset] = 1 / work[pivots + subset]
        for row in range(pivot + 1, size):
            left = _start(pivot, row, size)
            for column in range(row, size):
                right, old = _start(pivot, column, size), _start(row, column, size)
                for subset in range(subsets):
                    explained = work[left + subset] * work[right + subset] * work[pivots + subset]
                    work[old + subsets + subset] = work[old + subset] - explained
    start = np.int64(_start(last, last, size))
    return work[start : start + (1 << last)]
