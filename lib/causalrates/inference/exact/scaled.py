"""Numbers as a mantissa and a separate power of two.

Weights of DAGs differ by 1e5 nats and more. Kept this way they need no `exp` in an inner loop,
and the loops vectorise.
"""

import math

import numpy as np

from causalrates.numerics.elementary import exp
from causalrates.numerics.jit import helper, inlined, lean

NOTHING = -(1 << 55)  # the exponent of zero; a few dozen of them add up without overflow
LOG_TWO = math.log(2)


@inlined
def split(logarithm: float) -> tuple[float, int]:
    exponent = int(np.floor(max(logarithm * (1 / LOG_TWO), NOTHING)))
    return exp(logarithm - exponent * LOG_TWO), exponent


@lean
def split_all(logarithms: np.ndarray, mantissas: np.ndarray, exponents: np.ndarray) -> None:
    for index in range(len(logarithms)):
        mantissas[index], exponents[index] = split(logarithms[index])


@helper
def double_products(mantissas: np.ndarray, exponents: np.ndarray, size: int, factor: float, shift: int) -> None:
    """Extend a table of products over subsets by one more factor."""
    new_mantissas, new_exponents = mantissas[size : 2 * size], exponents[size : 2 * size]
    for index in range(size):
        new_mantissas[index] = mantissas[index] * factor
        new_exponents[index] = exponents[index] + shift
