"""Numbers as a mantissa and a separate power of two.

Weights of DAGs differ by 1e5 nats and more. Kept this way they need no `exp` in an inner loop,
and the loops vectorise.
"""

import math
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from causalrates.jit import helper

NOTHING = -(1 << 55)  # the exponent of zero; a few dozen of them add up without overflow
LOG_TWO = math.log(2)


@intrinsic
def _as_float(typing_context: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(types.float64))

    return types.float64(types.int64), emit


@helper
def power_of_two(exponent: int) -> float:
    """2 ** exponent, or 0 where that underflows."""
    return _as_float(max(exponent + 1023, 0) << 52)  # type: ignore[call-arg]


@helper
def split(logarithm: float) -> tuple[float, int]:
    if logarithm == -np.inf:
        return 0.0, NOTHING
    exponent = math.floor(logarithm * (1 / LOG_TWO))
    return math.exp(logarithm - exponent * LOG_TWO), exponent


@helper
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
