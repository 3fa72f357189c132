"""All 2^d principal minors of a matrix, from one recursion of Schur complements.

Scores multiply the log of a ratio of minors by n/2, and strong signals make the complements cancel.
So the recursion carries each number as a sum of two floats, and the minors are good to the last bits.
"""

import math
from typing import Any

import numpy as np
from numba.core import types

from causalrates.numerics.bits import with_gap
from causalrates.numerics.elementary import log
from causalrates.numerics.jit import helper, instruction, kernel


@instruction
def _fma(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return types.float64(types.float64, types.float64, types.float64), emit


@helper
def _minus_product(a: float, a_low: float, b: float, b_low: float, c: float, c_low: float) -> tuple[float, float]:
    """a − b·c in twice the precision (Dekker 1971)."""
    product = b * c
    product_low = _fma(b, c, -product) + (b * c_low + b_low * c)
    rough = a - product
    shadow = rough - a
    low = (a - (rough - shadow)) - (product + shadow) + (a_low - product_low)
    high = rough + low
    return high, low - (high - rough)


@kernel
def correlation_minors(matrix: np.ndarray) -> np.ndarray:
    """The determinant of each subset, indexed by bit mask, of the matrix scaled to a unit diagonal."""
    variables = len(matrix)
    minors = np.ones(1 << variables)
    # high[e, s] is entry e of the upper triangle that is left after conditioning on subset s.
    high = np.empty((variables * (variables + 1) // 2, 1))
    low = np.zeros_like(high)
    entry = 0
    for a in range(variables):
        for b in range(a, variables):
            high[entry, 0] = matrix[a, b] / (math.sqrt(matrix[a, a]) * math.sqrt(matrix[b, b])) if a < b else 1.0
            entry += 1
    for step in range(variables):
        size, subsets = variables - step, 1 << step
        for subset in range(subsets):
            minors[subsets + subset] = minors[subset] * high[0, subset]
        next_high = np.empty((len(high) - size, 2 * subsets))
        next_low = np.empty_like(next_high)
        entry = size
        for a in range(1, size):
            for b in range(a, size):
                for s in range(subsets):
                    ratio = high[a, s] / high[0, s]
                    rest, _ = _minus_product(high[a, s], low[a, s], ratio, 0.0, high[0, s], low[0, s])
                    next_high[entry - size, s], next_low[entry - size, s] = high[entry, s], low[entry, s]
                    next_high[entry - size, subsets + s], next_low[entry - size, subsets + s] = _minus_product(
                        high[entry, s], low[entry, s], ratio, rest / high[0, s], high[b, s], low[b, s]
                    )
                entry += 1
        high, low = next_high, next_low
    return minors


@kernel
def fill_log_unexplained(minors: np.ndarray, node: int, out: np.ndarray) -> None:
    """log(1 − R²) of a node on each of its parent sets."""
    for column in range(len(out)):
        parents = with_gap(column, node)
        out[column] = minors[parents | 1 << node] / minors[parents]
    for column in range(len(out)):
        out[column] = log(out[column])
